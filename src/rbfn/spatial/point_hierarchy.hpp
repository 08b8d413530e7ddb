#pragma once

#include <array>
#include <limits>
#include <memory>
#include <span>
#include <vector>

#include "rbfn/core/internal.hpp"
#include "rbfn/core/matrix.hpp"

namespace rbfn::internal {

/// The rows, sorted so that each aligned run of a power of two is a cell of a k-d tree (Bentley
/// 1975). The points have up to three coordinates. Cost: O(n log n).
[[nodiscard]] std::vector<Index> kd_order(const MatrixView& points);

/// Up to `count` runs of `size` rows, a power of two, from all along such an order.
[[nodiscard]] std::vector<std::vector<Index>> spread_cells(const std::vector<Index>& order,
                                                           Index size, Index count);

/// Every so many rows of such an order, which is one again if that is a power of two.
[[nodiscard]] std::vector<Index> thinned(const std::vector<Index>& order, Index stride);

/// A point whose missing coordinates are 0.
using SpacePoint = Eigen::Vector3d;
[[nodiscard]] SpacePoint space_point(const MatrixView& points, Index row);

/// Points in order from coarse to fine, with a search for neighbours among the coarser ones. The
/// points of each scale fill the gaps between those before, and lie in the order of a k-d tree. A
/// level is one or more scales, which together multiply the number of points.
class PointHierarchy {
 public:
  /// What a search passes over: the places from `end` on, and the points within a ball.
  struct Exclusion {
    Index end = std::numeric_limits<Index>::max();
    SpacePoint center = SpacePoint::Zero();
    double radius = 0;
  };

  /// The rows of `leading` come first of all.
  explicit PointHierarchy(const MatrixView& points, std::span<const Index> leading = {});
  ~PointHierarchy();
  PointHierarchy(const PointHierarchy&) = delete;
  PointHierarchy& operator=(const PointHierarchy&) = delete;

  /// For each place, the row that its point had.
  [[nodiscard]] const std::vector<Index>& rows() const { return rows_; }
  [[nodiscard]] SpacePoint point(Index place) const { return points_.col(place); }

  [[nodiscard]] Index levels() const { return std::ssize(ends_); }
  /// The place after the level's last point.
  [[nodiscard]] Index end_of(Index level) const { return ends_[level]; }

  /// The place after each scale's last point.
  [[nodiscard]] const std::vector<Index>& scale_ends() const { return scale_ends_; }

  /// Appends the places of the nearest points up to this level, the nearest first.
  void add_nearest(const SpacePoint& query, Index level, Index count, const Exclusion& exclusion,
                   std::vector<Index>& places) const;
  /// The same for each level below this one, with `count` from each. Points along a line, or at the
  /// near edge of a gap, would otherwise hide all else.
  void add_coarser(const SpacePoint& query, Index level, Index count, const Exclusion& exclusion,
                   std::vector<Index>& places) const;

  /// The distinct places from which to predict at a point: its nearest, and some at each scale.
  [[nodiscard]] std::vector<Index> surroundings(const SpacePoint& query,
                                                const Exclusion& exclusion) const;

  /// To the nearest point, or with `rank` = 2 to the second nearest, and so on.
  [[nodiscard]] double distance(const SpacePoint& query, Index rank = 1) const;

 private:
  struct Tree;

  Eigen::Matrix3Xd points_;
  std::vector<Index> rows_;
  std::vector<Index> ends_;
  std::vector<Index> scale_ends_;
  std::vector<std::unique_ptr<Tree>> trees_;
};

/// Sorts the places, and removes those that repeat.
void keep_distinct(std::vector<Index>& places);

}  // namespace rbfn::internal
