#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "rbfn/core/error.hpp"
#include "rbfn/core/memory.hpp"
#include "rbfn/data/dataset.hpp"
#include "rbfn/tables/text.hpp"

namespace rbfn {
namespace {

/// Takes the rows that lack nothing needed out of the cells, a column at a time.
class RowPicker {
 public:
  RowPicker(const Table& table, const Selection& selection, const Cells& cells, Index first,
            Index count)
      : table_(table), cells_(cells), exact_labels_(selection.schema.exact_labels), rows_(count) {
    std::ranges::iota(rows_, first);
    for (const std::size_t column : selection.needed_columns()) {
      const auto& values = cells.values[column];
      std::erase_if(rows_, [&](Index row) { return std::isnan(values[row]); });
    }
  }

  [[nodiscard]] Index size() const { return std::ssize(rows_); }
  [[nodiscard]] Index table_row(Index picked) const { return cells_.first_row + rows_[picked]; }

  [[nodiscard]] Vector numbers(std::size_t column) const {
    Vector values(size());
    std::ranges::transform(rows_, values.begin(),
                           [&](Index row) { return cells_.values[column][row]; });
    return values;
  }

  /// The numbers or, for text, the index of each label among the categories.
  [[nodiscard]] Vector values(const Variable& variable) const {
    Vector result = numbers(variable.column);
    if (variable.type != ColumnType::text) {
      return result;
    }
    std::map<std::string, Index> categories;
    for (Index index = 0; index < variable.width(); ++index) {
      categories[text_key(variable.categories[index], exact_labels_)] = index;
    }
    const auto& labels = table_.columns[variable.column].labels;
    std::vector<Index> known(labels.size(), -1);
    for (Index picked = 0; picked < size(); ++picked) {
      if (std::isnan(result(picked))) {
        continue;
      }
      const auto label = static_cast<std::size_t>(result(picked));
      if (known[label] < 0) {
        const auto found = categories.find(text_key(labels[label], exact_labels_));
        if (found == categories.end() && !variable.admits_new) {
          refuse_unseen(variable, labels[label], picked);
        }
        known[label] = found == categories.end() ? variable.width() : found->second;
      }
      result(picked) = static_cast<double>(known[label]);
    }
    return result;
  }

 private:
  [[noreturn]] void refuse_unseen(const Variable& variable, std::string_view label,
                                  Index picked) const {
    constexpr Index kMostListed = 10;
    std::string list;
    for (Index index = 0; index < std::min(variable.width(), kMostListed); ++index) {
      list += (index > 0 ? ", " : "") + printable(variable.categories[index]);
    }
    throw DataError(fmt::format("{}: {}: the model has not seen the category '{}'; it knows {}{}",
                                table_.source, table_.place(table_row(picked), variable.column),
                                printable(label), list,
                                variable.width() > kMostListed ? ", ..." : ""));
  }

  const Table& table_;
  const Cells& cells_;
  bool exact_labels_;
  std::vector<Index> rows_;
};

}  // namespace

Dataset encode(const Table& table, const Selection& selection, const Cells& cells, Index first,
               Index count) {
  const Schema& schema = selection.schema;
  const RowPicker picker(table, selection, cells, first, count);
  const Index rows = picker.size();
  require_memory(rows, schema.width(), 1, "leave out columns that have many categories");
  Dataset data{.x = Matrix(rows, schema.width()), .y = Matrix(rows, schema.targets.size())};
  Index column = 0;
  for (const Variable& input : schema.inputs) {
    const Vector values = picker.values(input);
    if (input.type == ColumnType::text) {
      data.x.middleCols(column, input.width()).setZero();
      for (Index row = 0; row < rows; ++row) {
        if (std::isnan(values(row))) {
          data.x(row, column) = NAN;
        } else if (const auto level = static_cast<Index>(values(row)); level < input.width()) {
          data.x(row, column + level) = 1;
        }
      }
    } else {
      data.x.col(column) = values;
    }
    column += input.width();
  }
  for (Index target = 0; target < data.y.cols(); ++target) {
    data.y.col(target) = picker.values(schema.targets[target]);
  }
  if (selection.group) {
    data.groups = picker.numbers(*selection.group);
  }
  if (selection.weight && rows > 0) {
    data.weights = picker.numbers(*selection.weight);
    if (Index row = 0; data.weights.minCoeff(&row) < 0) {
      throw DataError(
          fmt::format("{}: {}: the weight is {}; weights must be at least 0", table.source,
                      table.place(picker.table_row(row), *selection.weight), data.weights(row)));
    }
  }
  data.rows.reserve(rows);
  for (Index row = 0; row < rows; ++row) {
    data.rows.push_back(picker.table_row(row));
  }
  return data;
}

}  // namespace rbfn
