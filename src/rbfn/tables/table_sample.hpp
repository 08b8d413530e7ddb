#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "rbfn/tables/cell.hpp"
#include "rbfn/tables/table_options.hpp"

namespace rbfn::internal {

/// A record that is neither empty nor a comment.
struct SampleRow {
  std::vector<std::string> texts{};
  std::vector<Cell> cells{};
  std::string_view raw{};
  std::string_view fault{};
  Index lines_before = 0;
  bool follows_empty_line = false;
  /// The comment straight above it, without the #.
  std::string_view comment{};

  [[nodiscard]] std::size_t width() const { return texts.size(); }
  /// The width without the empty cells at the end.
  [[nodiscard]] std::size_t used_width() const;
  [[nodiscard]] std::size_t distinct_texts() const;
  [[nodiscard]] std::size_t count(Cell::Kind kind) const;
  [[nodiscard]] bool has_value() const;
};

/// The top of a file, split at one separator, and the part that each of its rows then plays.
class TableSample {
 public:
  TableSample(std::string_view text, bool is_whole, Separator separator,
              const TableOptions& options);

  /// How well the separator explains the text, to compare with the other separators.
  [[nodiscard]] double score() const;

  Separator separator;
  std::vector<SampleRow> rows;
  /// The usual number of cells in a row of data.
  std::size_t width = 0;
  std::optional<std::size_t> header;
  std::size_t first_data = 0;
  /// The header lacks a name for a first column of row names, as R writes it.
  bool has_row_names = false;
  /// The first row of data counts evenly, as names that are numbers would.
  bool may_have_header = false;
  /// The row below the header could be the header as well, with a title above it.
  bool may_be_title = false;
  /// From a list above the data, with a line for each column.
  std::vector<std::string> listed_names;

 private:
  void read_rows(std::string_view text, bool is_whole, const TableOptions& options);
  void find_column_kinds();
  [[nodiscard]] std::size_t count_in_value_columns(const SampleRow& row, bool words) const;
  [[nodiscard]] bool is_wordy(const SampleRow& row) const;
  [[nodiscard]] bool is_title(const SampleRow& row) const;
  [[nodiscard]] bool is_prose(std::size_t row) const;
  bool find_listed_names();
  [[nodiscard]] bool is_full_of_values(const SampleRow& row) const;
  [[nodiscard]] bool recurs_below(std::size_t row) const;
  [[nodiscard]] bool is_units(std::size_t row) const;
  [[nodiscard]] bool fits_as_header(const SampleRow& row) const;
  [[nodiscard]] std::optional<std::size_t> header_of_words() const;
  void find_header(const TableOptions& options);

  /// For each column: number, date, time or word.
  std::vector<Cell::Kind> kinds_;
  std::size_t value_columns_ = 0;
  bool has_known_names_ = false;
};

}  // namespace rbfn::internal
