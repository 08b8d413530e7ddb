#include "reference/statistics.hpp"

#include <algorithm>
#include <cmath>

namespace rbfn::reference {

ShareInterval wilson_interval(Index successes, Index trials) {
  constexpr double kZ = 1.959963984540054;
  const auto n = static_cast<double>(trials);
  const auto k = static_cast<double>(successes);
  const double middle = (k + kZ * kZ / 2) / (n + kZ * kZ);
  const double half = kZ * std::sqrt(k * (n - k) / n + kZ * kZ / 4) / (n + kZ * kZ);
  return {.low = std::max(0.0, middle - half), .high = std::min(1.0, middle + half)};
}

}  // namespace rbfn::reference
