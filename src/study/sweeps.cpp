#include "study/sweeps.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "rbfn/core/error.hpp"
#include "rbfn/core/memory.hpp"
#include "rbfn/data/rows.hpp"
#include "rbfn/validation/lambda_curve.hpp"
#include "rbfn/validation/run_plan.hpp"
#include "reference/problem.hpp"
#include "study/checksum.hpp"

namespace rbfn::study {
namespace {

constexpr Index kDefaultFreshRows = 1000;
constexpr Index kDefaultLambdas = 60;
/// A smaller share of the error is rounding.
constexpr double kLeastGain = 1e-9;

/// The reference study's network, where the options leave it open: Gaussians on k-means centres,
/// about as many as its 15 for 41 rows.
FitOptions with_study_defaults(FitOptions options, const Matrix& x) {
  options.kernel = options.kernel.value_or(Kernel::gaussian);
  const Centers& centers = options.centers;
  if (!centers.count && !centers.all_rows && !centers.points &&
      options.center_method != CenterMethod::forward) {
    const std::vector<Index> firsts = first_equal_rows(x);
    const Index rows = std::ssize(std::set(firsts.begin(), firsts.end()));
    options.centers = std::clamp<Index>(reference::center_count_for(rows), 1, (rows + 1) / 2);
  }
  return options;
}

/// 0, and equal ratios between whole powers of ten.
Vector default_lambdas(const Vector& natural) {
  const int first = static_cast<int>(std::floor(std::log10(natural.minCoeff())));
  // The natural path ends far beyond the lambda that leaves only the tail.
  const int last = std::max(first + 2, static_cast<int>(std::log10(natural.maxCoeff())) - 1);
  const Vector positive = reference::parse_grid(
      "lambdas", fmt::format("log:1e{}:1e{}:{}", first, last, kDefaultLambdas));
  Vector lambdas(positive.size() + 1);
  lambdas << 0,
      positive.unaryExpr([](double one) { return std::stod(fmt::format("{:.3g}", one)); });
  return lambdas;
}

/// The first place of the least criterion among the lambdas that have a fit, or -1.
Index least_of(const VectorView& criterion, const VectorView& mse) {
  Index least = -1;
  for (Index i = 0; i < criterion.size(); ++i) {
    if (std::isfinite(mse(i)) && criterion(i) < (least < 0 ? HUGE_VAL : criterion(least))) {
      least = i;
    }
  }
  return least;
}

}  // namespace

Outcome Sweep::outcome(Index seed, Rule rule) const {
  const SeedRecord& record = records[seed];
  const auto mse = record.mse.head(lambdas.size());
  Index chosen =
      rule == Rule::best ? least_of(mse, mse) : record.chosen[static_cast<Index>(rule) - 1];
  if (chosen < 0) {
    return {};
  }
  const bool improves = !(mse(chosen) >= (1 - kLeastGain) * mse_at_zero(seed));
  if (Index zero = 0; rule == Rule::best && !improves && lambdas.minCoeff(&zero) == 0) {
    chosen = zero;
  }
  return {lambdas(chosen), mse(chosen), improves};
}

Sweeps::Sweeps(const Study& study)
    : study_(study), settings_(study.sweep.value_or(SweepSettings())) {
  for (const DataPoint& point : study.data) {
    const DataSource& source = point.source;
    if ((source.is_generated() || source.test) && study.protocol.test_fraction) {
      throw OptionError(OptionName{"test_fraction"},
                        " splits one file; these data have test rows of their own");
    }
    const LoadedData* loaded = nullptr;
    if (!source.is_generated()) {
      loaded = &files_.emplace_back(load(source, study.protocol.time_order));
      std::ranges::for_each(loaded->selection.notes,
                            [&](const std::string& one) { add_note(one); });
      if (source.test) {
        append_fresh_rows(files_.back());
      }
    }
    for (const ModelGrid& model : study.models) {
      for (Index candidate = 0; candidate < model.grid.size(); ++candidate) {
        add_sweep({{point, model}, candidate, loaded, settings_.lambdas});
      }
    }
  }
}

void Sweeps::add_note(const std::string& note) {
  if (std::ranges::count(notes_, note) == 0) {
    notes_.push_back(note);
  }
}

void Sweeps::add_sweep(Sweep sweep) {
  const Problem first = problem_of(sweep, seeds().first);
  check_options(first.options);
  if (!first.kept_together.empty()) {
    add_note(first.kept_together + "; --independent-rows lets every row fall where it may");
  }
  if (sweep.point.source.test && first.options.centers.all_rows) {
    add_note("with given test rows and all rows as centres, a seed has nothing to move");
  }
  if (sweep.lambdas.size() == 0) {
    sweep.lambdas = default_lambdas(lambdas_that_matter(first.options, first.trial));
  }
  // Each error is held as a number, and as about 60 characters of a table.
  require_memory(seeds().count * (std::ssize(sweeps_) + 1), sweep.lambdas.size() + 50, 10,
                 "use fewer seeds or lambdas");
  sweep.records.resize(seeds().count);
  sweeps_.push_back(std::move(sweep));
}

Sweeps::Problem Sweeps::problem_of(const Sweep& sweep, std::uint32_t seed) const {
  LoadedData generated;
  if (sweep.loaded == nullptr) {
    DataSource source = sweep.point.source;
    source.seed = seed;
    source.fresh_rows = source.fresh_rows.value_or(kDefaultFreshRows);
    source.exact_fresh_rows = true;
    append_fresh_rows(generated = load(source, false));
  }
  const LoadedData& loaded = sweep.loaded == nullptr ? generated : *sweep.loaded;
  FitOptions options = sweep.model.grid.only(sweep.candidate).options;
  options.task = loaded.task;

  ProtocolChoice choice = study_.protocol;
  choice.rest.seed = seed;
  choice.test_on_fresh = loaded.fresh.x.rows() > 0;
  choice.time_order = choice.time_order && !choice.test_on_fresh;
  choice.splits = choice.test_on_fresh ? std::nullopt : std::optional<Index>(1);
  const RunPlan plan(loaded.data, loaded.selection.schema, options,
                     make_protocol(choice, loaded.data, loaded.table_rows));
  Trial trial(loaded.data, loaded.selection.schema, plan.splits().front(), {.seed = seed});
  options = with_study_defaults(options, trial.train.x);
  return {std::move(trial), std::move(options), plan.kept_together()};
}

Fingerprint Sweeps::fingerprint() const {
  Checksum data;
  for (const LoadedData& file : files_) {
    data.add(file.data.x).add(file.data.y).add(file.data.weights).add(file.data.groups);
  }
  for (const Sweep& sweep : sweeps_) {
    data.add(sweep.lambdas);
  }
  return {Checksum().add(study_.canonical).text(), data.text()};
}

bool Sweeps::is_done(Index job) const {
  return sweeps_[job / seeds().count].records[job % seeds().count].mse.size() > 0;
}

std::string Sweeps::run_job(Index job) {
  Sweep& sweep = sweeps_[job / seeds().count];
  const Problem problem = problem_of(sweep, seeds()[job % seeds().count]);
  const Index count = sweep.lambdas.size();
  Index zero = 0;
  const bool has_zero = sweep.lambdas.minCoeff(&zero) == 0;
  Vector lambdas = Vector::Zero(has_zero ? count : count + 1);
  lambdas.head(count) = sweep.lambdas;
  const auto [scores, mse] = lambda_curve(problem.options, problem.trial, lambdas);

  SeedRecord record{job, Vector(count + 1)};
  record.mse << mse.head(count), mse(has_zero ? zero : count);
  for (const Vector* criterion : {&scores.loo_mse, &scores.gcv, &scores.deviance}) {
    record.chosen.push_back(least_of(criterion->head(count), mse));
  }
  return to_line(sweep.records[job % seeds().count] = std::move(record));
}

Index Sweeps::keep(std::string_view line) {
  SeedRecord record = seed_from_line(line);
  const bool known = record.job >= 0 && record.job < job_count();
  const Index count = known ? sweeps_[record.job / seeds().count].lambdas.size() : 0;
  if (!known || record.mse.size() != count + 1 || record.chosen.size() != kRules.size() - 1 ||
      std::ranges::max(record.chosen) >= count) {
    throw DataError("it has a run that is not of this study");
  }
  const Index job = record.job;
  sweeps_[job / seeds().count].records[job % seeds().count] = std::move(record);
  return 1;
}

}  // namespace rbfn::study
