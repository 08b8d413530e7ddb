#include "rbfn/validation/run_plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <mutex>
#include <numeric>
#include <set>
#include <utility>

#include "rbfn/core/checks.hpp"
#include "rbfn/core/error.hpp"
#include "rbfn/core/memory.hpp"
#include "rbfn/core/names.hpp"
#include "rbfn/core/random.hpp"
#include "rbfn/data/rows.hpp"
#include "rbfn/models/perceptron_fit.hpp"
#include "rbfn/selection/neighborhoods.hpp"
#include "rbfn/validation/trial.hpp"

namespace rbfn {
namespace {

/// The first word of a derived seed's path keeps these streams apart.
enum Stream : std::uint32_t { kSplitStream, kRunStream };

/// Only to find copies and neighbours: x with a typical value in each cell that may be missing.
Matrix with_typical_values(Matrix x, const Schema& schema) {
  for (Index column = 0; const Variable& input : schema.inputs) {
    if (input.may_be_missing && column < x.cols()) {
      x.col(column) = x.col(column).array().isNaN().select(
          input.type == ColumnType::text ? 0 : input.typical.value_or(0), x.col(column));
    }
    column += input.width();
  }
  return x;
}

/// Puts the copies of a row in one group, if any row has a copy. In time order, only those that
/// follow each other.
void group_copies(const Dataset& data, bool time_order, RowStructure& structure) {
  Matrix rows(data.x.rows(), data.x.cols() + data.y.cols());
  rows << data.x, data.y;
  const std::vector<Index> firsts = first_equal_rows(rows);
  std::vector<Index> groups = firsts;
  bool has_copies = false;
  for (Index row = 1; row < rows.rows(); ++row) {
    if (time_order) {
      groups[row] = firsts[row] == firsts[row - 1] ? groups[row - 1] : row;
    }
    has_copies = has_copies || groups[row] != row;
  }
  if (has_copies) {
    structure.groups = std::move(groups);
    structure.group_noun = "distinct rows";
  }
}

/// Puts each clump, or stretch of a line, in one group, if the rows come in those.
void group_neighbors(const Dataset& data, const Schema& schema, const FitOptions& options,
                     RowStructure& structure) {
  const Request request{.task = options.task, .periodic = options.periodic, .globe = options.globe};
  const Columns columns =
      choose_columns(schema.inputs.empty() ? infer_schema(data.x, data.y) : schema, request);
  const MergedRows distinct = merge_repeated_rows({columns.encoding.apply(data.x), data.y, {}});
  if (const std::vector<Index> groups = find_neighborhoods(distinct.rows.x, columns.inputs);
      !groups.empty()) {
    structure.groups = distinct.merged_into;
    std::ranges::for_each(structure.groups, [&](Index& row) { row = groups[row]; });
    structure.group_noun = "neighbourhoods";
  }
}

}  // namespace

RunPlan::RunPlan(const Dataset& data, const Schema& schema, Grid grid, Protocol protocol)
    : data_(data), schema_(schema), grid_(std::move(grid)), protocol_(std::move(protocol)) {
  check_options(protocol_);
  if (grid_.size() == 0) {
    throw OptionError("the grid is empty; add at least one candidate");
  }
  if (std::ranges::count(metrics_of(grid_.task()), metric()) == 0) {
    throw OptionError(
        fmt::format("metric = {} does not apply to {}", name_of(metric()), name_of(grid_.task())));
  }
  check_shapes({data.x, data.y, data.weights});
  Dataset filled{with_typical_values(data.x, schema), data.y};
  if (std::ranges::all_of(grid_.families(),
                          [](const Family& family) { return family.options.missing_inputs; })) {
    filled.x = filled.x.array().isNaN().select(0, filled.x);
  }
  require_finite("x", filled.x);
  require_finite("y", data.y);
  RowStructure structure{.rows = data.x.rows()};
  if (grid_.task() == Task::classification) {
    find_classes();
    structure.classes = class_indices(data.y.col(0), classes_);
    structure.class_names = class_names_;
  }
  structure.groups = class_indices(data.groups, distinct_labels(data.groups));
  if (const SplitOptions& splits = protocol_.splits;
      structure.groups.empty() && !splits.independent_rows && splits.method != SplitMethod::given) {
    group_copies(filled, splits.time_order, structure);
    if (!splits.time_order) {
      group_neighbors(filled, schema, grid_.families().front().options, structure);
    }
    if (!structure.groups.empty()) {
      kept_together_ = fmt::format(
          "the splits keep each of the {} {} on one side",
          std::set(structure.groups.begin(), structure.groups.end()).size(), structure.group_noun);
    }
  }
  splits_ = make_splits(structure, protocol_.splits, derive_seed(protocol_.seed, {kSplitStream}));
  // A run's record takes about as much as 100 numbers and two confusion matrices.
  require_memory(run_count(), 100 + 2 * classes_.size() * classes_.size(), 1,
                 "use fewer candidates, splits or initialisations");

  run_ids_.resize(splits_.size() * protocol_.inits);
  std::ranges::iota(run_ids_, 0);
  std::ranges::stable_sort(
      run_ids_, {}, [&](Index run_id) { return splits_[run_id / protocol_.inits].train_size(); });
  const auto add_jobs = [&](std::optional<Index> family, Index size) {
    for (Index first = 0; first < std::ssize(run_ids_); first += size) {
      jobs_.push_back({family, first, std::min(size, std::ssize(run_ids_) - first)});
    }
  };
  // The longest jobs go first, so that no thread is left alone with one at the end.
  if (protocol_.inner_folds) {
    add_jobs(std::nullopt, 1);
  }
  for (Index family = 0; family < std::ssize(grid_.families()); ++family) {
    add_jobs(family, fits_per_batch(grid_.families()[family].options));
  }
}

void RunPlan::find_classes() {
  if (data_.y.cols() != 1) {
    throw DataError(
        fmt::format("classification takes one column of labels, and y has {}", data_.y.cols()));
  }
  classes_ = distinct_labels(data_.y.col(0));
  for (const double label : classes_) {
    class_names_.push_back(schema_.has_text_target()
                               ? schema_.targets[0].categories.at(static_cast<std::size_t>(label))
                               : fmt::format("{}", label));
  }
}

Metric RunPlan::metric() const {
  return protocol_.metric.value_or(metrics_of(grid_.task()).front());
}

Index RunPlan::run_count() const {
  return (grid_.size() + (protocol_.inner_folds ? 1 : 0)) * std::ssize(splits_) * protocol_.inits;
}

std::optional<Index> RunPlan::number_of(const Run& run) const {
  const auto below = [](Index value, Index end) { return value >= 0 && value < end; };
  if (!below(run.candidate, run_count() / std::ssize(run_ids_)) ||
      !below(run.split, std::ssize(splits_)) || !below(run.init, protocol_.inits) ||
      !below(run.chosen.value_or(0), grid_.size())) {
    return std::nullopt;
  }
  const Index targets = classes_.size() == 0 ? data_.y.cols() : 0;
  if (!run.failed() &&
      (run.test.sse_by_target.size() != targets || run.test.confusion.rows() != classes_.size() ||
       run.test.confusion.cols() != classes_.size())) {
    return std::nullopt;
  }
  return run.candidate * std::ssize(run_ids_) + run.split * protocol_.inits + run.init;
}

std::vector<Index> RunPlan::runs_of_job(Index job) const {
  const auto& [family, first, count] = jobs_.at(job);
  const Index candidate = family ? grid_.families()[*family].first : grid_.size();
  std::vector<Index> numbers;
  for (const Index run_id : std::span(run_ids_).subspan(first, count)) {
    for (Index member = 0; member < (family ? grid_.families()[*family].size() : 1); ++member) {
      numbers.push_back((candidate + member) * std::ssize(run_ids_) + run_id);
    }
  }
  return numbers;
}

Run RunPlan::blank_run(Index run_id) const {
  const auto split = static_cast<std::uint32_t>(run_id / protocol_.inits);
  const auto init = static_cast<std::uint32_t>(run_id % protocol_.inits);
  return {
      .split = split, .init = init, .seed = derive_seed(protocol_.seed, {kRunStream, split, init})};
}

std::vector<Run> RunPlan::run_job(Index job) const {
  const auto& [family, first, count] = jobs_.at(job);
  if (!family) {
    return {run_nested(run_ids_[first])};
  }
  std::vector<Trial> trials;
  for (const Index run_id : std::span(run_ids_).subspan(first, count)) {
    trials.emplace_back(data_, schema_, splits_[run_id / protocol_.inits], blank_run(run_id));
  }
  return run_trials(grid_.families()[*family], trials, classes_, protocol_.curves);
}

Run RunPlan::run_nested(Index run_id) const {
  Run run = blank_run(run_id);
  const Split& split = splits_[run.split];
  try {
    const Protocol inner{.splits = {.folds = protocol_.inner_folds.value_or(0),
                                    .time_order = protocol_.splits.time_order,
                                    .independent_rows = protocol_.splits.independent_rows},
                         .seed = run.seed,
                         .metric = metric()};
    const Dataset train = take_rows(data_, split.train());
    const Findings findings = RunPlan(train, schema_, grid_, inner).run();
    const std::optional<Choice>& choice = findings.choice;
    if (!choice) {
      throw NumericalError(fmt::format("no candidate has a value of {} {}", name_of(metric()),
                                       findings.candidates.front().first_failure()));
    }
    const std::array trial{Trial(data_, schema_, split, run)};
    run = run_trials(grid_.only(choice->best), trial, classes_, false).front();
    run.chosen = choice->best;
  } catch (const Error& error) {
    run.failure = fmt::format("in the inner search, {}", error.what());
  }
  run.candidate = grid_.size();
  return run;
}

Scores RunPlan::pool(const std::vector<Run>& runs) const {
  Scores pooled{.values = Vector::Zero(Scores().values.size()),
                .sse_by_target = Vector::Zero(classes_.size() == 0 ? data_.y.cols() : 0),
                .confusion = Confusion::Zero(classes_.size(), classes_.size())};
  Vector times_tested = Vector::Zero(data_.y.rows());
  for (const Run& run : runs) {
    if (!run.failed()) {
      pooled.rows += run.test.rows;
      pooled.values += run.test.rows * run.test.values;
      pooled.sse_by_target += run.test.sse_by_target;
      pooled.confusion += run.test.confusion;
      times_tested(splits_[run.split].test).array() += 1;
    }
  }
  if (pooled.rows == 0) {
    return {};
  }
  pooled.values /= pooled.rows;
  if (classes_.size() > 0) {
    pooled.set_confusion(pooled.confusion);
    return pooled;
  }
  if (data_.weights.size() > 0) {
    times_tested.array() *= data_.weights.array();
  }
  pooled[Metric::rmse] = std::sqrt(pooled[Metric::mse]);
  pooled[Metric::r_squared] =
      r_squared(pooled.sse_by_target, sums_of_squares(data_.y, times_tested)).value_or(kUndefined);
  return pooled;
}

Findings RunPlan::collect(std::vector<Run> runs) const {
  if (std::ssize(runs) != run_count()) {
    throw DataError(fmt::format("the plan has {} runs, not {}", run_count(), runs.size()));
  }
  double tested = 0;
  double trained = 0;
  for (const Split& split : splits_) {
    tested += static_cast<double>(split.test.size());
    trained += static_cast<double>(split.train_size());
  }
  Findings findings;
  for (auto first = runs.begin(); first != runs.end(); first += std::ssize(run_ids_)) {
    Validation& validation = findings.candidates.emplace_back();
    std::move(first, first + std::ssize(run_ids_), std::back_inserter(validation.runs));
    validation.pooled = pool(validation.runs);
    validation.test_to_train = tested / trained;
  }
  if (protocol_.inner_folds) {
    findings.nested = std::move(findings.candidates.back());
    findings.candidates.pop_back();
  }
  findings.choice = choose(findings.candidates, metric());
  return findings;
}

Findings RunPlan::run(const Progress& progress) const {
  std::vector<Run> runs(run_count());
  std::mutex mutex;
  double done = 0;
  report(progress, "validating", 0);
  parallel_jobs(job_count(), [&](Index job) {
    std::vector<Run> results = run_job(job);
    const std::vector<Index> numbers = runs_of_job(job);
    for (std::size_t index = 0; index < numbers.size(); ++index) {
      runs[numbers[index]] = std::move(results[index]);
    }
    const std::lock_guard lock(mutex);
    report(progress, "validating", ++done / static_cast<double>(job_count()));
  });
  return collect(std::move(runs));
}

Model RunPlan::refit(Index candidate) const {
  return fit_candidate(grid_.only(candidate), {data_, schema_}, protocol_.seed);
}

}  // namespace rbfn
