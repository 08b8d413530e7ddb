#pragma once

#include <optional>
#include <string>
#include <vector>

#include "rbfn/core/progress.hpp"
#include "rbfn/data/dataset.hpp"
#include "rbfn/validation/grid.hpp"
#include "rbfn/validation/validation.hpp"

namespace rbfn {

/// What the runs of a plan show.
struct Findings {
  /// In the grid's order.
  std::vector<Validation> candidates{};
  /// Unset if no candidate has a value of the metric.
  std::optional<Choice> choice{};
  /// With Protocol::inner_folds: the error of searching and then using the winner. The winner's own
  /// entry in `candidates` is too good, because those test rows chose it.
  std::optional<Validation> nested{};
};

/// Candidates x splits x initialisations, cut into jobs that can run in any order and anywhere.
class RunPlan {
 public:
  /// The data and their schema must outlive the plan; the schema may be empty. Row weights are
  /// those of the data. Throws an Error if the data, the options or the splits are unusable.
  RunPlan(const Dataset& data, const Schema& schema, Grid grid, Protocol protocol);

  [[nodiscard]] const Grid& grid() const { return grid_; }
  [[nodiscard]] const std::vector<Split>& splits() const { return splits_; }
  [[nodiscard]] Metric metric() const;
  /// Which rows the splits keep together unasked, in plain words; empty if none.
  [[nodiscard]] const std::string& kept_together() const { return kept_together_; }
  /// The labels of a classification, ascending, and their text. Empty for regression.
  [[nodiscard]] const Vector& classes() const { return classes_; }
  [[nodiscard]] const std::vector<std::string>& class_names() const { return class_names_; }

  /// Runs are numbered by candidate, split and initialisation. Those of a nested estimate come
  /// last, as if it were one more candidate. number_of() is unset for a run of some other plan.
  [[nodiscard]] Index run_count() const;
  [[nodiscard]] std::optional<Index> number_of(const Run& run) const;

  [[nodiscard]] Index job_count() const { return std::ssize(jobs_); }
  [[nodiscard]] std::vector<Index> runs_of_job(Index job) const;
  [[nodiscard]] std::vector<Run> run_job(Index job) const;

  /// Takes every run, each at its number.
  [[nodiscard]] Findings collect(std::vector<Run> runs) const;

  /// Runs all jobs in parallel, and collects them.
  [[nodiscard]] Findings run(const Progress& progress = {}) const;

  /// Fits a candidate to all rows, with the protocol's seed.
  [[nodiscard]] Model refit(Index candidate) const;

 private:
  /// One family at consecutive entries of `run_ids_`. A nested estimate has no family.
  struct Job {
    std::optional<Index> family;
    Index first = 0;
    Index count = 0;
  };

  void find_classes();
  [[nodiscard]] Run blank_run(Index run_id) const;
  [[nodiscard]] Run run_nested(Index run_id) const;
  [[nodiscard]] Scores pool(const std::vector<Run>& runs) const;

  const Dataset& data_;
  const Schema& schema_;
  Grid grid_;
  Protocol protocol_;
  Vector classes_;
  std::vector<std::string> class_names_;
  std::vector<Split> splits_;
  std::string kept_together_;
  /// split * inits + init, with splits of equal size together so that they can share a batch.
  std::vector<Index> run_ids_;
  std::vector<Job> jobs_;
};

}  // namespace rbfn
