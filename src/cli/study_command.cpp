#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <memory>

#include "cli/class_names.hpp"
#include "cli/command.hpp"
#include "cli/validation_report.hpp"
#include "rbfn/core/held_signals.hpp"
#include "rbfn/core/parallel.hpp"
#include "rbfn/io/model_file.hpp"
#include "rbfn/io/output_file.hpp"
#include "rbfn/io/terminal_progress.hpp"
#include "rbfn/tables/text.hpp"
#include "study/cases.hpp"
#include "study/figures.hpp"
#include "study/result_folder.hpp"
#include "study/runner.hpp"
#include "study/tables.hpp"

namespace rbfn::cli {
namespace {

constexpr const char* kCheckpoint = "checkpoint.jsonl";

using TableMaker = std::string (*)(const study::Searches&);
constexpr std::array<std::pair<std::string_view, TableMaker>, 8> kTables{
    {{"runs.csv", study::runs_table},
     {"summary.csv", study::summary_table},
     {"selection.csv", study::selection_table},
     {"comparison.csv", study::comparison_table},
     {"confusion.csv", study::confusion_table},
     {"classes.csv", study::classes_table},
     {"mean_curves.csv", study::mean_curves_table},
     {"curves.csv", study::curves_table}}};

std::string model_file(std::size_t search) { return fmt::format("model-{}.json", search + 1); }

std::string figure_file(const study::Study& definition, std::string_view name) {
  return fmt::format("{}.{}", name, name_of(definition.figures));
}

/// Every file that the study may write.
std::vector<std::string> result_names(const study::Searches& searches) {
  const study::Study& definition = searches.study();
  std::vector<std::string> names(kTables.size());
  std::ranges::transform(kTables, names.begin(),
                         [](auto& table) { return std::string(table.first); });
  std::vector<std::string> figures{"errors", "bands", "heat", "curves"};
  for (std::size_t search = 0; search < searches.all().size(); ++search) {
    figures.push_back(fmt::format("confusion-{}", search + 1));
    if (definition.save_models) {
      names.push_back(model_file(search));
    }
  }
  for (const std::string& figure : figures) {
    names.push_back(figure_file(definition, figure));
  }
  return names;
}

study::Files tables_and_models(const study::Searches& searches) {
  std::array<std::string, kTables.size()> texts;
  parallel_for(std::ssize(kTables),
               [&](Index index) { texts.at(index) = kTables.at(index).second(searches); });
  study::Files files;
  for (std::size_t index = 0; index < texts.size(); ++index) {
    // A table that does not apply has its header alone.
    if (std::string& text = texts.at(index); text.find('\n') + 1 < text.size()) {
      files.emplace(kTables.at(index).first, std::move(text));
    }
  }
  for (std::size_t index = 0; searches.study().save_models && index < searches.all().size();
       ++index) {
    const study::Search& search = searches.all()[index];
    const Schema& schema = search.loaded.selection.schema;
    if (const auto& model = search.best.model) {
      files[model_file(index)] =
          model_to_json({with_class_names(*model, schema.targets.front()), schema});
    }
  }
  return files;
}

study::Files drawn_figures(const study::Searches& searches) {
  study::Files files;
  if (searches.study().figures == study::FigureFormat::none) {
    return files;
  }
  const auto figures = study::figures_of(searches);
  for (const auto& [name, figure] : figures) {
    files[figure_file(searches.study(), name)];
  }
  const HeldSignals while_any_thread_draws;
  parallel_for(std::ssize(figures), [&](Index index) {
    const std::string file = figure_file(searches.study(), figures[index].first);
    files.at(file) = plot::render(figures[index].second, file);
  });
  return files;
}

/// Throws if no search has a result.
void report_failures(const study::Searches& searches) {
  Index failures = 0;
  std::string first;
  for (const study::Case& one : study::cases_of(searches)) {
    failures += one.validation.failures();
    if (failures > 0 && first.empty()) {
      first = fmt::format("{}, {}", one.label, one.validation.first_failure());
    }
  }
  const std::string message = fmt::format("{} failed; runs.csv has the causes. The first is {}",
                                          counted(failures, "run"), first);
  if (std::ranges::none_of(searches.all(), study::outcome_of)) {
    throw NumericalError(
        failures > 0 ? message : "the metric is undefined on these test parts; choose by mse");
  }
  if (failures > 0) {
    note(message);
  }
  for (const study::Search& search : searches.all()) {
    if (!search.best.failure.empty()) {
      note(fmt::format("{}: the fit to all rows failed: {}",
                       study::label_of(searches.study(), search), search.best.failure));
    }
  }
}

class StudyCommand final : public Command {
 public:
  Usage usage() override {
    return {
        .name = "study",
        .summary = "Run the data, models, grid and protocol of a study file",
        .arguments = {setting("STUDY", "FILE", "The study, in TOML", file_)},
        .options = {{"Options",
                     {setting("out", "DIR", "For the results (default: NAME-results)", folder_),
                      setting("threads", "N", "In each process (default: every core)", threads_)}}},
        .examples =
            R"(  rbfn study sweep.toml --out sweep      run it, or resume it if it was stopped
  mpirun -n 4 rbfn study sweep.toml      share the runs among four processes)"};
  }

  void run() override {
    const ThreadLimit limit(threads_);
    const std::unique_ptr<study::Cluster> cluster = study::join_cluster();
    study::Study definition = study::read_study(file_);
    if (folder_.empty()) {
      folder_ = file_.stem() += "-results";
    }
    std::string independent = study::has_independent_rows(folder_ / kCheckpoint) ? "yes" : "";
    cluster->broadcast(independent);
    definition.protocol.rest.splits.independent_rows |= !independent.empty();
    study::Searches searches(definition);
    if (cluster->rank() > 0) {
      study::follow(searches, *cluster);
      return;
    }
    std::ranges::for_each(searches.notes(), note);
    check_files(searches);
    make_folder(folder_);
    Index restored = 0;
    study::Checkpoint checkpoint(folder_ / kCheckpoint, searches.fingerprint(),
                                 [&](study::Record record) {
                                   restored += std::ssize(record.runs);
                                   searches.keep(std::move(record));
                                 });
    if (restored > 0) {
      note(fmt::format("resuming with {} from the checkpoint", counted(restored, "run")));
    }
    study::lead(searches, checkpoint, *cluster, terminal_progress());
    searches.conclude();
    write_results(searches);
    checkpoint.remove();
    print(study_text(searches));
    report_failures(searches);
  }

 private:
  void check_files(const study::Searches& searches) const {
    const study::Study& definition = searches.study();
    std::vector<std::filesystem::path> inputs{file_, definition.protocol.split_file.value_or("")};
    for (const study::DataPoint& point : definition.data) {
      if (point.source.file) {
        inputs.push_back(*point.source.file);
      }
    }
    const study::ResultFolder folder(folder_);
    const std::vector<std::string> names = result_names(searches);
    for (const auto& list : {names, folder.own_files()}) {
      for (const std::string& name : list) {
        require_distinct(inputs, {folder_ / name});
      }
    }
    folder.require_free(names);
    if (definition.figures != study::FigureFormat::none) {
      plot::check_can_draw(figure_file(definition, "errors"));
    }
  }

  /// The tables and models are saved even if a figure fails.
  void write_results(const study::Searches& searches) const {
    const study::ResultFolder folder(folder_);
    study::Files files = tables_and_models(searches);
    try {
      files.merge(drawn_figures(searches));
    } catch (const Error&) {
      folder.replace_results(files);
      throw;
    }
    folder.replace_results(files);
  }

  std::filesystem::path file_;
  std::filesystem::path folder_;
  int threads_ = 0;
};

}  // namespace

std::unique_ptr<Command> study_command() { return std::make_unique<StudyCommand>(); }

}  // namespace rbfn::cli
