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
#include "cli/residuals.hpp"
#include "plot/figures.hpp"
#include "rbfn/core/parallel.hpp"
#include "rbfn/data/generators.hpp"
#include "rbfn/data/metrics.hpp"
#include "rbfn/data/quantile.hpp"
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
      const RowList in_table{rows.table_rows(list->rows)};
      std::vector<Index> lines;
      std::ranges::transform(in_table.rows, std::back_inserter(lines),
                             [&](Index row) { return table.line_of(row); });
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

/// The library counts the rows that it saw; the table has the dropped ones too.
void count_as_in_table(const FileRows& rows, FitSummary& summary) {
  std::vector<Index> bad;
  std::ranges::transform(summary.bad_rows, std::back_inserter(bad), &BadRow::row);
  bad = rows.table_rows(std::move(bad));
  for (std::size_t k = 0; k < bad.size(); ++k) {
    summary.bad_rows[k].row = bad[k];
  }
  summary.left_out.rows = rows.table_rows(std::move(summary.left_out.rows));
}

void take_medians(const Dataset& sample, Schema& schema) {
  for (Index column = 0; Variable& input : schema.inputs) {
    std::vector<double> known(sample.x.col(column).begin(), sample.x.col(column).end());
    std::erase_if(known, [](double value) { return std::isnan(value); });
    if (input.type != ColumnType::text && !known.empty()) {
      input.typical = quantile(known, 0.5);
    }
    column += input.width();
  }
}

/// Classes are often coded as numbers, and then fitted as a quantity without a word.
void note_whole_number_target(const Table& table, const Schema& schema, const Dataset& sample) {
  constexpr Index kFewValues = 10;
  const Variable& target = schema.targets.front();
  if (schema.targets.size() > 1 || target.type != ColumnType::number ||
      !table.columns[target.column].whole_numbers) {
    return;
  }
  if (const Index values = distinct_labels(sample.y.col(0)).size();
      values > 1 && values <= kFewValues && sample.y.rows() >= 3 * values) {
    note(
        fmt::format("the target '{}' has only {} whole numbers; if they name classes, use --task "
                    "classification",
                    printable(target.name), values));
  }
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
                      setting("residuals", "FILE", "Save each row's left-out prediction as CSV",
                              residuals_),
                      setting("plot-deviation", "FILE", "Draw the deviation, for one or two inputs",
                              deviation_plot_),
                      setting("plot-effects", "FILE", "Draw the effect of each input",
                              effects_plot_),
                      setting("plot-lambda", "FILE", "Draw the error against lambda", lambda_plot_),
                      plot::width_setting(figure_width_)}},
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
    choice_.keep_missing = takes_missing_inputs(options_) && centers_file_.empty();
    Selection selection = select_columns(file.table(), choice_);
    forget_dropped_rows(file, selection);
    Schema& schema = selection.schema;
    std::ranges::for_each(selection.notes, note);
    const FileRows rows(file, selection);
    const FileRows::Sample sample = rows.sample(kSampleRows);
    if (const auto missing = note_on_missing_cells(file.table(), choice_, sample.used_rows,
                                                   sample.incomplete_rows)) {
      note(*missing);
    }

    if (!task_) {
      note_whole_number_target(file.table(), schema, sample.data);
    }
    take_medians(sample.data, schema);
    if (!deviation_plot_.empty() && !is_curve_or_map(schema)) {
      throw OptionError(
          "--plot-deviation needs one or two numeric inputs; predict has --deviation");
    }
    FitResult result = fit_file(file.table(), schema, rows);
    count_as_in_table(rows, result.summary);
    const Json report = fit_report(file.table(), selection, sample, result);
    // First, because a closed pipe or a failed plot ends the run.
    if (output_.empty()) {
      note("the model is not saved; -o FILE saves it");
    } else {
      save_model(output_, {result.model, schema, json_text(report)});
    }
    if (!residuals_.empty()) {
      write_residuals(residuals_, file.table(), rows, result);
    }
    if (!is_standard_output(output_) && !is_standard_output(residuals_)) {
      print(json_ ? json_text(report) : report_text(report));
    }

    const FitView view{schema, result, sample.data};
    for (const auto& [path, figure] : {std::pair{&plot_, &model_figure},
                                       {&deviation_plot_, deviation_figure},
                                       {&effects_plot_, effects_figure},
                                       {&lambda_plot_, lambda_figure}}) {
      if (!path->empty()) {
        plot::draw(figure(view), *path, figure_width_);
      }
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
    check_outputs({data_, centers_file_}, {output_, residuals_},
                  {plot_, deviation_plot_, effects_plot_, lambda_plot_});
    require_format(residuals_, {"csv"});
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
  std::filesystem::path deviation_plot_;
  std::filesystem::path effects_plot_;
  std::optional<double> figure_width_;
  std::filesystem::path residuals_;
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
