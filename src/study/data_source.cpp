#include "study/data_source.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "rbfn/core/checks.hpp"
#include "rbfn/core/memory.hpp"
#include "rbfn/io/option_tables.hpp"
#include "rbfn/io/read_table.hpp"
#include "rbfn/tables/table_checks.hpp"
#include "reference/problem.hpp"

namespace rbfn::study {
namespace {

constexpr Index kDefaultRows = 200;
constexpr double kDefaultSpread = 0.7;

/// The data's own rows and then the fresh ones, and the number of the former.
std::pair<Sample, Index> generate(Generator generator, const DataSource& source) {
  const Index rows = source.rows.value_or(kDefaultRows);
  const Index fresh = source.fresh_rows.value_or(0);
  if (rows < 1 || fresh < 0) {
    throw OptionError(
        fmt::format("rows = {} and fresh_rows = {}; use at least 1 and 0", rows, fresh));
  }
  require_memory(std::max(rows, fresh), 2, 4, "generate fewer rows");
  const double noise = source.noise.value_or(generator == Generator::reference ? 0.3 : 0);
  switch (generator) {
    case Generator::two_classes:
      return {two_classes(rows + fresh, source.spread.value_or(kDefaultSpread), source.seed), rows};
    case Generator::franke:
      return {franke(rows + fresh, noise, source.seed), rows};
    case Generator::friedman:
      return {friedman(rows + fresh, source.inputs.value_or(10), noise, source.seed), rows};
    case Generator::mackey_glass:
      return {mackey_glass(rows + fresh, noise, source.seed), rows};
    case Generator::reference:
      break;
  }
  require_non_negative("noise", noise);
  RandomStream random(source.seed);
  const Index size = reference::training_inputs().size() + reference::test_inputs().size();
  Sample sample{Matrix(size, 1), Matrix(size, 1)};
  sample.x << reference::training_inputs(), reference::test_inputs();
  sample.y << reference::noisy_targets(noise, random), reference::test_targets();
  return {sample, reference::training_inputs().size()};
}

/// Some dates, such as those of birth, say nothing of the order, so one column in order is enough.
void require_time_order(const Table& table) {
  std::string first_fault;
  for (std::size_t index = 0; index < table.columns.size(); ++index) {
    const Column& column = table.columns[index];
    if (column.type != ColumnType::date || !column.problem.empty() ||
        column.least == column.greatest) {
      continue;
    }
    const std::vector<double>& days = table.cells.values[index];
    double latest = column.least;
    const auto step_back = std::ranges::find_if(
        days, [&](double day) { return day < std::exchange(latest, std::fmax(day, latest)); });
    if (step_back == days.end()) {
      return;
    }
    if (first_fault.empty()) {
      first_fault = table.place(step_back - days.begin(), index);
    }
  }
  if (!first_fault.empty()) {
    throw DataError(
        fmt::format("{}: {}: the date is earlier than one above it, so the rows are not in time "
                    "order; sort them by date, oldest first",
                    table.source, first_fault));
  }
}

/// The inputs are named x1, x2 and so on, and the target y.
LoadedData load_generated(Generator generator, const DataSource& source) {
  const auto [sample, rows] = generate(generator, source);
  const Index fresh = sample.x.rows() - rows;
  const Index inputs = sample.x.cols();
  LoadedData loaded{.data = {sample.x.topRows(rows), sample.y.topRows(rows)},
                    .table_rows = rows,
                    .fresh = {sample.x.bottomRows(fresh), sample.y.bottomRows(fresh)}};
  Schema& schema = loaded.selection.schema = numbered_schema(inputs, 1);
  schema.has_header = true;
  for (Index row = 0; row < rows; ++row) {
    loaded.data.rows.push_back(row);
  }
  for (Index column = 0; column <= inputs; ++column) {
    Variable& variable = column < inputs ? schema.inputs[column] : schema.targets[0];
    const auto values = column < inputs ? loaded.data.x.col(column) : loaded.data.y.col(0);
    variable.least = values.minCoeff();
    variable.greatest = values.maxCoeff();
  }
  if (generator == Generator::two_classes) {
    loaded.task = source.task.value_or(Task::classification);
    loaded.limits = two_class_limits(source.spread.value_or(kDefaultSpread));
  }
  return loaded;
}

}  // namespace

Settings settings_of(DataSource& source, std::optional<Generator> generator) {
  Settings settings{setting("generator", "", "", source.generator)};
  const auto add = [&](bool applies, const char* name, auto& variable) {
    if (applies) {
      settings.push_back(setting(name, "", "", variable));
    }
  };
  add(!generator, "file", source.file);
  add(!generator, "group", source.columns.group);
  add(!generator || generator == Generator::two_classes, "task", source.task);
  add(generator.has_value(), "seed", source.seed);
  add(generator && generator != Generator::reference, "rows", source.rows);
  add(generator && generator != Generator::reference, "fresh-rows", source.fresh_rows);
  add(generator && generator != Generator::two_classes, "noise", source.noise);
  add(generator == Generator::two_classes, "spread", source.spread);
  add(generator == Generator::friedman, "inputs", source.inputs);
  if (!generator) {
    std::ranges::move(rbfn::settings_of(source.columns), std::back_inserter(settings));
    std::ranges::move(rbfn::settings_of(source.table), std::back_inserter(settings));
  }
  return settings;
}

LoadedData load(const DataSource& source, bool time_order) {
  if (source.generator) {
    return load_generated(*source.generator, source);
  }
  const Table table = read_table(source.file.value_or(""), source.table);
  if (time_order) {
    require_time_order(table);
  }
  LoadedData loaded{.selection = select_columns(table, source.columns), .table_rows = table.rows};
  loaded.task = task_for(loaded.selection.schema, source.task);
  loaded.data = encode(table, loaded.selection);
  if (const auto dropped = note_on_dropped_rows(table, loaded.data.x.rows())) {
    loaded.selection.notes.push_back(*dropped);
  }
  return loaded;
}

}  // namespace rbfn::study
