#include "rbfn/spatial/fast_sum.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "rbfn/core/parallel.hpp"
#include "rbfn/core/random.hpp"
#include "rbfn/linalg/blas_scope.hpp"
#include "rbfn/spatial/fast_product.hpp"

namespace rbfn::internal {

std::unique_ptr<FastSum> FastSum::checked(Kernel kernel, const Matrix& centers,
                                          const Matrix& weights, double tolerance) {
  constexpr double kAimedShare = 0.4;
  // Direct sums of large weights are no better than this.
  constexpr double kUsable = 1e-4;
  constexpr Index kProbes = 128;
  const Matrix points =
      centers(RandomStream(1).sample(centers.rows(), std::min(kProbes, centers.rows())),
              Eigen::indexing::all);
  Matrix exact = Matrix::Zero(points.rows(), weights.cols());
  KernelSum(kernel, centers, weights).add_to(points, exact);
  const RowVector sizes =
      (exact.colwise().maxCoeff() - exact.colwise().minCoeff()).cwiseMax(1e-300) / 2;

  std::unique_ptr<FastSum> sum;
  double error = HUGE_VAL;
  double accuracy = kernel_tolerance(centers.cols(), weights, kAimedShare * tolerance * sizes);
  for (int round = 0; round < 3 && error > tolerance; ++round, accuracy /= 30) {
    sum = std::make_unique<FastSum>(kernel, centers, weights, accuracy);
    Matrix misses = -exact;
    sum->add_to(points, misses);
    const double before = std::exchange(
        error,
        (misses.cwiseAbs() * sizes.cwiseInverse().asDiagonal()).maxCoeff<Eigen::PropagateNaN>());
    // The rest is the rounding of large weights, which the direct sums have too.
    if (error > before / 3) {
      break;
    }
  }
  return error <= std::max(tolerance, kUsable) ? std::move(sum) : nullptr;
}

FastSum::FastSum(Kernel kernel, const Matrix& centers, const Matrix& weights, double tolerance)
    : kernel_(kernel),
      far_(centers, kernel, tolerance, true),
      weights_(weights(far_.tree().rows(), Eigen::indexing::all)) {
  const FarField::Expansions moments = far_.moments(weights_);
  locals_ = far_.locals(moments);
  const auto [points, their_weights] = far_.equivalent_sources(moments);
  outside_.emplace(kernel, points, their_weights);
}

template <class Visit>
void FastSum::for_each_leaf(const MatrixView& points, const Visit& visit) const {
  constexpr Index kRowsAtOnce = 1024;
  const BoxTree& tree = far_.tree();
  std::vector<std::pair<std::optional<BoxTree::Address>, Index>> places(points.rows());
  parallel_blocks(points.rows(), kRowsAtOnce, [&](Index first, Index count) {
    for (Index row = first; row < first + count; ++row) {
      places[row] = {tree.leaf_of(points, row), row};
    }
  });
  std::ranges::sort(places);
  parallel_blocks(points.rows(), kRowsAtOnce, [&](Index first, Index count) {
    const BlasScope scope;
    for (Index next = first; next < first + count;) {
      const std::optional<BoxTree::Address> leaf = places[next].first;
      std::vector<Index> rows;
      for (; next < first + count && places[next].first == leaf; ++next) {
        rows.push_back(places[next].second);
      }
      leaf ? visit(leaf, rows, near_sum(*leaf)) : visit(leaf, rows, outside_.value());
    }
  });
}

KernelSum FastSum::near_sum(BoxTree::Address leaf) const {
  const BoxTree& tree = far_.tree();
  // A leaf that touches an ancestor has no children to act through the polynomials.
  std::vector<const Box*> near;
  for (BoxTree::Address own = leaf; own.first >= 2; own = {own.first - 1, tree.at(own).parent}) {
    for (const int place : tree.at(own).neighbors()) {
      if (const Box& other = tree.at({own.first, place}); own == leaf || other.is_leaf()) {
        near.push_back(&other);
      }
    }
  }
  return {kernel_, rows_in(near, tree.points()), rows_in(near, weights_)};
}

void FastSum::add_to(const MatrixView& points, MatrixSpan out) const {
  for_each_leaf(points,
                [&](const auto& leaf, const std::vector<Index>& rows, const KernelSum& near) {
                  const Matrix own = points(rows, Eigen::indexing::all);
                  Matrix sums = Matrix::Zero(own.rows(), out.cols());
                  near.add_to(own, sums);
                  if (leaf) {
                    far_.add_values(locals_, *leaf, own, sums);
                  }
                  out(rows, Eigen::indexing::all) += sums;
                });
}

void FastSum::gradient(const MatrixView& points, Index output, MatrixSpan out) const {
  for_each_leaf(points,
                [&](const auto& leaf, const std::vector<Index>& rows, const KernelSum& near) {
                  const Matrix own = points(rows, Eigen::indexing::all);
                  Matrix sums(own.rows(), own.cols());
                  near.gradient(own, output, sums);
                  if (leaf) {
                    far_.add_gradient(locals_, *leaf, own, output, sums);
                  }
                  out(rows, Eigen::indexing::all) = sums;
                });
}

}  // namespace rbfn::internal
