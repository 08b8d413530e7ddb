#pragma once

#include <string>
#include <string_view>
#include <type_traits>

#include "rbfn/core/internal.hpp"

namespace rbfn::internal {

/// Comma-separated text, built a cell at a time:
///
///   CsvText csv;
///   csv.row("name", "error").row("qr", 1e-9);
///   file.write(csv.str());
class CsvText {
 public:
  /// The shortest digits that read back exactly. NaN is an empty cell.
  CsvText& cell(double number);

  /// Quoted where needed. Text that a spreadsheet would run as a formula gets an apostrophe in
  /// front; a negative number given as text does not.
  CsvText& cell(std::string_view text);

  template <class Integer>
    requires std::is_integral_v<Integer>
  CsvText& cell(Integer number) {
    return raw(std::to_string(number));
  }

  /// One or more cells that are CSV already.
  CsvText& raw(std::string_view cells);

  template <class Range>
  CsvText& cells(const Range& range) {
    for (const auto& value : range) {
      cell(value);
    }
    return *this;
  }

  /// Adds the cells, if any, and ends the row.
  template <class... Values>
  CsvText& row(const Values&... values) {
    (cell(values), ...);
    text_ += '\n';
    in_row_ = false;
    return *this;
  }

  [[nodiscard]] const std::string& str() const { return text_; }

 private:
  std::string text_;
  bool in_row_ = false;
};

}  // namespace rbfn::internal
