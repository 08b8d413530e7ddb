#pragma once

#include <numbers>

#include "rbfn/core/internal.hpp"
#include "rbfn/core/matrix.hpp"

// Classic rules that give a Gaussian's sigma from M centres, given a row each. Both return 0 when
// the centres are all the same point.

namespace rbfn::internal {

[[nodiscard]] inline double epsilon_of_sigma(double sigma) {
  return 1 / (std::numbers::sqrt2 * sigma);
}

/// d / sqrt(2 M) (Haykin 1999), where d is the largest distance between two centres.
[[nodiscard]] double max_distance_sigma(const MatrixView& centers);

/// The root mean square distance from a centre to the nearest different one (Moody and Darken
/// 1989).
[[nodiscard]] double nearest_neighbor_sigma(const MatrixView& centers);

}  // namespace rbfn::internal
