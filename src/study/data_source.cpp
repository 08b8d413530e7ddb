#include "study/data_source.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "rbfn/core/checks.hpp"
#include "rbfn/core/memory.hpp"
#include "rbfn/io/file_rows.hpp"
#include "rbfn/io/option_tables.hpp"
#include "rbfn/io/read_table.hpp"
#include "rbfn/tables/table_checks.hpp"
#include "reference/problem.hpp"

namespace rbfn::study {
namespace {

constexpr Index kDefaultRows = 200;
constexpr double kDefaultSpread = 0.7;

Sample generate(const DataSource& source, Index rows, double noise) {
  if (!source.generator) {
    return Formula(source.formula.value_or(""), source.domain.value_or(""))
        .sample(rows, noise, source.seed);
  }
  if (const std::optional<Formula> formula = formula_of(*source.generator)) {
    return formula->sample(rows, noise, source.seed);
  }
  switch (*source.generator) {
    case Generator::two_classes:
      return two_classes(rows, source.spread.value_or(kDefaultSpread), source.seed);
    case Generator::franke:
      return franke(rows, noise, source.seed);
    case Generator::friedman:
      return friedman(rows, source.inputs.value_or(10), noise, source.seed);
    default:
      return mackey_glass(rows, noise, source.seed);
  }
}

/// The data's own rows, and the fresh ones.
std::pair<Dataset, Dataset> generate(const DataSource& source) {
  if (source.generator == Generator::reference) {
    const double noise = source.noise.value_or(0.3);
    require_non_negative("noise", noise);
    RandomStream random(source.seed);
    return {{reference::training_inputs(), reference::noisy_targets(noise, random)},
            {reference::test_inputs(), reference::test_targets()}};
  }
  const Index rows = source.rows.value_or(kDefaultRows);
  const Index fresh = source.fresh_rows.value_or(0);
  if (rows < 1 || fresh < 0) {
    throw OptionError(fmt::format("rows = {} and ", rows), OptionName{"fresh_rows"},
                      fmt::format(" = {}; use at least 1 and 0", fresh));
  }
  require_memory(std::max(rows, fresh), 2, 4, "generate fewer rows");
  const double noise = source.noise.value_or(0);
  const Sample all = generate(source, rows + fresh, source.exact_fresh_rows ? 0 : noise);
  const Sample own = source.exact_fresh_rows ? generate(source, rows, noise) : all;
  return {{own.x.topRows(rows), own.y.topRows(rows)},
          {all.x.bottomRows(fresh), all.y.bottomRows(fresh)}};
}

/// The rows of a second table, in the columns of the first.
Dataset read_test_rows(const std::filesystem::path& path, const DataSource& source,
                       const Table& training, Selection& selection) {
  // The targets and weights are found as the inputs are: by name, or else by position.
  Schema wanted = selection.schema;
  wanted.inputs.append_range(wanted.targets);
  if (selection.weight) {
    wanted.inputs.push_back(
        {.name = training.columns[*selection.weight].name, .column = *selection.weight});
  }
  TableOptions options = for_inputs_of(wanted, source.table);
  options.categorical.clear();
  TableFile file(path, options);
  Selection found = survey_inputs(file, wanted, {.most_bytes_held = SIZE_MAX});
  check_columns(file.table(), found, source.columns.drop_missing);
  std::vector<Variable>& inputs = found.schema.inputs;
  if (selection.weight) {
    found.weight = inputs.back().column;
    inputs.pop_back();
  }
  found.schema.targets.assign(inputs.end() - std::ssize(wanted.targets), inputs.end());
  inputs.resize(selection.schema.inputs.size());
  std::ranges::for_each(inputs, [](Variable& input) { input.admits_new = true; });
  Dataset rows = encode(file.table(), found);
  selection.notes.append_range(found.notes);
  if (const auto dropped = note_on_missing_cells(file.table(), source.columns, rows.x.rows(),
                                                 incomplete_rows(rows.x))) {
    selection.notes.push_back(*dropped);
  }
  return rows;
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
LoadedData load_generated(const DataSource& source) {
  LoadedData loaded;
  std::tie(loaded.data, loaded.fresh) = generate(source);
  const Index rows = loaded.table_rows = loaded.data.x.rows();
  const Index inputs = loaded.data.x.cols();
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
  if (source.generator == Generator::two_classes) {
    loaded.task = source.task.value_or(Task::classification);
    loaded.limits = two_class_limits(source.spread.value_or(kDefaultSpread));
  }
  return loaded;
}

Settings settings_for(DataSource& source, bool all) {
  const bool generated = source.is_generated();
  const auto is = [&](Generator generator) { return source.generator == generator; };
  Settings settings;
  const auto add = [&](bool applies, Setting one) {
    if (applies || all) {
      settings.push_back(std::move(one));
    }
  };
  add(!generated, setting("file", "FILE", "The table; - is standard input", source.file));
  add(!generated,
      setting("test", "FILE", "A table of test rows, with the same columns", source.test));
  add(!generated, setting("group", "COLUMN", "Rows with the same value here stay on one side",
                          source.columns.group));
  add(!source.generator,
      setting("formula", "TEXT", "A function of x1, x2 ..., such as sin(3*x1)*x2", source.formula));
  add(source.formula.has_value(),
      setting("domain", "LOW:HIGH,...", "The range of each input of the formula", source.domain));
  add(!source.formula, setting("generator", "NAME", choices<Generator>(", "), source.generator));
  const bool is_sized = generated && !is(Generator::reference);
  add(is_sized, setting("rows", "N", "Training rows to generate (default 200)", source.rows));
  add(is_sized,
      setting("fresh-rows", "N", "Test rows to generate (default 1000)", source.fresh_rows));
  add(generated && !is(Generator::two_classes),
      setting("noise", "SD",
              "Of the normal noise on the training rows (default 0; 0.3 for reference)",
              source.noise));
  add(is(Generator::two_classes), setting("spread", "SD", "Of two_classes", source.spread));
  add(is(Generator::friedman), setting("inputs", "N", "Of friedman", source.inputs));
  add(generated, setting("seed", "N", "Of the generated rows", source.seed));
  add(!generated || is(Generator::two_classes),
      setting("task", choices<Task>(), "Default: classification if the target is text",
              source.task));
  for (const Settings& more :
       {rbfn::settings_of(source.columns), rbfn::settings_of(source.table)}) {
    std::ranges::for_each(more, [&](const Setting& one) { add(!generated, one); });
  }
  return settings;
}

}  // namespace

std::string_view DataSource::kind() const {
  return generator ? name_of(*generator) : formula ? "a formula" : "a file";
}

Settings all_settings_of(DataSource& source) { return settings_for(source, true); }
Settings settings_of(DataSource& source) { return settings_for(source, false); }

void check_source(const DataSource& source) {
  if (source.file.has_value() == source.is_generated()) {
    throw OptionError("the data need a file or a generator or a formula, and only one");
  }
  if (source.formula) {
    if (std::ranges::count(names_of(Generator{}), *source.formula) > 0) {
      throw OptionError(
          fmt::format("{} is a name, not a formula; give it as generator", *source.formula));
    }
    if (!source.domain) {
      throw OptionError("a formula needs a domain with a range for each input, as in 0:1,-pi:pi");
    }
    static_cast<void>(Formula(*source.formula, *source.domain));
  }
}

void append_fresh_rows(LoadedData& loaded) {
  if (loaded.fresh.x.rows() == 0) {
    throw OptionError("there are no rows to test on; give a test file, or ",
                      OptionName{"fresh_rows"});
  }
  const auto append = [](auto& own, const auto& fresh) {
    own.conservativeResize(own.rows() + fresh.rows(), Eigen::NoChange);
    own.bottomRows(fresh.rows()) = fresh;
  };
  append(loaded.data.x, loaded.fresh.x);
  append(loaded.data.y, loaded.fresh.y);
  append(loaded.data.weights, loaded.fresh.weights);
  loaded.data.groups = {};
}

LoadedData load(const DataSource& source, bool time_order) {
  if (source.is_generated()) {
    return load_generated(source);
  }
  const Table table = read_table(source.file.value_or(""), source.table);
  if (time_order) {
    require_time_order(table);
  }
  LoadedData loaded{.selection = select_columns(table, source.columns), .table_rows = table.rows};
  loaded.task = task_for(loaded.selection.schema, source.task);
  loaded.data = encode(table, loaded.selection);
  if (const auto dropped = note_on_missing_cells(table, source.columns, loaded.data.x.rows(),
                                                 incomplete_rows(loaded.data.x))) {
    loaded.selection.notes.push_back(*dropped);
  }
  if (source.test) {
    loaded.fresh = read_test_rows(*source.test, source, table, loaded.selection);
  }
  return loaded;
}

}  // namespace rbfn::study
