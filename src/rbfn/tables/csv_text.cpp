#include "rbfn/tables/csv_text.hpp"

#include <array>
#include <charconv>
#include <cmath>
#include <utility>

namespace rbfn::internal {
namespace {

bool is_formula(std::string_view text) {
  const auto first = text.find_first_not_of(" \t\r\n");
  if (first == std::string_view::npos) {
    return false;
  }
  const char lead = text[first];
  const std::string_view rest = text.substr(first + 1);
  const bool is_number = rest.find_first_not_of("0123456789.,% eE+-") == std::string_view::npos &&
                         rest.find_first_of("0123456789") < 2 &&
                         rest.find_first_of("+-") >= rest.find_first_of("eE");
  return lead == '=' || lead == '@' || ((lead == '+' || lead == '-') && !is_number);
}

}  // namespace

CsvText& CsvText::cell(double number) {
  if (std::isnan(number)) {
    return raw("");
  }
  std::array<char, 32> digits{};
  // The shortest form of 100000 is 1e+05, which as a label or a count is a surprise.
  const bool whole = std::abs(number) < 1e15 && number == std::trunc(number);
  const auto written =
      whole ? std::to_chars(digits.begin(), digits.end(), number, std::chars_format::fixed)
            : std::to_chars(digits.begin(), digits.end(), number);
  return raw({digits.data(), written.ptr});
}

CsvText& CsvText::cell(std::string_view text) {
  // Semicolons and tabs too, because spreadsheets in many countries split there.
  const bool quoted = text.find_first_of(",;\t\"\r\n") != std::string_view::npos;
  raw(quoted ? "\"" : "");
  if (is_formula(text)) {
    text_ += '\'';
  }
  for (const char letter : text) {
    text_.append(letter == '"' ? 2 : 1, letter);
  }
  if (quoted) {
    text_ += '"';
  }
  return *this;
}

CsvText& CsvText::raw(std::string_view cells) {
  if (std::exchange(in_row_, true)) {
    text_ += ',';
  }
  text_ += cells;
  return *this;
}

}  // namespace rbfn::internal
