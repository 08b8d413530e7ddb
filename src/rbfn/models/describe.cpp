#include "rbfn/models/describe.hpp"

#include <algorithm>
#include <cmath>

#include "rbfn/data/metrics.hpp"
#include "rbfn/selection/calibration.hpp"

namespace rbfn::internal {
namespace {

std::optional<double> if_finite(double value) {
  return std::isfinite(value) ? std::optional(value) : std::nullopt;
}

PathScores scores_of(const TrainingSet& set, const Vector& lambdas,
                     std::span<const ErrorSums> errors) {
  return path_scores(lambdas, errors, set.solver_rows(), set.feature_moments().total_weight(),
                     set.hidden_scatter().sum());
}

}  // namespace

Model assemble(std::span<const Plan> plans, std::span<const Solved> solved) {
  const TrainingSet& set = *plans.front().set;
  NetworkParameters network{set.preparation().encoding};
  for (std::size_t k = 0; k < plans.size(); ++k) {
    network.expansions.emplace_back(solved[k].expansion).first_output = output_count(network.links);
    std::ranges::copy(plans[k].set->preparation().links, std::back_inserter(network.links));
  }
  const Classes classes{set.labels(), {}, solved.front().inverse_temperature, solved.front().bias};
  return Model(Network(std::move(network)),
               set.classifies() ? std::optional(classes) : std::nullopt);
}

FitSummary describe_rows(const TrainingSet& set) {
  const Encoding& encoding = set.preparation().encoding;
  FitSummary summary{.rows = set.rows(),
                     .inputs = encoding.inputs,
                     .outputs = set.outputs(),
                     .errors = {.baseline = set.output_variance()},
                     .baseline_accuracy = set.baseline_accuracy()};
  for (const Index feature : set.feature_moments().constant_columns()) {
    summary.constant_columns.push_back(encoding.input_of(feature));
  }
  return summary;
}

FitSummary describe(const Request& request, std::span<const Plan> plans,
                    std::span<const Solved> solved) {
  const Plan& plan = plans.front();
  const TrainingSet& set = *plan.set;
  const Recipe& recipe = plan.recipe;
  const Solution& solution = solved.front().solution;

  FitSummary summary = describe_rows(set);
  summary.status =
      std::max(plan.status, solution.converged ? Status::converged : Status::iteration_limit);
  summary.decisions = plan.decisions;
  summary.repeated_rows =
      set.complete() ? std::optional(set.rows() - set.solver_rows()) : std::nullopt;
  summary.kernel = recipe.main().kernel;
  summary.centers = solved.front().expansion.terms.front().centers.rows();
  summary.center_method = plan.center_method;
  summary.centers_given = request.centers == Request::Centers::given;
  summary.penalty = recipe.penalty;
  summary.scale = plan.scale;
  summary.degree = recipe.tail.degree;
  summary.lambda = recipe.lambda;
  summary.epsilon = recipe.main().map.epsilon.cwiseQuotient(recipe.main().map.scale);
  summary.rank = solution.rank;
  summary.condition = solution.condition;
  summary.path = scores_of(set, plan.path.lambdas, plan.path.errors);

  const auto mean_of = [&](const Vector& sums) -> Vector {
    return (sums + set.hidden_scatter()) / set.feature_moments().total_weight();
  };
  const PathScores scores =
      scores_of(set, Vector::Constant(1, recipe.lambda), {&solution.errors, 1});
  summary.training_mse = scores.training_mse(0);
  summary.errors.training = mean_of(solution.errors.training);
  summary.r_squared = r_squared(summary.errors.training, summary.errors.baseline);
  if (solved.front().has_loo) {
    summary.degrees_of_freedom = if_finite(scores.degrees_of_freedom(0));
    summary.gcv = if_finite(scores.gcv(0));
    summary.loo_mse = if_finite(scores.loo_mse(0));
  }
  if (summary.loo_mse) {
    summary.errors.loo = mean_of(solution.errors.loo);
    if (set.classifies()) {
      summary.loo_accuracy =
          sample_accuracy(class_sample(set.held(), set.offset(), solution.left_out));
    }
  }
  return summary;
}

}  // namespace rbfn::internal
