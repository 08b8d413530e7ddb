#include "rbfn/centers/kmeans_starts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <limits>

#include "rbfn/centers/assign_simd.hpp"
#include "rbfn/core/error.hpp"
#include "rbfn/core/parallel.hpp"
#include "rbfn/kernels/kernel_tiles.hpp"

namespace rbfn::internal {
namespace {

constexpr Index kMostDraws = 16;

/// The squared distance from each point to the nearest start so far, summed by blocks.
class NearestStarts {
 public:
  NearestStarts(const MatrixView& points, const VectorView& weights)
      : panels_(points),
        weights_(Vector::Zero(PointPanels::padded(weights.size()))),
        nearest_(Vector::Zero(PointPanels::padded(points.rows()))),
        block_sums_(block_count(points.rows(), kBlock)) {
    nearest_.head(points.rows()).setConstant(std::numeric_limits<double>::max());
    weights_.head(weights.size()) = weights;
  }

  [[nodiscard]] Index draw_by_weight(double share) const {
    double threshold = share * weights_.sum();
    return walk(weights_, threshold);
  }

  [[nodiscard]] double total() const { return block_sums_.sum(); }

  void add(const MatrixView& start) { measure(start, block_sums_, true); }

  /// The column of `candidates` that would leave the least total.
  [[nodiscard]] Index best_of(const Matrix& candidates) {
    Matrix sums(block_sums_.size(), candidates.cols());
    measure(candidates, sums, false);
    Index best = 0;
    sums.colwise().sum().minCoeff(&best);
    return best;
  }

  /// Rounding cannot make it return a point that is already a start.
  [[nodiscard]] Index first_beyond(double threshold) const {
    const Index first = kBlock * walk(block_sums_, threshold);
    return first +
           walk(nearest_.segment(first, std::min(kBlock, nearest_.size() - first)), threshold);
  }

 private:
  static constexpr Index kBlock = 1024;

  /// Takes from the threshold the values before the one that exceeds it.
  static Index walk(const VectorView& values, double& threshold) {
    Index last_positive = 0;
    for (Index i = 0; i < values.size(); ++i) {
      if (values(i) > threshold) {
        return i;
      }
      threshold -= values(i);
      last_positive = values(i) > 0 ? i : last_positive;
    }
    return last_positive;
  }

  void measure(const MatrixView& starts, MatrixSpan sums, bool keep) {
    sums.setZero();
    parallel_blocks(panels_.count(), kBlock, [&](Index begin, Index size) {
      // Summed here, because neighbouring blocks share a cache line of `sums`.
      std::array<double, kMostDraws> local{};
      for_each_distance_run(
          starts, panels_, begin, begin + PointPanels::padded(size),
          [&](Index start, Index first, Index count, double* values) {
            if (weights_.size() > 0) {
              Eigen::ArrayXd::Map(values, count) *= weights_.segment(first, count).array();
            }
            local[start] += keep ? simd::limit_and_sum(&nearest_(first), values, count)
                                 : simd::limit_and_sum(values, &nearest_(first), count);
          });
      sums.row(begin / kBlock) = RowVector::Map(local.data(), starts.cols());
    });
  }

  PointPanels panels_;
  Vector weights_;
  Vector nearest_;
  Vector block_sums_;
};

}  // namespace

void require_distinct_points(Index centers, Index distinct) {
  if (centers > distinct) {
    throw DataError(fmt::format(
        "centers = {0}: {0} centres exceed the {1} distinct points of x; use at most {1}", centers,
        distinct));
  }
}

Matrix kmeans_starts(const MatrixView& points, const VectorView& weights, Index count,
                     Index candidates, RandomStream& random) {
  NearestStarts nearest(points, weights);
  Matrix starts(points.cols(), std::min(count, points.rows()));
  Matrix drawn(points.cols(), std::min(candidates, kMostDraws));
  starts.col(0) = points.row(weights.size() > 0 ? nearest.draw_by_weight(random.uniform())
                                                : random.below(points.rows()));
  for (Index found = 1; found < count; ++found) {
    nearest.add(starts.col(found - 1));
    const double total = nearest.total();
    if (total == 0) {
      require_distinct_points(count, found);
    }
    for (auto candidate : drawn.colwise()) {
      candidate = points.row(nearest.first_beyond(random.uniform() * total));
    }
    starts.col(found) = drawn.col(drawn.cols() > 1 ? nearest.best_of(drawn) : 0);
  }
  return starts;
}

}  // namespace rbfn::internal
