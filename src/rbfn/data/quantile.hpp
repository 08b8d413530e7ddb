#pragma once
#include <algorithm>
#include <cmath>
#include <vector>

#include "rbfn/core/internal.hpp"

namespace rbfn::internal {

/// The value below which this share of the values lies, by linear interpolation, as in NumPy.
template <class Values>
[[nodiscard]] double quantile(const Values& values, double share) {
  std::vector<double> ordered(values.begin(), values.end());
  const double position = share * static_cast<double>(ordered.size() - 1);
  const auto below = ordered.begin() + static_cast<std::ptrdiff_t>(position);
  std::ranges::nth_element(ordered, below);
  const double above =
      below + 1 == ordered.end() ? *below : *std::min_element(below + 1, ordered.end());
  return std::lerp(*below, above, position - std::floor(position));
}

}  // namespace rbfn::internal
