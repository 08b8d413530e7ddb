#pragma once

#include <cstddef>

#include "rbfn/core/internal.hpp"

// The SIMD loops behind k-means, chosen for the CPU at run time.

namespace rbfn::internal::simd {

/// What a pass of Lloyd's algorithm knows of the means. They are cut into groups, and a point looks
/// into a group only if the triangle inequality cannot rule the whole group out, which after the
/// first passes is rare (Yinyang k-means).
struct Means {
  /// As PointPanels, padded far away; and one mean after the other.
  const double* panels;
  const double* by_column;
  std::ptrdiff_t count;
  std::ptrdiff_t inputs;
  /// A multiple of the panel width.
  std::ptrdiff_t group_size;
  std::ptrdiff_t groups;
  /// How far each mean has moved since the last pass, and the most in each group.
  const double* moves;
  const float* group_moves;
};

/// The bounds of a point's groups are padded to a multiple of this.
constexpr std::ptrdiff_t kBoundPadding = 8;
constexpr std::ptrdiff_t kMostGroups = 32;

/// Gives each point the label of its nearest mean, if that is closer than its own. For each point,
/// `upper` bounds the distance to its own mean, and `lower` those to the other means of each group.
/// `scratch` holds a group and one value more.
void reassign(const Means& means, const double* points, std::ptrdiff_t count,
              std::ptrdiff_t* labels, double* upper, float* lower, double* scratch);

/// values = min(values, limits), and returns their sum. `count` is a multiple of the panel width.
[[nodiscard]] double limit_and_sum(double* values, const double* limits, std::ptrdiff_t count);

}  // namespace rbfn::internal::simd
