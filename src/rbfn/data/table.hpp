#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "rbfn/core/matrix.hpp"
#include "rbfn/core/names.hpp"

namespace rbfn {

/// A date is held as days since 1970-01-01 00:00 UTC, and a time of day as hours.
enum class ColumnType { number, date, time, text, empty };
constexpr auto names_of(ColumnType /*tag*/) {
  return std::to_array<std::string_view>({"number", "date", "time", "text", "empty"});
}

/// What is known of a whole column.
struct Column {
  /// Without a header, "column1", "column2" and so on.
  std::string name{};
  /// False if the file gives this column no name.
  bool named = true;
  ColumnType type = ColumnType::number;
  /// The distinct labels of a text column, in order of appearance.
  std::vector<std::string> labels{};
  /// Why the column cannot be used, with the place and the way out; empty if it can.
  std::string problem{};
  /// Something to tell whoever uses the column.
  std::string note{};

  /// Whether numbers were read with a decimal comma, and whether a cell such as 1.234 was read with
  /// a decimal point for want of a sign either way.
  bool decimal_comma = false;
  bool point_assumed = false;

  Index missing = 0;
  Index first_missing_row = 0;
  /// Of the cells that are not missing.
  double mean = 0;
  double least = 0;
  double greatest = 0;
  bool whole_numbers = false;
  bool increasing = false;

  /// An unnamed column without values only spaces the others out.
  [[nodiscard]] bool is_gap() const { return !named && type == ColumnType::empty; }
};

/// Consecutive rows of a table.
struct Cells {
  Index first_row = 0;
  Index rows = 0;
  /// By column. NaN is a missing cell, and a text cell is an index into Column::labels. A column
  /// that was not asked for is empty.
  std::vector<std::vector<double>> values{};
  /// If asked for: each row as a line of comma-separated text, without the line end.
  std::vector<std::string> text{};
};

/// A table as it was read. Rows and columns count from 0 here, and from 1 in messages.
struct Table {
  /// What messages call the table.
  std::string source{};
  bool has_header = true;
  /// Whether labels that differ in letter case alone were kept apart.
  bool exact_labels = false;
  Index rows = 0;
  std::vector<Column> columns{};
  /// All rows, unless the table was too large to hold.
  Cells cells{};
  /// What was skipped above the data.
  std::vector<std::string> notes{};
  /// (row, line) for each row that does not stand on the line after the row before.
  std::vector<std::pair<Index, Index>> line_jumps{};

  /// "line 7 (row 6), column 'x'".
  [[nodiscard]] std::string place(Index row, std::size_t column) const;
  [[nodiscard]] Index line_of(Index row) const;
  /// The first few column names, for a message.
  [[nodiscard]] std::string listed_names() const;

  /// The column of this name, or else of this name apart from case and spaces. Throws DataError if
  /// there are several.
  [[nodiscard]] std::optional<std::size_t> find(std::string_view name) const;
  /// The same for many names, in time linear in the columns.
  [[nodiscard]] std::vector<std::optional<std::size_t>> find_each(
      const std::vector<std::string>& names) const;
  /// The column that an option gives by name or by position from 1, or a DataError that lists them.
  [[nodiscard]] std::size_t require(std::string_view option, std::string_view name) const;
};

}  // namespace rbfn
