#include "rbfn/io/file_rows.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "rbfn/core/error.hpp"
#include "rbfn/core/parallel.hpp"
#include "rbfn/data/generators.hpp"
#include "rbfn/data/reservoir.hpp"
#include "rbfn/tables/text.hpp"

namespace rbfn {
namespace {

bool drops_rows(const Table& table, const Selection& selection) {
  return std::ranges::any_of(selection.needed_columns(),
                             [&](std::size_t column) { return table.columns[column].missing > 0; });
}

}  // namespace

void FileRows::read_datasets(const std::function<void(const Dataset&)>& visit) const {
  const Index step = rows_per_block(selection_.schema);
  file_.read([&](const Cells& cells) {
    for (Index first = 0; first < cells.rows; first += step) {
      const Dataset data =
          encode(file_.table(), selection_, cells, first, std::min(step, cells.rows - first));
      if (!data.rows.empty()) {
        visit(data);
      }
    }
  });
}

void FileRows::read(const BlockVisitor& visit) const {
  read_datasets([&](const Dataset& data) { visit({data.x, data.y, data.weights}); });
}

FileRows::Sample FileRows::sample(Index most_rows) const {
  constexpr Index kMostValues = 1 << 21;
  const Index capacity = std::min(most_rows, block_count(kMostValues, selection_.schema.width()));
  Reservoir reservoir(1);
  Index incomplete = 0;
  read_datasets([&](const Dataset& data) {
    reservoir.add({data.x, data.y, data.weights}, data.rows, capacity);
    incomplete += incomplete_rows(data.x);
  });
  auto [rows, numbers, seen] = std::move(reservoir).finish();
  return {{.x = rows.x, .y = rows.y, .weights = rows.each_weight(), .rows = std::move(numbers)},
          seen,
          incomplete};
}

std::vector<Index> FileRows::table_rows(std::vector<Index> visited) const {
  if (visited.empty() || !drops_rows(file_.table(), selection_)) {
    return visited;
  }
  std::vector<Index> order = indices_below(std::ssize(visited));
  std::ranges::sort(order, {}, [&](Index k) { return visited[k]; });
  auto next = order.begin();
  Index done = 0;
  read_datasets([&](const Dataset& data) {
    for (; next != order.end() && visited[*next] < done + data.x.rows(); ++next) {
      visited[*next] = data.rows[visited[*next] - done];
    }
    done += data.x.rows();
  });
  return visited;
}

void forget_dropped_rows(TableFile& file, Selection& selection) {
  if (!drops_rows(file.table(), selection)) {
    return;
  }
  Eigen::ArrayX<Index> counts = Eigen::ArrayX<Index>::Zero(selection.schema.width());
  Eigen::ArrayX<Index> missing = counts;
  Index rows = 0;
  FileRows(file, selection).read([&](const RowBlock& block) {
    counts += (block.x.array() == 1).colwise().count().transpose();
    missing += block.x.array().isNaN().colwise().count().transpose();
    rows += block.x.rows();
  });
  std::vector<Variable> inputs;
  for (Index column = 0; const Variable& input : selection.schema.inputs) {
    Variable kept = input;
    kept.may_be_missing = missing(column) > 0;
    kept.categories.clear();
    for (Index category = 0; category < std::ssize(input.categories); ++category) {
      if (counts(column + category) > 0) {
        kept.categories.push_back(input.categories[category]);
      }
    }
    if (missing(std::exchange(column, column + input.width())) < rows) {
      inputs.push_back(std::move(kept));
    } else if (rows > 0) {
      selection.notes.push_back(
          fmt::format("column '{}' is empty in the rows that have a target, and is left out",
                      printable(input.name)));
    }
  }
  if (rows > 0 && inputs.empty()) {
    throw DataError(fmt::format("{}: no row has both an input and a target", file.table().source));
  }
  if (rows > 0) {
    selection.schema.inputs = std::move(inputs);
  }
}

TableOptions for_inputs_of(const Schema& schema, TableOptions options) {
  options.exact_labels = schema.exact_labels;
  for (std::size_t input = 0; schema.has_header && input < schema.inputs.size(); ++input) {
    options.known_names.push_back(schema.inputs[input].name);
  }
  return options;
}

Selection survey_inputs(TableFile& file, const Schema& schema, SurveyPlan plan) {
  Selection selection = match_inputs(schema, file.table());
  plan.columns = selection.columns();
  for (const Variable& input : selection.schema.inputs) {
    if (input.type == ColumnType::text) {
      plan.categorical.push_back(input.column);
    }
  }
  file.survey(plan);
  for (const std::size_t column : plan.columns) {
    if (const std::string& note = file.table().columns[column].note; !note.empty()) {
      selection.notes.push_back(note);
    }
  }
  return selection;
}

}  // namespace rbfn
