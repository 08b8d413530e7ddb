#include "rbfn/selection/wild_values.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "rbfn/selection/thresholds.hpp"

namespace rbfn::internal {
namespace {

/// -99, 999.9, 9999, -32768, -1e30 and the like.
bool is_code(double value) {
  const std::string digits = fmt::format("{}", std::abs(value));
  const bool is_nines =
      digits.starts_with("99") &&
      digits.substr(0, digits.find('.')).find_first_not_of('9') == std::string::npos &&
      (digits.find_first_not_of("9.") == std::string::npos || digits.ends_with(".25"));
  return is_nines || std::abs(value) >= 1e30 || value == -32768 || std::abs(value) == 32767 ||
         value == 65535;
}

/// How many of the highest values are wild. The values ascend, and `sign` gives them their own
/// again.
Index wild_at_top(std::span<const double> values, double sign, bool cuts_strays) {
  const Index n = std::ssize(values);
  // The other end may have wild values of its own.
  const auto span_below = [&](Index end) {
    return values[end - 1] - values[static_cast<Index>(kMostStrayShare * end)];
  };
  const auto gap_at = [&](Index first) { return values[first] - values[first - 1]; };

  Index first_code = n;
  for (Index first = n; first > 0 && is_code(sign * values[first - 1]);) {
    first = std::ranges::lower_bound(values, values[first - 1]) - values.begin();
    if (first > (1 - kMostCodeShare) * static_cast<double>(n) && span_below(first) > 0 &&
        gap_at(first) > kCodeGap * span_below(first)) {
      first_code = first;
    }
  }
  const Index most_strays =
      cuts_strays ? std::max<Index>(1, static_cast<Index>(kMostStrayShare * first_code)) : 0;
  for (Index first = first_code - most_strays; first < first_code; ++first) {
    // Positive values may spread over decades, and then the gap must be wide in their logarithms
    // too.
    const double low = values[first / 10];
    const bool is_decades =
        low > 0 && values[first] / values[first - 1] < values[first - 1 - first / 10] / low;
    const bool is_sparse = values[first / 2] == values[first / 10];
    if (span_below(first) > 0 && gap_at(first) > kStrayGap * span_below(first) && !is_decades &&
        !is_sparse) {
      return n - first;
    }
  }
  return n - first_code;
}

}  // namespace

SaneRange sane_range(const VectorView& values, bool cuts_strays) {
  SaneRange range;
  if (values.size() < kLeastScreenedRows) {
    return range;
  }
  std::vector<double> sorted(values.begin(), values.end());
  std::ranges::sort(sorted);
  for (const double sign : {1.0, -1.0}) {
    if (const Index wild = wild_at_top(sorted, sign, cuts_strays); wild > 0) {
      (sign > 0 ? range.most : range.least) =
          sign * std::midpoint(sorted.end()[-wild - 1], sorted.end()[-wild]);
      sorted.resize(sorted.size() - wild);
    }
    std::ranges::reverse(sorted);
    std::ranges::transform(sorted, sorted.begin(), std::negate());
  }
  return range;
}

}  // namespace rbfn::internal
