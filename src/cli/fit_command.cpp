#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <memory>

#include "cli/class_names.hpp"
#include "cli/command.hpp"
#include "cli/fit_figures.hpp"
#include "cli/fit_report.hpp"
#include "rbfn/core/parallel.hpp"
#include "rbfn/data/generators.hpp"
#include "rbfn/io/model_file.hpp"
#include "rbfn/io/option_tables.hpp"
#include "rbfn/io/output_file.hpp"
#include "rbfn/io/terminal_progress.hpp"
#include "rbfn/tables/table_checks.hpp"
#include "rbfn/tables/text.hpp"

namespace rbfn::cli {
namespace {

/// A larger file is parsed again for each pass of the fit.
constexpr std::size_t kMostBytesHeld = 256 << 20;
constexpr Index kSampleRows = 5000;

/// The library speaks of x, y and their rows; the user has a file.
DataError in_terms_of_file(const DataError& error, const Table& table, const Schema& schema,
                           const FileRows& rows) {
  std::vector<Error::Part> parts{table.source + ": "};
  for (const Error::Part& part : error.parts()) {
    const auto* const of = std::get_if<MatrixPart>(&part);
    if (const auto* const list = std::get_if<RowList>(&part)) {
      RowList in_table;
      std::vector<Index> lines;
      for (const Index row : list->rows) {
        lines.push_back(table.line_of(in_table.rows.emplace_back(rows.table_row(row))));
      }
      parts.emplace_back(fmt::format("{} (line{} {})", Error::text_of(in_table),
                                     lines.size() > 1 ? "s" : "", fmt::join(lines, " and ")));
    } else if (of != nullptr && of->matrix == "y") {
      parts.emplace_back(fmt::format("the target '{}'",
                                     printable(schema.targets.at(of->column.value_or(0)).name)));
    } else if (of != nullptr && of->matrix == "x") {
      parts.emplace_back(
          of->column ? fmt::format("column '{}'", printable(schema.input_names().at(*of->column)))
                     : "the table");
    } else {
      parts.push_back(part);
    }
  }
  return DataError(std::move(parts));
}

/// Without the factor that only a plot's band needed.
Model without_factor(const Model& model) {
  const auto* const network = std::get_if<Network>(&model.function());
  if (network == nullptr) {
    return model;
  }
  NetworkParameters parameters = network->parameters();
  for (Expansion& expansion : parameters.expansions) {
    if (expansion.deviation && expansion.deviation->factor.size() > 0) {
      expansion.deviation.reset();
    }
  }
  return Model(Network(std::move(parameters)), model.classes());
}

class FitCommand final : public Command {
 public:
  Usage usage() override {
    Settings model = settings_of(options_, task_);
    model.push_back(setting("centers-file", "FILE", "Centres of your own, in the inputs' columns",
                            centers_file_));
    return {
        .name = "fit",
        .summary = "Fit a model to a table and say how good it is",
        .arguments = {setting("DATA", "FILE", "The table; - is standard input", data_)},
        .options = {{"Output",
                     {setting("output", "FILE", "Save the model: .json, or binary .cbor", output_),
                      setting("json", "", "Print the summary as JSON", json_),
                      setting("plot", "FILE", "Draw the model: .svg, .png or .pdf", plot_),
                      setting("plot-lambda", "FILE", "Draw the error against lambda",
                              lambda_plot_)}},
                    {"Columns, by name or by position from 1", settings_of(choice_)},
                    {"Model; what is not given is chosen from the data", model},
                    {"Reading the table; what is not given is found from the file",
                     settings_of(table_options_)}},
        .examples = R"(  rbfn fit data.csv -o model.json
  rbfn fit data.csv -o model.json --target yield --ignore batch --plot fit.svg
  rbfn fit points.csv -o surface.json --kernel thin_plate_spline --centers all --lambda 0
  rbfn fit large.csv -o model.json --centers 500)"};
  }

  void run() override {
    check_arguments();
    const ThreadLimit limit(options_.threads);
    options_.progress = table_options_.progress = terminal_progress();

    TableFile file(data_, table_options_);
    file.survey({.most_bytes_held = kMostBytesHeld});
    Selection selection = select_columns(file.table(), choice_);
    if (choice_.drop_missing) {
      forget_dropped_categories(file, selection);
    }
    const Schema& schema = selection.schema;
    std::ranges::for_each(selection.notes, note);
    const FileRows rows(file, selection);
    const FileRows::Sample sample = rows.sample(kSampleRows);
    if (const auto dropped = note_on_dropped_rows(file.table(), sample.complete_rows)) {
      note(*dropped);
    }

    const FitResult result = fit_file(file.table(), schema, rows);
    const FitResult kept{options_.keep_deviation ? result.model : without_factor(result.model),
                         result.summary};
    const Json report = fit_report(file.table(), selection, sample, kept);
    // First, because a closed pipe or a failed plot ends the run.
    if (output_.empty()) {
      note("the model is not saved; -o FILE saves it");
    } else {
      save_model(output_, {kept.model, schema, json_text(report)});
    }
    if (!is_standard_output(output_)) {
      print(json_ ? json_text(report) : report_text(report));
    }
    if (!plot_.empty()) {
      plot::draw(model_figure(schema, result.model, sample.data), plot_);
    }
    if (!lambda_plot_.empty()) {
      plot::draw(lambda_figure(result.summary), lambda_plot_);
    }
  }

 private:
  void check_arguments() const {
    check_options(options_);
    if (!centers_file_.empty() && (options_.centers.count || options_.centers.all_rows)) {
      throw OptionError("--centers and --centers-file both set the centres; give only one");
    }
    if (!lambda_plot_.empty() && options_.model != ModelKind::rbf) {
      throw OptionError("--plot-lambda needs an RBF network; a perceptron has no lambda");
    }
    check_outputs({data_, centers_file_}, output_, {plot_, lambda_plot_});
    require_format(output_, {"json", "cbor"});
  }

  [[nodiscard]] Matrix read_centers(const Schema& schema) const {
    TableOptions options{.decimal = table_options_.decimal,
                         .date_order = table_options_.date_order};
    TableFile file(centers_file_, for_inputs_of(schema, options));
    const Selection inputs = survey_inputs(file, schema, {.most_bytes_held = SIZE_MAX});
    check_columns(file.table(), inputs, false);
    return encode(file.table(), inputs).x;
  }

  [[nodiscard]] FitResult fit_file(const Table& table, const Schema& schema,
                                   const FileRows& rows) const {
    FitOptions options = options_;
    options.task = task_for(schema, task_);
    options.path = !lambda_plot_.empty();
    options.keep_deviation = options.keep_deviation ||
                             (!plot_.empty() && schema.width() == 1 &&
                              options.model == ModelKind::rbf && options.task == Task::regression &&
                              is_positive_definite(options.kernel.value_or(Kernel::gaussian)));
    if (!centers_file_.empty()) {
      options.centers = Centers::at(read_centers(schema));
    }
    try {
      FitResult result = fit(rows, options);
      result.model = with_class_names(result.model, schema.targets.front());
      return result;
    } catch (const DataError& error) {
      throw in_terms_of_file(error, table, schema, rows);
    }
  }

  std::filesystem::path data_;
  std::filesystem::path output_;
  std::filesystem::path plot_;
  std::filesystem::path lambda_plot_;
  std::filesystem::path centers_file_;
  bool json_ = false;
  std::optional<Task> task_;
  ColumnChoice choice_;
  FitOptions options_;
  TableOptions table_options_;
};

}  // namespace

std::unique_ptr<Command> fit_command() { return std::make_unique<FitCommand>(); }

}  // namespace rbfn::cli
