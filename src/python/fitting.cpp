#include "python/fitting.hpp"

#include <fmt/format.h>

#include "rbfn/io/option_tables.hpp"
#include "rbfn/tables/table_checks.hpp"
#include "rbfn/tables/text.hpp"

namespace rbfn::python {
namespace {

Selection select_for(const Training& training, const Table& table) {
  ColumnChoice choice = training.options.columns;
  choice.keep_missing = training.options.takes_missing();
  const Index inputs = std::ssize(table.columns) - training.targets;
  for (Index column = 0; const Column& one : table.columns) {
    if (column++ >= inputs) {
      choice.targets.push_back(one.name);
    } else if (!training.is_frame && one.type != ColumnType::empty) {
      choice.inputs.push_back(one.name);
    }
  }
  return select_columns(table, choice);
}

}  // namespace

Settings EstimatorOptions::settings() {
  Settings all = settings_of(fit);
  std::erase_if(all, [](const Setting& one) { return one.name == "task"; });
  all.push_back(*find_setting(settings_of(columns), "strict"));
  all.push_back(*find_setting(settings_of(table), "exact-labels"));
  return all;
}

EstimatorOptions read_options(const std::vector<std::pair<std::string, std::string>>& texts,
                              bool classifies) {
  EstimatorOptions options{{.task = classifies ? Task::classification : Task::regression}};
  const Settings settings = options.settings();
  for (const auto& [name, text] : texts) {
    apply_setting(settings, name, text);
  }
  return options;
}

Fitted fit_columns(Training training) {
  GivenColumn& last = training.columns.back();
  const std::vector<std::string> classes = std::exchange(last.spellings, {});
  const Table table =
      table_of(training.columns, training.has_names, training.options.table.exact_labels);
  training.columns.resize(0);
  Selection selection = select_for(training, table);
  Dataset data = encode(table, selection);
  data.weights = training.weights;

  Schema& schema = selection.schema;
  if (!classes.empty()) {
    schema.targets.front().type = ColumnType::text;
    schema.targets.front().categories = classes;
  }
  FitOptions& options = training.options.fit;
  options.missing_inputs = std::ranges::any_of(schema.inputs, &Variable::may_be_missing);
  FitResult result = training.is_frame ? fit(DatasetRows(data, schema), options)
                                       : fit(MatrixSource(data.x, data.y, data.weights), options);
  return {{with_class_names(result.model, schema.targets.front()), schema},
          std::move(result.summary),
          std::move(selection.notes)};
}

NewRows encode_columns(Schema schema, const std::vector<GivenColumn>& columns, bool strict) {
  const Table table = table_of(columns, false, schema.exact_labels);
  schema.prepare_for_new_rows(strict, false);
  const Selection inputs = match_inputs(schema, table);
  check_columns(table, inputs, !strict);
  NewRows rows{encode(table, inputs)};
  if (const Index lost = table.rows - rows.data.x.rows(); lost > 0) {
    rows.notes.push_back(fmt::format("there is no answer for {} with a missing input{}",
                                     counted(lost, "row"),
                                     list_incomplete_inputs(table, inputs.schema)));
  }
  if (const std::string unseen = list_unseen_categories(table, inputs.schema); !unseen.empty()) {
    rows.notes.push_back("took a category that the model has not seen as an average one" + unseen);
  }
  return rows;
}

}  // namespace rbfn::python
