#include "cli/study_run.hpp"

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
#include "study/sweep_results.hpp"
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

/// Every file that a study may write.
struct ResultNames {
  std::vector<std::string> files;
  /// Without their ending.
  std::vector<std::string> figures;
};

ResultNames result_names(const study::Searches& searches) {
  ResultNames names{{}, {"errors", "bands", "heat", "curves"}};
  for (const auto& [name, maker] : kTables) {
    names.files.emplace_back(name);
  }
  for (std::size_t search = 0; search < searches.all().size(); ++search) {
    names.figures.push_back(fmt::format("confusion-{}", search + 1));
    if (searches.study().save_models) {
      names.files.push_back(model_file(search));
    }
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

study::Files drawn_figures(const study::Study& definition, const study::NamedFigures& figures) {
  study::Files files;
  if (definition.figures == study::FigureFormat::none) {
    return files;
  }
  for (const auto& [name, figure] : figures) {
    files[figure_file(definition, name)];
  }
  const HeldSignals while_any_thread_draws;
  parallel_for(std::ssize(figures), [&](Index index) {
    const std::string file = figure_file(definition, figures[index].first);
    files.at(file) = plot::render(figures[index].second, file, definition.figure_width);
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

struct StudyRun {
  const study::Study& definition;
  const std::filesystem::path& file;
  const std::filesystem::path& folder;
  study::Cluster& cluster;

  void check_files(ResultNames names) const {
    std::vector<std::filesystem::path> inputs{file, definition.protocol.split_file.value_or("")};
    for (const study::DataPoint& point : definition.data) {
      inputs.insert(inputs.end(), {point.source.file.value_or(""), point.source.test.value_or("")});
    }
    for (const std::string& figure : names.figures) {
      names.files.push_back(figure_file(definition, figure));
    }
    const study::ResultFolder results(folder);
    for (const auto& list : {names.files, results.own_files()}) {
      for (const std::string& name : list) {
        require_distinct(inputs, {folder / name});
      }
    }
    results.require_free(names.files);
    if (definition.figures != study::FigureFormat::none) {
      plot::check_can_draw(figure_file(definition, "errors"));
    }
  }

  /// Does the jobs that are left. The leader then calls `conclude`, and returns true.
  bool run(study::Jobs& jobs, const std::vector<std::string>& notes, const ResultNames& names,
           const std::function<void()>& conclude) const {
    if (cluster.rank() > 0) {
      study::follow(jobs, cluster);
      return false;
    }
    std::ranges::for_each(notes, note);
    check_files(names);
    make_folder(folder);
    Index restored = 0;
    study::Checkpoint checkpoint(folder / kCheckpoint, jobs.fingerprint(),
                                 [&](std::string_view line) { restored += jobs.keep(line); });
    if (restored > 0) {
      note(fmt::format("resuming with {} from the checkpoint", counted(restored, "run")));
    }
    try {
      study::lead(jobs, checkpoint, cluster, terminal_progress());
    } catch (const Error&) {
      // An empty checkpoint would only stand in the way of the corrected study.
      if (!checkpoint.has_records()) {
        checkpoint.remove();
      }
      throw;
    }
    conclude();
    checkpoint.remove();
    return true;
  }

  /// The other files are saved even if a figure fails.
  void write_results(study::Files files, const study::NamedFigures& figures) const {
    const study::ResultFolder results(folder);
    try {
      files.merge(drawn_figures(definition, figures));
    } catch (const Error&) {
      results.replace_results(files);
      throw;
    }
    results.replace_results(files);
  }
};

}  // namespace

void run_study(study::Study definition, const std::filesystem::path& file,
               const std::filesystem::path& folder) {
  const std::unique_ptr<study::Cluster> cluster = study::join_cluster();
  std::string independent = study::has_independent_rows(folder / kCheckpoint) ? "yes" : "";
  cluster->broadcast(independent);
  definition.protocol.rest.splits.independent_rows |= !independent.empty();
  const StudyRun run{definition, file, folder, *cluster};
  if (definition.sweep) {
    study::Sweeps sweeps(definition);
    if (run.run(sweeps, sweeps.notes(), {study::sweep_table_names(), sweep_figure_names(sweeps)},
                [&] { run.write_results(sweep_tables(sweeps), sweep_figures(sweeps)); })) {
      print(sweep_text(sweeps));
    }
    return;
  }
  study::Searches searches(definition);
  if (run.run(searches, searches.notes(), result_names(searches), [&] {
        searches.conclude();
        run.write_results(tables_and_models(searches), figures_of(searches));
      })) {
    print(study_text(searches));
    report_failures(searches);
  }
}

}  // namespace rbfn::cli
