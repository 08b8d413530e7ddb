#include "rbfn/centers/kmeans.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <utility>

#include "rbfn/centers/assign_simd.hpp"
#include "rbfn/centers/kmeans_starts.hpp"
#include "rbfn/core/checks.hpp"
#include "rbfn/core/error.hpp"
#include "rbfn/core/large_matrix.hpp"
#include "rbfn/core/parallel.hpp"
#include "rbfn/core/progress.hpp"
#include "rbfn/kernels/point_panels.hpp"

namespace rbfn {
namespace {

/// Lloyd's algorithm on points and means that are stored a column each.
class Lloyd {
 public:
  Lloyd(const Matrix& points, const Vector& weights, Matrix starts)
      : points_(points),
        weights_(weights),
        means_(std::move(starts)),
        group_size_(PointPanels::padded(block_count(means_.cols(), simd::kMostGroups))),
        groups_(block_count(means_.cols(), group_size_)),
        labels_(points.cols(), 0),
        moves_(Vector::Zero(means_.cols())),
        upper_(points.cols()),
        lower_(large_matrix<Eigen::MatrixXf>(
            block_count(groups_, simd::kBoundPadding) * simd::kBoundPadding, points.cols())) {
    forget_bounds();
    reassign();
    recount();
  }

  /// Moves the means to those of their clusters, and returns the sum of their squared moves.
  double take_means() {
    const Matrix before = means_;
    divide();
    for (Index empty = 0; empty < sizes_.size(); ++empty) {
      if (sizes_(empty) == 0) {
        labels_[farthest_point()] = empty;
        recount();
        divide();
        forget_bounds();
      }
    }
    moves_ = (means_ - before).colwise().norm();
    return moves_.squaredNorm();
  }

  /// Returns whether any point moved. Only those that did change the sums.
  bool move_points() {
    before_ = labels_;
    reassign();
    bool moved = false;
    for (Index i = 0; i < points_.cols(); ++i) {
      if (labels_[i] != before_[i]) {
        count(i, before_[i], -1);
        count(i, labels_[i], 1);
        moved = true;
      }
    }
    // Taking a heavy point out of a sum would leave only its rounding.
    if (weights_.size() > 0) {
      recount();
    }
    return moved;
  }

  /// Sums afresh, so that the centres carry no rounding from the updates.
  Clustering finish() {
    recount();
    take_means();
    double inertia = 0;
    for (Index i = 0; i < points_.cols(); ++i) {
      inertia += weight_of(weights_, i) * gap(i);
    }
    return {.centers = means_.transpose(), .labels = std::move(labels_), .inertia = inertia};
  }

 private:
  [[nodiscard]] double gap(Index i) const {
    return (points_.col(i) - means_.col(labels_[i])).squaredNorm();
  }

  [[nodiscard]] Index farthest_point() const {
    Index farthest = 0;
    double largest = -1;
    for (Index i = 0; i < points_.cols(); ++i) {
      if (sizes_(labels_[i]) > 1 && gap(i) > largest) {
        largest = gap(i);
        farthest = i;
      }
    }
    return farthest;
  }

  void count(Index i, Index label, double sign) {
    const double weight = sign * weight_of(weights_, i);
    sums_.col(label) += weight * points_.col(i);
    masses_(label) += weight;
    sizes_(label) += sign;
  }

  void recount() {
    sums_.setZero(means_.rows(), means_.cols());
    sizes_.setZero(means_.cols());
    masses_.setZero(means_.cols());
    for (Index i = 0; i < points_.cols(); ++i) {
      count(i, labels_[i], 1);
    }
  }

  void divide() {
    for (Index j = 0; j < means_.cols(); ++j) {
      if (sizes_(j) > 0) {
        means_.col(j) = sums_.col(j) / masses_(j);
      }
    }
  }

  void forget_bounds() {
    upper_.setZero();
    lower_.setConstant(-1);
  }

  void reassign() {
    constexpr double kFarAway = 1e150;
    constexpr Index kBlock = 256;
    const PointPanels panels(means_.transpose(), kFarAway);
    Eigen::VectorXf group_moves = Eigen::VectorXf::Zero(lower_.rows());
    for (Index j = 0; j < moves_.size(); ++j) {
      float& most = group_moves(j / group_size_);
      most = std::max(most, static_cast<float>(moves_(j)));
    }
    const simd::Means means{panels.from(0), means_.data(), means_.cols(), means_.rows(),
                            group_size_,    groups_,       moves_.data(), group_moves.data()};
    parallel_blocks(points_.cols(), kBlock, [&](Index first, Index size) {
      Vector scratch(group_size_ + 1);
      simd::reassign(means, points_.col(first).data(), size, &labels_[first], &upper_(first),
                     lower_.col(first).data(), scratch.data());
    });
  }

  const Matrix& points_;
  const Vector& weights_;
  Matrix means_;
  Index group_size_;
  Index groups_;
  std::vector<Index> labels_;
  std::vector<Index> before_;
  Matrix sums_;
  Vector sizes_;
  Vector masses_;
  Vector moves_;
  Vector upper_;
  Eigen::MatrixXf lower_;
};

Clustering cluster_from(const Matrix& points, Matrix starts, const KMeansOptions& options,
                        double least_move) {
  Lloyd lloyd(points, options.weights, std::move(starts));
  Index iterations = 0;
  bool converged = false;
  for (; !converged && iterations < options.max_iterations; ++iterations) {
    const double move = lloyd.take_means();
    converged = !lloyd.move_points() || move < least_move;
  }
  Clustering clustering = lloyd.finish();
  clustering.iterations = iterations;
  clustering.converged = converged;
  return clustering;
}

}  // namespace

Clustering kmeans(const MatrixView& points, const KMeansOptions& options, RandomStream& random) {
  require_positive("centers", static_cast<double>(options.clusters));
  require_positive("restarts", static_cast<double>(options.restarts));
  require_positive("the number of inputs", static_cast<double>(points.cols()));
  require_finite("x", points);
  if (points.rows() == 0) {
    require_distinct_points(options.clusters, 0);
  }
  if (const Vector& weights = options.weights;
      weights.size() > 0 &&
      (weights.size() != points.rows() || !weights.allFinite() || weights.minCoeff() <= 0)) {
    throw DataError(
        fmt::format("the {} points need a positive, finite weight each", points.rows()));
  }
  const double variance = (points.rowwise() - points.colwise().mean().eval()).squaredNorm() /
                          static_cast<double>(points.size());
  // A power of two changes no digit, and keeps the single-precision bounds in their range.
  const double unit = std::isnormal(variance) ? std::ldexp(1.0, std::ilogb(variance) / 2) : 1;
  const Matrix by_column = points.transpose() / unit;
  const Index candidates = options.candidates > 0
                               ? options.candidates
                               : 2 + static_cast<Index>(std::log(options.clusters));

  std::optional<Clustering> best;
  for (Index run = 0; run < options.restarts; ++run) {
    report("k-means", static_cast<double>(run) / static_cast<double>(options.restarts));
    Clustering clustering = cluster_from(
        by_column,
        kmeans_starts(points, options.weights, options.clusters, candidates, random) / unit,
        options, options.tolerance * variance / (unit * unit));
    if (!best || clustering.inertia < best->inertia) {
      best = std::move(clustering);
    }
  }
  report("k-means", 1);
  Clustering result = std::move(best).value();
  result.centers *= unit;
  result.inertia *= unit * unit;
  return result;
}

}  // namespace rbfn
