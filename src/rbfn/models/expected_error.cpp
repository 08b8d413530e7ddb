#include "rbfn/models/expected_error.hpp"

#include <algorithm>
#include <memory>
#include <set>

#include "rbfn/core/error.hpp"
#include "rbfn/core/memory.hpp"
#include "rbfn/core/parallel.hpp"
#include "rbfn/data/splits.hpp"
#include "rbfn/models/describe.hpp"
#include "rbfn/selection/deviation.hpp"
#include "rbfn/selection/neighborhoods.hpp"
#include "rbfn/selection/select.hpp"
#include "rbfn/selection/thresholds.hpp"

namespace rbfn::internal {
namespace {

/// Fits to parts of a plan's sample, whose features serve as their inputs.
class FoldFitter {
 public:
  FoldFitter(const Survey& survey, Request request, const Plan& plan, bool nested)
      : plan_(plan),
        nested_(nested),
        request_(std::move(request)),
        columns_{{plan.set->features()}, survey.columns.inputs},
        rows_(plan.set->sample().x, plan.set->sample_targets(), plan.set->sample_weights()) {
    const Preparation& how = plan.set->preparation();
    for (const Index target : how.targets) {
      columns_.target_names.push_back(survey.columns.target_names[target]);
      columns_.links.push_back(survey.columns.links[target]);
    }
    if (request_.centers == Request::Centers::given) {
      request_.center_points = how.encoding.apply(request_.center_points);
    }
    columns_.missing_noise = how.missing_noise;
    request_.path = false;
    // They lost on all the rows, and would take most of each fold's time.
    request_.learns_terms = false;
    if (nested && plan.set->features() > kFewFeatures) {
      request_.kernel = plan.recipe.main().kernel;
    }
    request_.loo = request_.is_automatic();
  }

  [[nodiscard]] const Rows& rows() const { return rows_; }

  [[nodiscard]] Model fit(const Rows& train) const {
    std::vector<Plan> plans;
    if (nested_) {
      plans = select({train, columns_,
                      std::make_shared<TrainingSet>(
                          train, request_, Preparation{.missing_noise = columns_.missing_noise})},
                     request_);
    } else {
      const Preparation& how = plan_.set->preparation();
      Preparation same{
          {}, indices_below(train.y.cols()), how.links, {}, how.class_factors, how.missing_noise};
      // A class may lie wholly in the test part.
      std::erase_if(same.class_factors,
                    [&](const auto& one) { return !(train.y.array() == one.first).any(); });
      plans.push_back({.set = std::make_shared<TrainingSet>(train, request_, std::move(same)),
                       .recipe = plan_.recipe,
                       .neighborhoods = plan_.neighborhoods,
                       .tuned_parameters = plan_.tuned_parameters,
                       .optimism = plan_.optimism,
                       .has_lambda = true});
    }
    std::vector<Solved> solved;
    std::ranges::transform(plans, std::back_inserter(solved),
                           [&](Plan& plan) { return solve(plan, request_); });
    return assemble(plans, solved);
  }

 private:
  const Plan& plan_;
  bool nested_;
  Request request_;
  Columns columns_;
  Rows rows_;
};

/// For each row that was tested: each target's squared error, or whether its class was right; and
/// the squared errors over their predicted variances. NaN for the other rows.
struct Tested {
  Matrix losses;
  Matrix standardized;
};

void test_fold(const Model& model, const Rows& all, const std::vector<Index>& rows,
               bool with_deviation, Tested& tested) {
  const Rows test = all.select(rows);
  const Matrix predicted = model.predict(test.x);
  Matrix losses = (predicted.array() == test.y.array()).cast<double>();
  if (!model.classes()) {
    losses = differences(model.network().parameters().links, predicted, test.y).cwiseAbs2();
  }
  if (with_deviation && model.has_deviation()) {
    tested.standardized(rows, Eigen::indexing::all) =
        losses.cwiseQuotient(model.deviation(test.x).cwiseAbs2());
  }
  tested.losses(rows, Eigen::indexing::all) = losses;
}

std::vector<Index> finite_rows(const Matrix& values) {
  std::vector<Index> rows = indices_below(values.rows());
  std::erase_if(rows, [&](Index row) { return !values.row(row).allFinite(); });
  return rows;
}

void widen_deviations(const Matrix& standardized, Solved& solved) {
  const std::vector<Index> rows = finite_rows(standardized);
  for (Index target = 0, first = 0;
       !rows.empty() && solved.expansion.deviation && target < standardized.cols(); ++target) {
    const Index outputs = solved.links[target].outputs();
    solved.expansion.deviation->variance.segment(std::exchange(first, first + outputs), outputs) *=
        std::max(1.0, coverage_factor(standardized(rows, target)));
  }
}

ExpectedError error_in_gaps(const GapTrial& trial, const Plan& plan, bool widens, Solved& solved) {
  const TrainingSet& set = *plan.set;
  const LeftOut left_out = trial.left_out(plan.recipe);
  if (!left_out.residuals.allFinite()) {
    return {};
  }
  if (auto& deviation = solved.expansion.deviation; widens && deviation) {
    for (Index k = 0; k < set.outputs(); ++k) {
      // With fewer centres the variance is the noise's, and not the kernel's.
      const double unit =
          plan.recipe.has_all_rows() ? 1 : plan.recipe.lambda / set.distinct().typical_weight;
      deviation->variance(k) = std::max(
          deviation->variance(k),
          unit * coverage_factor(
                     left_out.residuals.col(k).cwiseAbs2().cwiseQuotient(left_out.spreads)));
    }
  }
  const Rows rows = set.distinct().rows.select(trial.tested());
  const Matrix outputs = rows.y.rowwise() + set.offset();
  const Matrix misses =
      differences(solved.links, apply_links(solved.links, outputs - left_out.residuals),
                  apply_links(set.preparation().links, outputs));
  return {
      ErrorEstimate::neighborhoods,
      misses.cwiseAbs2().transpose().lazyProduct(rows.each_weight()) / rows.each_weight().sum()};
}

}  // namespace

ExpectedError expected_error(const Survey& survey, const Request& request, const Plan& plan,
                             Solved& solved) {
  if (!request.loo) {
    return {};
  }
  const TrainingSet& set = *plan.set;
  const MergedRows& distinct = set.distinct();
  const bool has_looked = request.is_automatic() && !set.classifies();
  if (plan.gaps || plan.recipe.solver == SolverKind::iterative) {
    const auto gaps =
        has_looked || set.classifies() ? plan.gaps : GapTrial::find(set, survey.columns.inputs);
    return gaps ? error_in_gaps(*gaps, plan, has_looked, solved) : ExpectedError();
  }
  const std::vector<Index> neighborhoods =
      has_looked ? plan.neighborhoods : find_neighborhoods(distinct.rows.x, survey.columns.inputs);
  RowStructure structure{.rows = set.sample().size(), .groups = distinct.merged_into};
  for (Index& group : structure.groups) {
    group = neighborhoods.empty() ? group : neighborhoods[group];
  }
  const Index units = neighborhoods.empty()
                          ? distinct.rows.size()
                          : std::ssize(std::set(neighborhoods.begin(), neighborhoods.end()));
  const bool is_small = plan.tuned_parameters > 0 && !set.classifies() && set.complete() &&
                        distinct.rows.size() <= kMostNestedRows && units >= kFolds;
  const bool nested = is_small && units <= kNestedRowsPerParameter * plan.tuned_parameters;
  const bool trusts_loo = !nested && neighborhoods.empty();
  // A hard row raises its neighbours' left-out errors, from which a fine model of the noise then
  // seems to foresee its own. Only rows outside the fit show what that model is worth.
  const auto& deviation = solved.expansion.deviation;
  if (trusts_loo && !(is_small && deviation && deviation->log_scale)) {
    return {};
  }

  const FoldFitter fitter(survey, request, plan, nested);
  const Rows& rows = fitter.rows();
  const Index count = nested && set.features() > kFewFeatures ? kWideNestedFolds : kFolds;
  std::vector<Split> folds = make_splits(structure, {.folds = count}, request.seed);
  folds.resize(std::min(count, block_count(count * kEnoughTestedRows, 2 * rows.size())));
  const Matrix untested = Matrix::Constant(rows.size(), rows.y.cols(), NAN);
  Tested tested{untested, untested};
  report("estimating the error", 0);
  parallel_jobs(std::ssize(folds), [&](Index fold) {
    try {
      test_fold(fitter.fit(rows.select(folds[fold].train())), rows, folds[fold].test,
                request.is_automatic(), tested);
    } catch (const Error&) {
      return;  // A part of the rows may not allow what all of them do, and the other folds still
               // tell.
    }
  });
  report("estimating the error", 1);

  widen_deviations(tested.standardized, solved);
  const std::vector<Index> done = finite_rows(tested.losses);
  if (trusts_loo || done.empty()) {
    return {};
  }
  const Vector weights = rows.weights(done);
  return {
      neighborhoods.empty() ? ErrorEstimate::nested : ErrorEstimate::neighborhoods,
      tested.losses(done, Eigen::indexing::all).transpose().lazyProduct(weights) / weights.sum()};
}

}  // namespace rbfn::internal
