#include "rbfn/selection/solver_choice.hpp"

#include <algorithm>

#include "rbfn/core/error.hpp"
#include "rbfn/network/term_sum.hpp"
#include "rbfn/selection/search_space.hpp"
#include "rbfn/selection/thresholds.hpp"

namespace rbfn::internal {

bool may_iterate(const Request& request, Index features) {
  const bool is_open = request.centers == Request::Centers::automatic &&
                       request.task == Task::regression &&
                       !(request.kernel && is_too_smooth_to_iterate(*request.kernel));
  return features <= kSpaceDimensions && request.penalty == Penalty::kernel &&
         has_fast_sums(request.kernel.value_or(Kernel::gaussian)) && !request.perceptron &&
         request.solver != SolverChoice::dense &&
         (is_open || request.centers == Request::Centers::all_rows);
}

bool is_large_and_spatial(const TrainingSet& set, const Request& request) {
  return may_iterate(request, set.features()) && set.complete() &&
         set.solver_rows() > (request.lambda ? kFewRowsGivenLambda : kFewRows);
}

bool needs_few_centers(const TrainingSet& set, const Recipe& recipe) {
  const bool is_exact = is_too_smooth_to_iterate(recipe.main().kernel) &&
                        recipe.lambda < kMostExactLambda * set.distinct().typical_weight;
  const Rows rows = set.draw(is_exact ? kSmoothSampleRows : kRoughSampleRows, 1);
  // Each row of the sample stands for many, and so has less noise.
  const double share = static_cast<double>(rows.size()) / static_cast<double>(set.solver_rows());
  const double least = is_positive_definite(recipe.main().kernel)
                           ? kLeastLikelihoodLambda * set.distinct().typical_weight
                           : 0;
  Recipe dense = recipe;
  dense.solver = SolverKind::dense;
  try {
    const Solution solution =
        make_solver(dense, rows)->solve(std::max(share * recipe.lambda, least), {true, true});
    return solution.errors.leverage < kFewFreedomShare * static_cast<double>(rows.size());
  } catch (const NumericalError&) {
    // A sample is singular to rounding where the kernel has fewer directions than it has rows.
    return true;
  }
}

void flatten_small_region(Recipe& recipe, const TrainingSet& set,
                          std::span<const InputColumn> inputs) {
  const ColumnMoments& moments = set.feature_moments();
  for (const InputColumn& input : inputs) {
    const Vector extents = (moments.most() - moments.least())(input.features);
    if (input.is_regional && extents(2) < kMostFlatBulge * extents.maxCoeff()) {
      recipe.main().map.epsilon(coordinates_of(input, recipe.main().map).back()) = 0;
    }
  }
}

bool choose_iteration(Plan& plan, const Request& request) {
  const TrainingSet& set = *plan.set;
  Recipe recipe = plan.recipe;
  const bool is_asked = request.solver == SolverChoice::iterative;
  if (!is_spatial(recipe.main().map) || !(is_asked || is_large_and_spatial(set, request))) {
    return false;
  }
  recipe.solver = SolverKind::iterative;
  recipe.tolerance = request.tolerance;
  const bool must_take_all = request.centers == Request::Centers::all_rows;
  if (!is_asked && is_too_smooth_to_iterate(recipe.main().kernel) &&
      !(must_take_all && set.solver_rows() > kMostDenseFallbackRows)) {
    return false;
  }
  if (!must_take_all && !request.lambda) {
    if (!plan.has_lambda) {
      const PathSolver::Path path = make_solver(recipe, set, true)->natural_path();
      recipe.lambda = path.lambdas(best_by_loo(path.errors));
    }
    if (needs_few_centers(set, recipe)) {
      return false;
    }
  }
  if (plan.has_lambda && !request.lambda) {
    recipe.lambda = std::max(recipe.lambda, kLeastIterativeLambda * set.distinct().typical_weight);
  }
  plan.recipe = std::move(recipe);
  if (!is_asked) {
    plan.decide(
        must_take_all ? "the iterative solver" : "every row as a centre, by the iterative solver",
        "there are many rows, and up to three inputs");
  }
  return true;
}

}  // namespace rbfn::internal
