#include <algorithm>
#include <filesystem>
#include <memory>

#include "cli/command.hpp"
#include "cli/validation_report.hpp"
#include "plot/figures.hpp"
#include "rbfn/core/parallel.hpp"
#include "rbfn/io/option_tables.hpp"
#include "rbfn/io/output_file.hpp"
#include "rbfn/io/terminal_progress.hpp"
#include "rbfn/validation/validate.hpp"
#include "study/figures.hpp"
#include "study/tables.hpp"

namespace rbfn::cli {
namespace {

/// A study of one model on one table.
class ValidateCommand final : public Command {
 public:
  Usage usage() override {
    const Settings model = settings_of(options_, source_.task);
    Settings splits = study::settings_of(protocol_);
    splits.push_back(setting("group", "COLUMN", "Rows with the same value here stay on one side",
                             source_.columns.group));
    return {.name = "validate",
            .summary = "Estimate a model's error on new rows, over many splits and starts",
            .arguments = {setting("DATA", "FILE", "The table; - is standard input", source_.file)},
            .options = {{"Output",
                         {setting("output", "FILE", "Save a row for each run as CSV", output_),
                          setting("json", "", "Print the summary as JSON", json_),
                          setting("plot", "FILE", "Draw the errors: .svg, .png or .pdf", plot_),
                          plot::width_setting(figure_width_)}},
                        {"Splits; shuffled, and stratified for classes", splits},
                        {"Columns, by name or by position from 1", settings_of(source_.columns)},
                        {"Model; what is not given is chosen from each training part", model},
                        {"Reading the table; what is not given is found from the file",
                         settings_of(source_.table)}},
            .examples = R"(  rbfn validate data.csv --folds 10 --repeats 3
  rbfn validate data.csv --model mlp --splits 10 --inits 5 --plot curves.svg
  rbfn validate patients.csv --group patient --json)"};
  }

  void run() override {
    check_arguments();
    const ThreadLimit limit(options_.threads);
    source_.table.progress = terminal_progress();
    protocol_.rest.seed = options_.seed;
    protocol_.rest.curves = !plot_.empty();
    const study::Study single{.data = {{.source = source_}},
                              .models = {{std::string(name_of(options_.model)), options_, {{}}}},
                              .protocol = protocol_};
    study::Searches searches(single);
    std::ranges::for_each(searches.notes(), note);
    searches.run(source_.table.progress);

    const study::Search& search = searches.all().front();
    const Validation& validation = search.findings.candidates.front();
    require_a_result(validation);

    if (!output_.empty()) {
      write_file(output_, study::runs_table(searches));
    }
    if (!is_standard_output(output_)) {
      print(json_ ? validation_json(search) : validation_text(search));
    }
    if (!plot_.empty()) {
      const auto figures = study::figures_of(searches);
      if (figures.empty()) {
        throw NumericalError("--plot has nothing to draw, since the test errors are not finite");
      }
      plot::draw(figures.back().second, plot_, figure_width_);
    }
    if (validation.failures() > 0) {
      throw NumericalError("the figures leave out the runs that failed, the first " +
                           validation.first_failure());
    }
  }

 private:
  void check_arguments() const {
    check_options(options_);
    study::check_choice(protocol_);

    check_outputs({source_.file.value_or(""), protocol_.split_file.value_or("")}, {output_},
                  {plot_});
    require_format(output_, {"csv"});
  }

  study::DataSource source_;
  study::ProtocolChoice protocol_;
  FitOptions options_;
  std::filesystem::path output_;
  std::filesystem::path plot_;
  std::optional<double> figure_width_;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> validate_command() { return std::make_unique<ValidateCommand>(); }

}  // namespace rbfn::cli
