#pragma once

#include <cmath>

#include "rbfn/core/internal.hpp"
#include "rbfn/core/matrix.hpp"

namespace rbfn::internal {

/// The values that a column can hold. Those beyond are slips, or codes for a missing value.
struct SaneRange {
  double least = -HUGE_VAL;
  double most = HUGE_VAL;

  [[nodiscard]] bool holds(double value) const { return value >= least && value <= most; }
  [[nodiscard]] bool is_bounded() const { return std::isfinite(least) || std::isfinite(most); }
};

/// Cuts off a code such as -999 that lies far from the other values. With `cuts_strays`, also a few
/// values that a wide gap parts from the rest. A long tail has no such gap.
[[nodiscard]] SaneRange sane_range(const VectorView& values, bool cuts_strays);

}  // namespace rbfn::internal
