#pragma once

#include <optional>
#include <string>
#include <vector>

#include "rbfn/data/table.hpp"

namespace rbfn {

/// A column as a model uses it.
struct Variable {
  std::string name{};
  ColumnType type = ColumnType::number;
  /// For text, in sorted order. An input becomes a 0/1 column for each, and a target becomes an
  /// index into them.
  std::vector<std::string> categories{};
  /// Where it stands in the table, counted from 0.
  std::size_t column = 0;
  bool decimal_comma = false;
  /// The range of its numbers there.
  double least = 0;
  double greatest = 0;
  /// A value in the middle of them.
  std::optional<double> typical{};
  /// Whether an input takes a label that is none of its categories, as 0 in all of its columns.
  bool admits_new = false;
  /// Whether an input takes a missing cell, as NaN in the first of its columns and 0 in the others.
  bool may_be_missing = false;

  /// The number of columns of x that it fills as an input.
  [[nodiscard]] Index width() const {
    return type == ColumnType::text ? std::ssize(categories) : 1;
  }
};

/// How the columns of a table become the matrices x and y.
struct Schema {
  std::vector<Variable> inputs{};
  std::vector<Variable> targets{};
  /// Of the table that the schema was made from.
  bool has_header = true;
  std::size_t table_columns = 0;
  bool exact_labels = false;

  /// Unless `strict`, lets the inputs take unseen categories, and keeps their leave to be missing
  /// unless such rows are to be dropped.
  void prepare_for_new_rows(bool strict, bool drop_missing);

  [[nodiscard]] Index width() const;
  /// A name for each column of x; a category's is "column=label".
  [[nodiscard]] std::vector<std::string> input_names() const;
  [[nodiscard]] bool has_text_target() const {
    return !targets.empty() && targets.front().type == ColumnType::text;
  }
};

/// For matrices: numbers named x1, x2 ... and y, or y1, y2 ...
[[nodiscard]] Schema numbered_schema(Index inputs, Index targets);

/// The user's choice of columns, each by name or by position from 1.
struct ColumnChoice {
  /// By default the last column.
  std::vector<std::string> targets{};
  /// By default all others, except empty ones and identifiers.
  std::vector<std::string> inputs{};
  std::vector<std::string> ignore{};
  /// Columns that are no inputs, and hold the rows' weights and groups.
  std::optional<std::string> weight{};
  std::optional<std::string> group{};
  /// Drop the rows that have a missing cell in a column in use, rather than refuse them.
  bool drop_missing = false;
  /// Keep the rows with a missing input, for a fit that takes them, and drop only those that lack a
  /// target, a weight or a group. `drop_missing` and `strict` each overrule it.
  bool keep_missing = false;
  bool strict = false;

  [[nodiscard]] bool keeps_missing() const { return keep_missing && !drop_missing && !strict; }
};

/// The part that each column of a table plays.
struct Selection {
  Schema schema{};
  std::optional<std::size_t> weight{};
  std::optional<std::size_t> group{};
  /// What was left out or looks doubtful. A program shows these to its user.
  std::vector<std::string> notes{};

  /// Every column in use.
  [[nodiscard]] std::vector<std::size_t> columns() const;
  /// Those in which no cell may be missing.
  [[nodiscard]] std::vector<std::size_t> needed_columns() const;
};

inline constexpr Index kMostCategories = 5'000;

/// Throws DataError if a column in use has a problem or, unless such rows are to be kept or
/// dropped, a missing cell.
[[nodiscard]] Selection select_columns(const Table& table, const ColumnChoice& choice = {});

/// The schema with its inputs found in another table, by name, and with no targets. Only if one of
/// the two tables has no header are they found by position.
[[nodiscard]] Selection match_inputs(const Schema& schema, const Table& table);

/// Throws DataError unless each selected column is usable, of its variable's type and, unless such
/// rows are to be dropped or it may be missing, complete.
void check_columns(const Table& table, const Selection& selection, bool drop_missing);

}  // namespace rbfn
