#include "rbfn/spatial/fast_product.hpp"

#include <algorithm>

#include "rbfn/core/large_matrix.hpp"
#include "rbfn/core/parallel.hpp"
#include "rbfn/kernels/kernel_matrix.hpp"
#include "rbfn/kernels/tile_simd.hpp"
#include "rbfn/linalg/blas_scope.hpp"
#include "rbfn/linalg/products.hpp"

namespace rbfn::internal {

Matrix rows_in(const std::vector<const Box*>& boxes, const Matrix& all, Index multiple) {
  Index count = 0;
  for (const Box* box : boxes) {
    count += box->count;
  }
  Matrix rows(block_count(count, multiple) * multiple, all.cols());
  rows.bottomRows(rows.rows() - count).setZero();

  for (Index column = 0; column < all.cols(); ++column) {
    double* to = rows.col(column).data();
    for (const Box* box : boxes) {
      to = std::copy_n(all.col(column).data() + box->first, box->count, to);
    }
  }
  return rows;
}

FastProduct::FastProduct(Kernel kernel, const Matrix& points, double tolerance)
    : kernel_(kernel), far_(points, kernel, tolerance, false), leaves_(far_.tree().leaves()) {}

std::vector<const Box*> FastProduct::partners_of(BoxTree::Address leaf) const {
  const BoxTree& tree = far_.tree();
  std::vector<const Box*> partners{&tree.at(leaf)};
  for (const int place : tree.at(leaf).neighbors()) {
    if (const Box& other = tree.at({leaf.first, place}); place > leaf.second || !other.is_leaf()) {
      partners.push_back(&other);
    }
  }
  return partners;
}

Matrix FastProduct::near_sums(const std::vector<const Box*>& partners,
                              const Matrix& weights) const {
  // From here on it pays to keep the kernel's values for all outputs.
  constexpr Index kManyOutputs = 3;
  constexpr Index kStoredRows = 512;
  const Index own = partners.front()->count;
  const Matrix points = rows_in(partners, far_.tree().points(), simd::kPairPadding);
  const Matrix near_weights = rows_in(partners, weights, simd::kPairPadding);
  Matrix sums = Matrix::Zero(points.rows(), weights.cols());
  if (weights.cols() < kManyOutputs || own > kStoredRows) {
    for (Index k = 0; k < weights.cols(); ++k) {
      simd::pair_sums(kernel_, {points.data(), near_weights.col(k).data(), points.rows(),
                                points.cols(), own, sums.col(k).data()});
    }
    return sums;
  }
  Matrix own_sums = Matrix::Zero(own, weights.cols());
  for (Index first = 0; first < points.rows(); first += kStoredRows) {
    const Index count = std::min(kStoredRows, points.rows() - first);
    const Matrix values =
        kernel_matrix(kernel_, points.middleRows(first, count), points.topRows(own));
    multiply_into(sums.middleRows(first, count), 0, 1, values, near_weights.topRows(own));
    multiply_into(own_sums, 1, 1, transposed(values), near_weights.middleRows(first, count));
  }
  sums.topRows(own) = own_sums;
  return sums;
}

Matrix FastProduct::operator()(const Matrix& weights) const {
  // Leaves add to each other's points. So a wave of them works apart, and is then added in order.
  constexpr Index kWave = 1024;
  constexpr Index kRowsAtOnce = 1 << 15;
  const BoxTree& tree = far_.tree();
  Matrix sorted = large_matrix(weights.rows(), weights.cols());
  parallel_blocks(sorted.rows(), kRowsAtOnce, [&](Index first, Index count) {
    sorted.middleRows(first, count) =
        weights(std::span(tree.rows()).subspan(first, count), Eigen::indexing::all);
  });
  const FarField::Expansions locals = far_.locals(far_.moments(sorted));
  Matrix sums = large_zeros(sorted.rows(), sorted.cols());
  for (Index done = 0; done < std::ssize(leaves_); done += kWave) {
    std::vector<Matrix> parts(std::min(kWave, std::ssize(leaves_) - done));
    parallel_blocks(std::ssize(parts), 4, [&](Index first, Index count) {
      const BlasScope scope;
      for (Index k = first; k < first + count; ++k) {
        const BoxTree::Address leaf = leaves_[done + k];
        const Box& box = tree.at(leaf);
        parts[k] = near_sums(partners_of(leaf), sorted);
        far_.add_values(locals, leaf, tree.points().middleRows(box.first, box.count),
                        parts[k].topRows(box.count));
      }
    });
    for (Index k = 0; k < std::ssize(parts); ++k) {
      for (Index first = 0; const Box* box : partners_of(leaves_[done + k])) {
        sums.middleRows(box->first, box->count) += parts[k].middleRows(first, box->count);
        first += box->count;
      }
    }
  }
  parallel_blocks(sorted.rows(), kRowsAtOnce, [&](Index first, Index count) {
    sorted(std::span(tree.rows()).subspan(first, count), Eigen::indexing::all) =
        sums.middleRows(first, count);
  });
  return sorted;
}

}  // namespace rbfn::internal
