#include "reference/grid.hpp"

#include <fmt/format.h>

#include <charconv>
#include <cmath>
#include <vector>

#include "rbfn/core/error.hpp"
#include "rbfn/data/range.hpp"

namespace rbfn::reference {
namespace {

constexpr double kMostValues = 10000;

/// The numbers between the separators, or nothing if any part is not a number.
template <class Number>
std::vector<Number> split_numbers(std::string_view text, char separator) {
  std::vector<Number> numbers;
  const char* const end = text.data() + text.size();
  for (const char* at = text.data();; ++at) {
    const auto [stop, error] = std::from_chars(at, end, numbers.emplace_back());
    if (error != std::errc{} || (stop != end && *stop != separator)) {
      return {};
    }
    if (stop == end) {
      return numbers;
    }
    at = stop;
  }
}

/// With 14 digits, so that 3 * 0.025 becomes 0.075, as it would be typed.
Vector as_typed(const Range& range) {
  return Vector::NullaryExpr(range.count, [&](Index i) {
    return split_numbers<double>(fmt::format("{:.14g}", range.at(i)), ',')[0];
  });
}

}  // namespace

Vector parse_grid(std::string_view option, std::string_view text) {
  constexpr std::string_view kLog = "log:";
  const bool logarithmic = text.starts_with(kLog);
  const bool range = text.contains(':');
  const auto parts =
      split_numbers<double>(text.substr(logarithmic ? kLog.size() : 0), range ? ':' : ',');
  for (const double part : parts) {
    if (!std::isfinite(part) || part < 0) {
      throw OptionError(fmt::format("{} = {}; {} is negative or not finite", option, text, part));
    }
  }
  Vector values;
  if (!range) {
    values = Eigen::Map<const Vector>(parts.data(), std::ssize(parts));
  } else if (parts.size() == 3) {
    values = as_typed(logarithmic ? Range::by_ratio(parts[0], parts[1], parts[2], kMostValues)
                                  : Range::by_step(parts[0], parts[2], parts[1], kMostValues));
  }
  if (values.size() == 0) {
    throw OptionError(fmt::format(
        "{} = {}; use a list as in 0,0.1,1, or FIRST:STEP:LAST, or log:FIRST:LAST:COUNT, with 1 to "
        "{} values",
        option, text, kMostValues));
  }
  return values;
}

Seeds parse_seeds(std::string_view text) {
  const auto ends = split_numbers<std::uint32_t>(text, '-');
  if (ends.empty() || ends.size() > 2 || ends.front() > ends.back()) {
    throw OptionError(fmt::format(
        "seeds = {}; use one seed or a rising range as in 1-20, within 0-{}", text, UINT32_MAX));
  }
  return {.first = ends.front(), .count = Index{ends.back()} - Index{ends.front()} + 1};
}

}  // namespace rbfn::reference
