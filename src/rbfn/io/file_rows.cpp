#include "rbfn/io/file_rows.hpp"

#include <algorithm>

#include "rbfn/core/parallel.hpp"
#include "rbfn/data/generators.hpp"
#include "rbfn/data/reservoir.hpp"

namespace rbfn {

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
  read_datasets([&](const Dataset& data) {
    reservoir.add({data.x, data.y, data.weights}, data.rows, capacity);
  });
  auto [rows, numbers, seen] = std::move(reservoir).finish();
  return {{.x = rows.x, .y = rows.y, .weights = rows.each_weight(), .rows = std::move(numbers)},
          seen};
}

std::vector<Index> FileRows::table_rows(std::vector<Index> visited) const {
  const auto is_complete = [&](std::size_t column) {
    return file_.table().columns[column].missing == 0;
  };
  if (visited.empty() || std::ranges::all_of(selection_.columns(), is_complete)) {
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

void forget_dropped_categories(TableFile& file, Selection& selection) {
  RowVector counts = RowVector::Zero(selection.schema.width());
  FileRows(file, selection).read([&](const RowBlock& block) { counts += block.x.colwise().sum(); });
  Index column = 0;
  for (Variable& input : selection.schema.inputs) {
    std::vector<std::string> seen;
    for (Index category = 0; category < std::ssize(input.categories); ++category) {
      if (counts(column + category) > 0) {
        seen.push_back(input.categories[category]);
      }
    }
    column += input.width();
    input.categories = std::move(seen);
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
