#include "study/tables.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "study/cases.hpp"

namespace rbfn::study {
namespace {

std::set<Metric> metrics_in(const Searches& searches) {
  std::set<Metric> metrics;
  for (const Search& search : searches.all()) {
    const auto own = metrics_of(search.loaded.task);
    metrics.insert_range(own);
  }
  return metrics;
}

void add_metric_names(CsvText& csv, std::string_view part, const std::set<Metric>& metrics) {
  for (const Metric metric : metrics) {
    csv.cell(fmt::format("{}_{}", part, name_of(metric)));
  }
}

void add_scores(CsvText& csv, const Scores& scores, const std::set<Metric>& metrics) {
  for (const Metric metric : metrics) {
    csv.cell(scores[metric]);
  }
}

std::string candidate_name(std::optional<Index> candidate) {
  return candidate ? std::to_string(*candidate + 1) : "nested";
}

/// Curves are for looking at, and are most of a study's bytes.
void add_rounded(CsvText& csv, double value) {
  csv.raw(std::isnan(value) ? "" : fmt::format("{:.5g}", value));
}

/// Calls visit(search, counts) with the pooled confusion matrix of each classifier's search.
template <class Visit>
void for_each_confusion(const Searches& searches, const Visit& visit) {
  for (const Search& search : searches.all()) {
    if (const Validation* outcome = outcome_of(search);
        outcome != nullptr && outcome->pooled.confusion.size() > 0) {
      visit(search, outcome->pooled.confusion);
    }
  }
}

std::string summary_with(const KeyColumns& keys, const Searches& searches) {
  CsvText csv;
  keys.header(csv).cells(std::array{"candidate", "case", "label", "metric", "runs", "failed"});
  for (const char* part : {"train", "test"}) {
    for (const char* figure : {"mean", "sd", "min", "q1", "median", "q3", "max"}) {
      csv.cell(fmt::format("{}_{}", part, figure));
    }
  }
  csv.row("standard_error", "low", "high", "split_variance", "init_variance", "pooled");
  for (Index number = 0; const Case& one : cases_of(searches)) {
    const Validation& validation = one.validation;
    ++number;
    for (const Metric metric : metrics_of(one.search.loaded.task)) {
      keys.cells(csv, one.search, one.candidate)
          .cell(candidate_name(one.candidate))
          .cell(number)
          .cell(one.label)
          .cell(name_of(metric))
          .cell(validation.runs.size())
          .cell(validation.failures());
      const Estimate test = validation.test(metric);
      for (const Estimate& part : {validation.train(metric), test}) {
        csv.cell(part.mean).cell(part.sd).cells(part.quartiles);
      }
      csv.row(test.standard_error, test.low, test.high, test.split_variance, test.init_variance,
              validation.pooled[metric]);
    }
  }
  return csv.str();
}

std::string mean_curves_with(const KeyColumns& keys, const Searches& searches) {
  CsvText csv;
  keys.header(csv).row("panel", "label", "epoch", "train_mean", "train_sd", "test_mean", "test_sd");
  for (const Case& one : cases_of(searches)) {
    // Default epochs follow the training rows, so one case's runs can differ in length.
    for (Index epoch = 0;; ++epoch) {
      std::array<std::vector<Observation>, 2> parts;
      for (const Run& run : one.validation.runs) {
        for (Index part = 0; part < 2 && epoch < run.curves.rows(); ++part) {
          parts[part].push_back({0, run.curves(epoch, part)});
        }
      }
      if (parts[0].empty()) {
        break;
      }
      keys.cells(csv, one.search, one.candidate).cell(one.panel).cell(one.label).cell(epoch + 1);
      for (const std::vector<Observation>& part : parts) {
        const Estimate over_runs = estimate(part, 0);
        add_rounded(csv, over_runs.mean);
        add_rounded(csv, over_runs.sd);
      }
      csv.row();
    }
  }
  return csv.str();
}

}  // namespace

const Validation* outcome_of(const Search& search) {
  const auto& [candidates, choice, nested] = search.findings;
  return nested ? &*nested : choice ? &candidates[choice->best] : nullptr;
}

std::string runs_table(const Searches& searches) {
  const KeyColumns keys(searches.study());
  const std::set<Metric> metrics = metrics_in(searches);
  CsvText csv;
  keys.header(csv).cells(std::array{"candidate", "split", "init", "seed", "status"});
  add_metric_names(csv, "train", metrics);
  add_metric_names(csv, "test", metrics);
  csv.row("failure");
  for (const Case& one : cases_of(searches)) {
    for (const Run& run : one.validation.runs) {
      keys.cells(csv, one.search, one.candidate ? one.candidate : run.chosen)
          .cell(candidate_name(one.candidate))
          .cell(run.split + 1)
          .cell(run.init + 1)
          .cell(run.seed)
          .cell(run.failed() ? "failed" : "ok");
      add_scores(csv, run.train, metrics);
      add_scores(csv, run.test, metrics);
      csv.row(run.failure);
    }
  }
  return csv.str();
}

std::string summary_table(const Searches& searches) {
  return summary_with(KeyColumns(searches.study()), searches);
}

std::string summary_for_figures(const Searches& searches) { return summary_with({}, searches); }

std::string selection_table(const Searches& searches) {
  const KeyColumns keys(searches.study());
  const std::set<Metric> metrics = metrics_in(searches);
  CsvText csv;
  keys.header(csv).cells(std::array{"candidate", "rule", "metric", "test_mean", "standard_error",
                                    "nested_mean", "nested_low", "nested_high"});
  add_metric_names(csv, "fresh", metrics);
  csv.row("fresh_error_rate", "fresh_rows", "least_mse", "least_error_rate", "failure");
  for (const Search& search : searches.all()) {
    const auto& [candidates, choice, nested] = search.findings;
    const Metric metric = search.plan.metric();
    const BayesLimits limits = search.loaded.limits.value_or(BayesLimits{kUndefined, kUndefined});
    const auto add_row = [&](const char* rule, Index candidate, const Validation& validation,
                             const Estimate& honest, const Refit& refit) {
      const Estimate test = validation.test(metric);
      keys.cells(csv, search, candidate).cell(candidate + 1).cell(rule).cell(name_of(metric));
      csv.cells(std::array{test.mean, test.standard_error, honest.mean, honest.low, honest.high});
      add_scores(csv, refit.fresh, metrics);
      csv.row(1 - refit.fresh[Metric::accuracy], static_cast<Index>(refit.fresh.rows), limits.mse,
              limits.error_rate, refit.failure);
    };
    if (choice) {
      add_row("best", choice->best, candidates[choice->best],
              nested ? nested->test(metric) : Estimate(), search.best);
      add_row("one_standard_error", choice->one_standard_error,
              candidates[choice->one_standard_error], {}, search.one_standard_error);
    }
  }
  return csv.str();
}

std::string comparison_table(const Searches& searches) {
  const KeyColumns keys(searches.study());
  const std::vector<Search>& all = searches.all();
  CsvText csv;
  keys.data_header(csv).row("model", "other", "metric", "difference", "low", "high", "p_value");
  for (auto one = all.begin(); one != all.end(); ++one) {
    for (auto other = one + 1; other != all.end() && &other->point == &one->point; ++other) {
      if (outcome_of(*one) == nullptr || outcome_of(*other) == nullptr) {
        continue;
      }
      for (const Metric metric : metrics_of(one->loaded.task)) {
        const Estimate difference = compare(*outcome_of(*one), *outcome_of(*other), metric);
        keys.data_cells(csv, *one).row(one->model.name, other->model.name, name_of(metric),
                                       difference.mean, difference.low, difference.high,
                                       difference.p_value);
      }
    }
  }
  return csv.str();
}

std::string confusion_table(const Searches& searches) {
  const KeyColumns keys(searches.study());
  CsvText csv;
  keys.data_header(csv).row("model", "actual_class", "predicted_class", "actual", "predicted",
                            "count");
  for_each_confusion(searches, [&](const Search& search, const Confusion& counts) {
    const std::vector<std::string>& names = search.plan.class_names();
    for (Index actual = 0; actual < counts.rows(); ++actual) {
      for (Index predicted = 0; predicted < counts.cols(); ++predicted) {
        keys.data_cells(csv, search)
            .row(search.model.name, names[actual], names[predicted], actual, predicted,
                 counts(actual, predicted));
      }
    }
  });
  return csv.str();
}

std::string classes_table(const Searches& searches) {
  const KeyColumns keys(searches.study());
  CsvText csv;
  keys.data_header(csv).row("model", "class", "precision", "recall", "f_score");
  for_each_confusion(searches, [&](const Search& search, const Confusion& counts) {
    auto name = search.plan.class_names().begin();
    for (const ClassScores& scores : classification_metrics(counts).per_class) {
      keys.data_cells(csv, search)
          .row(search.model.name, *name++, scores.precision, scores.recall, scores.f_score);
    }
  });
  return csv.str();
}

std::string curves_table(const Searches& searches) {
  CsvText csv;
  csv.row("panel", "split", "init", "epoch", "train_mse", "test_mse");
  if (searches.study().curves != Curves::each) {
    return csv.str();
  }
  for (const Case& one : cases_of(searches)) {
    for (const Run& run : one.validation.runs) {
      for (Index epoch = 0; epoch < run.curves.rows(); ++epoch) {
        csv.cells(std::array{one.panel, run.split + 1, run.init + 1, epoch + 1});
        add_rounded(csv, run.curves(epoch, 0));
        add_rounded(csv, run.curves(epoch, 1));
        csv.row();
      }
    }
  }
  return csv.str();
}

std::string mean_curves_table(const Searches& searches) {
  return mean_curves_with(KeyColumns(searches.study()), searches);
}

std::string mean_curves_for_figures(const Searches& searches) {
  return mean_curves_with({}, searches);
}

}  // namespace rbfn::study
