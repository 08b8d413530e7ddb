#include "rbfn/tables/cell.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <string>

#include "rbfn/tables/text.hpp"

namespace rbfn::internal {
namespace {

constexpr auto kMissingMarks = std::to_array<std::string_view>(
    {"NA", "N/A", "n/a", "#N/A", "#NA", "<NA>", "?", "NaN", "nan", "NAN", "-nan", "NULL", "null"});
constexpr auto kInfinityMarks =
    std::to_array<std::string_view>({"inf", "Inf", "INF", "infinity", "Infinity", "∞"});
constexpr auto kCurrencies = std::to_array<std::string_view>({"$", "€", "£", "¥"});
constexpr auto kOtherGroupMarks =
    std::to_array<std::string_view>({" ", "'", "’", "\u00A0", "\u202F", "\u2009"});

/// Removes the sign and returns whether it was a minus.
bool take_sign(std::string_view& text) {
  return !take_prefix(text, "+") && (take_prefix(text, "-") || take_prefix(text, "−"));
}

/// Takes 1,234,567 or 12,34,567 from the text and appends its digits.
bool take_whole_part(std::string_view& text, std::string_view group_mark, std::string& digits) {
  std::string_view group = take_digits(text);
  digits += group;
  for (const std::string_view other : kOtherGroupMarks) {
    group_mark = text.starts_with(other) ? other : group_mark;
  }
  if (!text.starts_with(group_mark)) {
    return true;
  }
  if (group.empty() || group.size() > 3 || group.front() == '0') {
    return false;
  }
  while (take_prefix(text, group_mark)) {
    group = take_digits(text);
    digits += group;
    if (group.size() != 3 && (group.size() != 2 || group_mark != ",")) {
      return false;
    }
  }
  return group.size() == 3;
}

/// The unsigned number times 10^shift, correctly rounded, or NaN.
double read_decimal(std::string_view text, std::string_view decimal_mark,
                    std::string_view group_mark, int shift) {
  thread_local std::string plain;
  plain.clear();
  if (!take_whole_part(text, group_mark, plain)) {
    return kNoValue;
  }
  if (take_prefix(text, decimal_mark)) {
    plain.append(1, '.').append(take_digits(text));
  }
  int exponent = 0;
  const bool is_fortran = text.starts_with("D+") || text.starts_with("D-");
  if (is_fortran || text.starts_with('e') || text.starts_with('E')) {
    text.remove_prefix(1);
    const bool negative = take_sign(text);
    const std::string_view digits = take_digits(text);
    if (digits.empty() || digits.size() > 4) {
      return kNoValue;
    }
    std::from_chars(digits.begin(), digits.end(), exponent);
    exponent = negative ? -exponent : exponent;
  }
  if (!text.empty()) {
    return kNoValue;
  }
  if (exponent + shift != 0) {
    plain.append(1, 'e').append(std::to_string(exponent + shift));
  }
  double value = kNoValue;
  if (std::from_chars(plain.data(), plain.data() + plain.size(), value).ec ==
      std::errc::result_out_of_range) {
    return exponent < 0 ? 0 : HUGE_VAL;
  }
  return value;
}

char take_unit(std::string_view& text) {
  if (text.ends_with('%')) {
    text = trimmed(text.substr(0, text.size() - 1));
    return '%';
  }
  if (text.empty() || (is_digit(text.front()) && is_digit(text.back()))) {
    return 0;
  }
  for (const std::string_view sign : kCurrencies) {
    if (text.ends_with(sign)) {
      text.remove_suffix(sign.size());
    } else if (!take_prefix(text, sign)) {
      continue;
    }
    text = trimmed(text);
    return sign.back();
  }
  return 0;
}

Cell read_formatted(std::string_view text) {
  if (std::ranges::contains(kMissingMarks, text)) {
    return {Cell::missing};
  }
  std::string_view digits = text;
  bool negative = take_sign(digits);
  if (std::ranges::contains(kInfinityMarks, digits)) {
    return {Cell::infinite};
  }
  if (std::ranges::none_of(text, is_digit) || text.starts_with(',') || text.ends_with(',')) {
    return {Cell::word};
  }
  const char unit = take_unit(digits);
  if (unit != 0 && !negative) {
    negative = take_sign(digits);
  }
  const int shift = unit == '%' ? -2 : 0;
  const double sign = negative ? -1 : 1;
  const double with_point = sign * read_decimal(digits, ".", ",", shift);
  const double with_comma = sign * read_decimal(digits, ",", ".", shift);
  if (std::isnan(with_point) && std::isnan(with_comma)) {
    return read_moment(text);
  }
  if (std::isinf(with_point) || std::isinf(with_comma)) {
    return {Cell::infinite};
  }
  return {Cell::number, {with_point, with_comma}, unit};
}

}  // namespace

Cell read_any_cell(std::string_view text) {
  if (text.empty()) {
    return {Cell::missing};
  }
  double value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (end != text.end() || error != std::errc{} || !std::isfinite(value)) {
    return read_formatted(text);
  }
  // 1.234 has a second reading, and 1e-05 needs no decimal mark.
  const std::size_t point = text.find('.');
  return point != std::string_view::npos && point + 4 == text.size()
             ? read_formatted(text)
             : Cell{Cell::number, {value, point == std::string_view::npos ? value : kNoValue}};
}

}  // namespace rbfn::internal
