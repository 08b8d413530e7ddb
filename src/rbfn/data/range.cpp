#include "rbfn/data/range.hpp"

#include <cmath>

namespace rbfn::internal {

double Range::at(Index step) const {
  if (step == 0 || step == count - 1) {
    return step == 0 ? from : to;
  }
  const auto last = static_cast<double>(count - 1);
  if (in_ratios) {
    return std::pow(10.0, std::log10(from) + step * ((std::log10(to) - std::log10(from)) / last));
  }
  // Weighted ends give 0.3 where from + 3 * 0.1 would give 0.30000000000000004.
  return (from * (last - step) + to * step) / last;
}

Range Range::by_step(double from, double to, double step, double most) {
  const double steps = std::floor((to - from) / step + 1e-9);
  return step > 0 && steps >= 0 && steps < most
             ? Range{from, from + steps * step, static_cast<Index>(steps) + 1}
             : Range();
}

Range Range::by_ratio(double from, double to, double count, double most) {
  const bool valid =
      from > 0 && to >= from && count >= 2 && count <= most && count == std::floor(count);
  return valid ? Range{from, to, static_cast<Index>(count), true} : Range();
}

}  // namespace rbfn::internal
