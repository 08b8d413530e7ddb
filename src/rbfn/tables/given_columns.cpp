#include "rbfn/tables/given_columns.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "rbfn/core/error.hpp"
#include "rbfn/tables/column_verdict.hpp"
#include "rbfn/tables/text.hpp"

namespace rbfn::internal {
namespace {

/// Turns indices of spellings into those of labels.
void take_labels(const GivenColumn& given, bool exact_labels, Column& column,
                 std::vector<double>& values) {
  std::vector<Index> cells(given.spellings.size());
  for (const double value : values) {
    if (!std::isnan(value)) {
      ++cells.at(static_cast<std::size_t>(value));
    }
  }
  LabelBook book;
  std::vector<double> labels;
  for (std::size_t k = 0; k < cells.size(); ++k) {
    const std::string spelling(trimmed(given.spellings[k]));
    labels.push_back(spelling.empty() ? kNoValue
                                      : book.add(spelling, cells[k], exact_labels, column.labels));
  }
  for (double& value : values) {
    value = std::isnan(value) ? value : labels[static_cast<std::size_t>(value)];
  }
  describe_labels(column, book);
}

}  // namespace

Table table_of(const std::vector<GivenColumn>& columns, bool has_header, bool exact_labels) {
  Table table{.source = "the table", .has_header = has_header, .exact_labels = exact_labels};
  table.rows = table.cells.rows = columns.empty() ? 0 : columns.front().values.size();
  for (const GivenColumn& given : columns) {
    if (given.values.size() != table.rows) {
      throw DataError(fmt::format("column '{}' has {} rows, and the first has {}",
                                  printable(given.name), given.values.size(), table.rows));
    }
    Column& column = table.columns.emplace_back(Column{given.name, has_header, given.type});
    auto& values = table.cells.values.emplace_back(given.values.begin(), given.values.end());
    if (given.type == ColumnType::text) {
      take_labels(given, exact_labels, column, values);
    }
    ColumnTally tally;
    tally.set_statistics(values);
    column.missing = table.rows - tally.values.count;
    column.first_missing_row =
        std::ranges::find_if(values, [](double value) { return std::isnan(value); }) -
        values.begin();
    if (column.missing == table.rows) {
      column.type = ColumnType::empty;
    } else if (given.type != ColumnType::text) {
      describe_values(column, tally.values);
    }
  }
  return table;
}

}  // namespace rbfn::internal
