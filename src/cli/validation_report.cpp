#include "cli/validation_report.hpp"

#include <fmt/format.h>

#include <cmath>

#include "rbfn/io/json_text.hpp"
#include "rbfn/tables/text.hpp"
#include "study/cases.hpp"

namespace rbfn::cli {
namespace {

constexpr Index kMostClassesShown = 20;

std::string figure_text(double value) {
  return std::isnan(value) ? "-" : fmt::format("{:.4g}", value);
}

std::string interval_text(const Estimate& estimate) {
  return std::isnan(estimate.low) ? "-"
                                  : fmt::format("{:.4g} to {:.4g}", estimate.low, estimate.high);
}

/// Of the test error: the RMSE, or a classifier's accuracy.
std::string variance_text(const Validation& validation, Metric metric) {
  const Estimate test = validation.test(metric);
  const double total = test.split_variance + test.init_variance;
  if (!(total > 0)) {
    return "";
  }
  return fmt::format(
      "\nOf the variance of the test {}, {:.0f}% comes from the split and {:.0f}% from the "
      "initialisation.\n",
      name_of(metric), 100 * test.split_variance / total, 100 * test.init_variance / total);
}

std::string confusion_text(const Confusion& counts, const std::vector<std::string>& names) {
  std::string text =
      fmt::format("\n{:<16} {:>9} {:>9} {:>9}  predicted as each class, in all runs\n", "Class",
                  "precision", "recall", "f_score");
  for (Index label = 0; const ClassScores& scores : classification_metrics(counts).per_class) {
    text += fmt::format("{:<16} {:>9.4f} {:>9.4f} {:>9.4f} ", printable(names[label]),
                        scores.precision, scores.recall, scores.f_score);
    for (const double count : counts.row(label++)) {
      text += fmt::format(" {:>5.10g}", count);
    }
    text += '\n';
  }
  return text;
}

}  // namespace

std::string validation_json(const study::Search& search) {
  const Validation& validation = search.findings.candidates.front();
  const std::size_t splits = search.plan.splits().size();
  Json report{{"task", name_of(search.loaded.task)},      {"model", search.model.name},
              {"rows", search.loaded.data.x.rows()},      {"splits", splits},
              {"inits", validation.runs.size() / splits}, {"runs", validation.runs.size()},
              {"failed", validation.failures()}};
  for (const Metric metric : metrics_of(search.loaded.task)) {
    const Estimate test = validation.test(metric);
    const Estimate train = validation.train(metric);
    report[fmt::format("test_{}", name_of(metric))] = {{"mean", test.mean},
                                                       {"sd", test.sd},
                                                       {"standard_error", test.standard_error},
                                                       {"low", test.low},
                                                       {"high", test.high},
                                                       {"split_variance", test.split_variance},
                                                       {"init_variance", test.init_variance},
                                                       {"pooled", validation.pooled[metric]}};
    report[fmt::format("train_{}", name_of(metric))] = {{"mean", train.mean}, {"sd", train.sd}};
  }
  if (const Confusion& counts = validation.pooled.confusion; counts.size() > 0) {
    report["classes"] = search.plan.class_names();
    report["confusion"] = json_rows(counts);
    for (const ClassScores& scores : classification_metrics(counts).per_class) {
      report["class_precision"].push_back(scores.precision);
      report["class_recall"].push_back(scores.recall);
      report["class_f_score"].push_back(scores.f_score);
    }
  }
  return json_text(report);
}

std::string validation_text(const study::Search& search) {
  const Validation& validation = search.findings.candidates.front();
  const Index splits = std::ssize(search.plan.splits());
  const Task task = search.loaded.task;
  std::string targets;
  for (const Variable& target : search.loaded.selection.schema.targets) {
    targets += (targets.empty() ? "" : ", ") + printable(target.name);
  }
  std::string text = fmt::format(
      "{} by {}: {}, {} x {}{}\n\n", targets, search.model.name,
      counted(search.loaded.data.x.rows(), "row"), counted(splits, "split"),
      counted(std::ssize(validation.runs) / splits, "initialisation"),
      validation.failures() > 0 ? ", " + counted(validation.failures(), "failed run") : "");
  constexpr std::string_view kLine = "{:<10} {:>10} {:>10} {:>22} {:>10} {:>10}\n";
  text += fmt::format(kLine, "Metric", "test mean", "sd", "95% interval", "pooled", "training");
  for (const Metric metric : metrics_of(task)) {
    const Estimate test = validation.test(metric);
    text += fmt::format(kLine, name_of(metric), figure_text(test.mean), figure_text(test.sd),
                        interval_text(test), figure_text(validation.pooled[metric]),
                        figure_text(validation.train(metric).mean));
  }
  text += variance_text(validation, task == Task::regression ? Metric::rmse : Metric::accuracy);
  if (const Confusion& counts = validation.pooled.confusion;
      counts.size() > 0 && counts.rows() <= kMostClassesShown) {
    text += confusion_text(counts, search.plan.class_names());
  }
  return text;
}

std::string study_text(const study::Searches& searches) {
  std::string text;
  for (const study::Search& search : searches.all()) {
    const auto& [candidates, choice, nested] = search.findings;
    const Metric metric = search.plan.metric();
    const auto add_line = [&](std::string_view rule, std::optional<Index> candidate,
                              const Validation& validation) {
      const Estimate test = validation.test(metric);
      text +=
          fmt::format("{}{}: test {} {}{}\n", study::label_of(searches.study(), search, candidate),
                      rule, name_of(metric), figure_text(test.mean),
                      std::isnan(test.low) ? "" : " (" + interval_text(test) + ")");
    };
    if (!choice) {
      text += study::label_of(searches.study(), search) + ": no result\n";
      continue;
    }
    const auto [best, simplest] = *choice;
    add_line(
        candidates.size() > 1 ? fmt::format(" (best of {}, so optimistic)", candidates.size()) : "",
        best, candidates[best]);
    if (simplest != best) {
      add_line(" (simplest within one standard error)", simplest, candidates[simplest]);
    }
    if (nested) {
      add_line(" (nested estimate of the search)", std::nullopt, *nested);
    }
  }
  return text;
}

}  // namespace rbfn::cli
