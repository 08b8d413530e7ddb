#include "rbfn/selection/solve.hpp"

#include "rbfn/core/error.hpp"
#include "rbfn/selection/calibration.hpp"
#include "rbfn/selection/deviation.hpp"
#include "rbfn/selection/select.hpp"
#include "rbfn/selection/thresholds.hpp"

namespace rbfn::internal {
namespace {

Extras extras_for(const Plan& plan, const Request& request) {
  Extras extras = plan.set->classifies() ? plan.set->keeping_held_rows()
                                         : Extras{.training_error = true, .loo = request.loo};
  // A path has the errors already.
  if (plan.chosen_on_path && extras.kept_rows == 0) {
    extras.training_error = extras.loo = false;
  }
  extras.leverage_factor = request.keep_deviation && plan.recipe.solver == SolverKind::reduced;
  return extras;
}

Solved solve_once(Plan& plan, const Request& request) {
  const TrainingSet& set = *plan.set;
  if (!plan.solver) {
    plan.solver = make_solver(plan.recipe, set, plan.recipe.lambda > 0);
  }
  const Extras extras = extras_for(plan, request);
  Solved solved{.solution = plan.solver->solve(plan.recipe.lambda, extras),
                .has_loo = extras.loo || plan.chosen_on_path};
  if (plan.chosen_on_path) {
    solved.solution.errors = plan.path.errors[*plan.chosen_on_path];
  }
  solved.expansion = with_weights(plan.recipe, solved.solution.weights, set.held(), set.offset());
  if (set.classifies()) {
    solved.inverse_temperature = calibrate_inverse_temperature(
        class_sample(set.held(), set.offset(), solved.solution.left_out));
  } else {
    solved.expansion.deviation = deviation_of(plan, solved.solution, solved.has_loo);
  }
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
  const bool dense = plan.recipe.solver == SolverKind::dense;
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
        each[i] = Solved{with_weights(plan.recipe, *found, set.held(), set.offset())};
      }
    } catch (const NumericalError&) {
      each[i].reset();
    }
  }
  return each;
}

}  // namespace rbfn::internal
