#pragma once

#include "rbfn/core/internal.hpp"
#include "rbfn/core/matrix.hpp"

namespace rbfn::internal {

/// `count` values from one end to the other, in equal steps or equal ratios. Grids of inputs, of
/// lambdas and of a study's settings are all such ranges.
struct Range {
  double from = 0;
  double to = 0;
  Index count = 0;
  bool in_ratios = false;

  [[nodiscard]] double at(Index step) const;

  /// These are empty if the arguments make no rising range of at most `most` values.
  [[nodiscard]] static Range by_step(double from, double to, double step, double most);
  [[nodiscard]] static Range by_ratio(double from, double to, double count, double most);
};

}  // namespace rbfn::internal
