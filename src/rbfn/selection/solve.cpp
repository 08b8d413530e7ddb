#include "rbfn/selection/solve.hpp"

#include <algorithm>

#include "rbfn/core/error.hpp"
#include "rbfn/selection/calibration.hpp"
#include "rbfn/selection/deviation.hpp"
#include "rbfn/selection/link_calibration.hpp"
#include "rbfn/selection/select.hpp"
#include "rbfn/selection/thresholds.hpp"

namespace rbfn::internal {
namespace {

Extras extras_for(const Plan& plan, const Request& request, bool has_plain_links) {
  const bool keeps_factor = request.keep_deviation && plan.recipe.solver == SolverKind::reduced &&
                            request.gives_lambda() && request.width != Request::Width::automatic;
  Extras extras;
  if (plan.set->classifies() || !has_plain_links || request.loo ||
      (request.keep_deviation && !keeps_factor)) {
    extras = plan.set->keeping_held_rows();
  } else {
    // A path has the errors already.
    extras.training_error = !plan.chosen_on_path;
  }
  extras.leverage_factor = keeps_factor;
  return extras;
}

Solved solve_once(Plan& plan, const Request& request) {
  const TrainingSet& set = *plan.set;
  if (!plan.solver) {
    plan.solver = make_solver(plan.recipe, set, plan.recipe.lambda > 0);
  }
  Solved solved{.links = request.is_automatic() && !set.classifies() ? links_with_bounds(set)
                                                                     : set.preparation().links};
  const bool has_plain_links = std::ranges::all_of(solved.links, &Link::is_identity);
  const Extras extras = extras_for(plan, request, has_plain_links);
  Solution& solution = solved.solution = plan.solver->solve(plan.recipe.lambda, extras);
  solved.has_loo = extras.loo || plan.chosen_on_path;
  // The iterative solver's path is that of a few blocks.
  if (plan.chosen_on_path && plan.recipe.solver != SolverKind::iterative) {
    solution.errors = plan.path.errors[*plan.chosen_on_path];
  }
  solved.expansion = with_weights(plan.recipe, solution.weights, set.held(), set.offset());
  if (set.classifies()) {
    solved.classes =
        calibrate(class_sample(set, set.held(), solution.left_out), request.is_automatic());
    return solved;
  }
  // With a given lambda the fit may interpolate, which a factor would spoil.
  if (!has_plain_links && !request.gives_lambda()) {
    calibrate_links(plan, solution.left_out, solved.links);
  }
  solved.expansion.deviation =
      choose_deviation(plan, request, solved.expansion, solution, solved.has_loo);
  return solved;
}

}  // namespace

Solved solve(Plan& plan, const Request& request) {
  while (true) {
    try {
      Solved solved = solve_once(plan, request);
      plan.solver.reset();
      return solved;
    } catch (const NumericalError&) {
      if (!revise(plan, request)) {
        throw;
      }
    }
  }
}

std::vector<std::optional<Solved>> solve_each_lambda(Plan& plan, const Request& request) {
  const TrainingSet& set = *plan.set;
  const Vector& lambdas = request.lambda_grid;
  const bool dense = plan.recipe.has_all_rows();
  const bool shares_decomposition = !dense || lambdas.size() > kFewLambdas;
  const bool needs_weights_only =
      shares_decomposition && !set.classifies() && !request.keep_deviation;
  plan.solver = make_solver(plan.recipe, set, true);
  std::vector<std::optional<Matrix>> weights;
  if (needs_weights_only) {
    weights = plan.solver->solve_each(lambdas);
  } else if (dense && shares_decomposition) {
    static_cast<void>(plan.solver->errors_each(lambdas));  // The solver keeps its decomposition.
  }
  std::vector<std::optional<Solved>> each(lambdas.size());
  for (Index i = 0; i < lambdas.size(); ++i) {
    plan.recipe.lambda = lambdas(i);
    if (dense && lambdas(i) == 0 && set.distinct().conflict) {
      continue;
    }
    try {
      if (!needs_weights_only) {
        each[i] = solve_once(plan, request);
      } else if (const auto& found = weights[i]) {
        each[i] = Solved{with_weights(plan.recipe, *found, set.held(), set.offset()),
                         set.preparation().links};
      }
    } catch (const NumericalError&) {
      each[i].reset();
    }
  }
  return each;
}

}  // namespace rbfn::internal
