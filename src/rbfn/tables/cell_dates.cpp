#include <fmt/chrono.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <chrono>
#include <cmath>
#include <string>

#include "rbfn/tables/cell.hpp"

namespace rbfn::internal {
namespace {

// The calendar is std::chrono's, which is Howard Hinnant's date. Its format-driven parser alone
// takes longer than our whole reading of a table, so the parts of a date are split here.

constexpr double kSecondsPerHour = 3600;
constexpr double kSecondsPerDay = 86400;

/// A number or a month's name within a date.
struct DatePart {
  int value = -1;
  /// 0 for a name.
  std::size_t digits = 0;

  [[nodiscard]] bool is_name() const { return value > 0 && digits == 0; }
  [[nodiscard]] bool is_short() const { return digits == 1 || digits == 2; }
};

DatePart take_date_part(std::string_view& text) {
  DatePart part;
  if (const std::string_view digits = take_digits(text); !digits.empty()) {
    std::from_chars(digits.begin(), digits.end(), part.value);
    part.digits = digits.size();
    return part;
  }
  constexpr auto kMonths = std::to_array<std::string_view>(
      {"january", "february", "march", "april", "may", "june", "july", "august", "september",
       "october", "november", "december"});
  std::string name;
  for (; !text.empty() && std::isalpha(static_cast<unsigned char>(text[0])) != 0;
       text.remove_prefix(1)) {
    name += static_cast<char>(text[0] | ' ');
  }
  for (std::size_t month = 0; month < kMonths.size(); ++month) {
    if (name.size() >= 3 && kMonths[month].starts_with(name)) {
      part.value = static_cast<int>(month) + 1;
    }
  }
  return part;
}

std::string_view take_date_mark(std::string_view& text) {
  const std::string_view mark = text.substr(0, text.find_first_not_of("-/., "));
  text.remove_prefix(mark.size());
  return mark;
}

double days_since_1970(DatePart year, DatePart month, DatePart day) {
  if ((year.digits != 2 && year.digits != 4) || !day.is_short() ||
      !(month.is_short() || month.is_name())) {
    return kNoValue;
  }
  // Two-digit years are read as POSIX reads them.
  const int century = year.digits == 4 ? 0 : (year.value < 69 ? 2000 : 1900);
  const auto date = std::chrono::year(century + year.value) / month.value / day.value;
  return date.ok() ? static_cast<double>(std::chrono::sys_days(date).time_since_epoch().count())
                   : kNoValue;
}

/// Exactly two digits below 60, or NaN.
double take_sixtieths(std::string_view& text) {
  if (text.size() < 2 || !is_digit(text[0]) || !is_digit(text[1]) || text[0] > '5') {
    return kNoValue;
  }
  const int value = 10 * (text[0] - '0') + text[1] - '0';
  text.remove_prefix(2);
  return value;
}

/// H:MM[:SS[.fraction]] [AM|PM] [Z|UTC|+HH[:MM]] as seconds from midnight UTC, or NaN. Only a
/// duration, which has no date, AM, PM or zone, may pass 24:00.
double read_seconds(std::string_view text, bool has_date) {
  const DatePart hour = take_date_part(text);
  if (!hour.is_short() || !take_prefix(text, ":")) {
    return kNoValue;
  }
  double seconds = 60 * take_sixtieths(text);
  if (take_prefix(text, ":")) {
    seconds += take_sixtieths(text);
    if (take_prefix(text, ".") || take_prefix(text, ",")) {
      double place = 1;
      for (const char digit : take_digits(text)) {
        place /= 10;
        seconds += place * (digit - '0');
      }
    }
  }
  if ((has_date || !text.empty()) && kSecondsPerHour * hour.value + seconds > kSecondsPerDay) {
    return kNoValue;
  }
  take_prefix(text, " ");
  const bool after_noon = take_prefix(text, "PM") || take_prefix(text, "pm");
  const bool twelve_hours = after_noon || take_prefix(text, "AM") || take_prefix(text, "am");
  if (twelve_hours && hour.value > 12) {
    return kNoValue;
  }
  seconds += 3600 * (twelve_hours ? hour.value % 12 + (after_noon ? 12 : 0) : hour.value);
  const bool ahead = take_prefix(text, "+");
  if (ahead || take_prefix(text, "-")) {
    double offset = 3600 * take_sixtieths(text);
    take_prefix(text, ":");
    offset += text.empty() ? 0 : 60 * take_sixtieths(text);
    seconds += offset > 14 * kSecondsPerHour ? kNoValue : ahead ? -offset : offset;
  } else if (text == "Z" || text == "UTC") {
    text = {};
  }
  return text.empty() ? seconds : kNoValue;
}

/// The day-first and the month-first reading of the date that the text starts with.
std::array<double, 2> take_date(std::string_view& text) {
  const DatePart first = take_date_part(text);
  const std::string_view mark = take_date_mark(text);
  const DatePart second = take_date_part(text);
  if (text.empty() && first.digits == 4 && mark == "-" && second.digits == 2) {
    const double month_start = days_since_1970(first, second, {1, 1});
    return {month_start, month_start};
  }
  const std::string_view second_mark = take_date_mark(text);
  const DatePart third = take_date_part(text);
  const bool has_name = first.is_name() || second.is_name();
  if (!has_name && (mark != second_mark || (mark != "-" && mark != "/" && mark != "."))) {
    return {kNoValue, kNoValue};
  }
  const double day_first = days_since_1970(third, second, first);
  const double month_first = days_since_1970(third, first, second);
  if (first.digits == 4 || has_name) {
    const double only = first.digits == 4 ? days_since_1970(first, second, third)
                                          : (first.is_name() ? month_first : day_first);
    return {only, only};
  }
  // No one writes the month first with points.
  return {day_first, mark == "." ? day_first : month_first};
}

}  // namespace

std::string date_text(double days) {
  constexpr double kEndOfYear9999 = 2'932'897;
  if (std::abs(days) >= kEndOfYear9999) {
    return fmt::to_string(days);
  }
  const std::tm time = fmt::gmtime(std::llround(days * kSecondsPerDay));
  return days == std::trunc(days) ? fmt::format("{:%F}", time) : fmt::format("{:%F %T}", time);
}

Cell read_moment(std::string_view text) {
  if (const double hours = read_seconds(text, false) / kSecondsPerHour; !std::isnan(hours)) {
    return {Cell::time, {hours, hours}};
  }
  std::string with_colons(text.size() == 8 && text[2] == '.' && text[5] == '.' ? text : "");
  std::array<double, 2> days = take_date(text);
  if (!text.empty()) {
    const bool has_time = take_prefix(text, "T") || take_prefix(text, " ");
    const double share = has_time ? read_seconds(text, true) / kSecondsPerDay : kNoValue;
    days = {days[0] + share, days[1] + share};
  }
  if (!std::isnan(days[0]) || !std::isnan(days[1])) {
    return {Cell::date, days};
  }
  // 18.00.00 is no date, so it is a time.
  std::ranges::replace(with_colons, '.', ':');
  return with_colons.empty() ? Cell{} : read_moment(with_colons);
}

}  // namespace rbfn::internal
