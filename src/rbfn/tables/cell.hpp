#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <string>
#include <string_view>

#include "rbfn/core/internal.hpp"

namespace rbfn::internal {

inline constexpr double kNoValue = std::numeric_limits<double>::quiet_NaN();

/// What the text of one cell can mean.
struct Cell {
  enum Kind : unsigned char { number, date, time, word, infinite, missing };
  static constexpr std::size_t kKinds = 6;

  Kind kind = word;
  /// The value in each of two conventions, or NaN where it has none: with a decimal point and with
  /// a decimal comma, or with the day first and with the month first. Only the whole column can
  /// tell which applies.
  std::array<double, 2> readings{kNoValue, kNoValue};
  /// 0, '%', or a byte that stands for a currency sign.
  char unit = 0;

  [[nodiscard]] bool has_value() const { return kind < word; }
};

/// read_cell without its short cut.
[[nodiscard]] Cell read_any_cell(std::string_view text);

/// A date with or without a time, a time of day, or else a word.
[[nodiscard]] Cell read_moment(std::string_view text);

/// Days since 1970 as an ISO date, with the time if it is not midnight.
[[nodiscard]] std::string date_text(double days);

constexpr bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

/// Removes the prefix if it is there.
constexpr bool take_prefix(std::string_view& text, std::string_view prefix) {
  const bool found = text.starts_with(prefix);
  text.remove_prefix(found ? prefix.size() : 0);
  return found;
}

/// Removes and returns the digits at the start.
constexpr std::string_view take_digits(std::string_view& text) {
  std::size_t count = 0;
  while (count < text.size() && is_digit(text[count])) {
    ++count;
  }
  const std::string_view digits = text.substr(0, count);
  text.remove_prefix(count);
  return digits;
}

/// The text must have no spaces around it.
///
/// Most cells are short decimals such as -12.345 or 12,345. Their digits and the power of ten are
/// both exact doubles, so one division rounds correctly (Clinger 1990), at a third of the cost of
/// from_chars. Signs are unpredictable, so they take no branch.
[[nodiscard, gnu::always_inline]] inline Cell read_cell(std::string_view text) {
  static constexpr std::array kPowers{1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6, 1e7,
                                      1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14};
  static constexpr std::array kSigns{1.0, -1.0};
  if (text.empty() || text.size() > kPowers.size()) {
    return read_any_cell(text);
  }
  const auto minus = static_cast<std::size_t>(text.front() == '-');
  const char* const first = text.data() + minus;
  const char* const end = text.data() + text.size();
  std::int64_t digits = 0;
  const auto read_digits = [&](const char* at) {
    for (; at != end && is_digit(*at); ++at) {
      digits = 10 * digits + (*at - '0');
    }
    return at;
  };
  const char* const mark = read_digits(first);
  if (mark == first || end[-1] == ',' ||
      (mark != end && ((*mark != '.' && *mark != ',') || read_digits(mark + 1) != end))) {
    return read_any_cell(text);
  }
  const double whole = kSigns[minus] * static_cast<double>(digits);
  if (mark == end) {
    return {Cell::number, {whole, whole}};
  }
  const double decimal = whole / kPowers[end - mark - 1];
  const double grouped = end - mark == 4 && mark - first <= 3 && *first != '0' ? whole : kNoValue;
  return {Cell::number, {*mark == '.' ? decimal : grouped, *mark == '.' ? grouped : decimal}};
}

}  // namespace rbfn::internal
