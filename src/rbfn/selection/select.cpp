#include "rbfn/selection/select.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "rbfn/core/error.hpp"
#include "rbfn/selection/center_choice.hpp"
#include "rbfn/selection/feasibility.hpp"
#include "rbfn/selection/model_search.hpp"
#include "rbfn/selection/neighborhoods.hpp"
#include "rbfn/selection/search_space.hpp"
#include "rbfn/selection/solver_choice.hpp"
#include "rbfn/selection/thresholds.hpp"
#include "rbfn/selection/width_size.hpp"

namespace rbfn::internal {
namespace {

/// The request's width for each coordinate of the map.
Vector given_epsilon(const Request& request, const Encoding& encoding, const InputMap& map) {
  const Index count = request.epsilon.size();
  if (count != 1 && count != encoding.inputs) {
    throw DataError(OptionName{request.width_option},
                    fmt::format(" has {} values for {} inputs; give one, or one for each input",
                                count, encoding.inputs));
  }
  return Vector::NullaryExpr(map.size(), [&](Index k) {
    return request.epsilon(count == 1 ? 0 : encoding.input_of(map.features[k]));
  });
}

/// One term for all the targets, with what the request gives.
Plan plain_plan(const Survey& survey, const Request& request) {
  const ColumnMoments& moments = survey.set->feature_moments();
  const std::vector<InputColumn>& inputs = survey.columns.inputs;
  Plan plan{.scale = request.scale.value_or(Scale::standard)};
  if (!request.scale && request.width == Request::Width::none) {
    if (could_share_unit(input_spreads(inputs, moments.variance()))) {
      plan.scale = Scale::none;
    } else {
      plan.decide("standardised inputs", "their spreads are too unlike to share a unit");
    }
  }
  const Kernel kernel = request.kernel.value_or(Kernel::gaussian);
  plan.recipe =
      plain_recipe(inputs, moments, kernel,
                   request.degree.value_or(std::max(0, least_degree(kernel))), plan.scale);
  if (InputMap& map = plan.recipe.main().map; request.width == Request::Width::given) {
    map.epsilon = given_epsilon(request, survey.columns.encoding, map);
  }
  return plan;
}

/// Once the centres are placed.
void settle_width_size(Plan& plan, const Request& request) {
  const bool has_few_centers = request.center_count || request.centers == Request::Centers::given;
  if (request.width == Request::Width::rule) {
    apply_width_rule(plan, request.width_rule);
  } else if (request.width == Request::Width::automatic &&
             plan.center_method != CenterMethod::forward &&
             (has_few_centers || !has_likelihood(plan.recipe.main().kernel))) {
    resize_widths(plan, request);
  }
}

void take_best_on_path(Plan& plan) {
  plan.chosen_on_path = best_by_loo(plan.path.errors);
  plan.recipe.lambda = plan.path.lambdas(*plan.chosen_on_path);
}

void choose_lambda(Plan& plan, const Request& request) {
  if (!plan.has_lambda && request.lambda_grid.size() == 0 && plan.set->held().weights.size() > 0) {
    if (Rows rows = plan.set->draw(kTrialRows, request.seed); cut_dominant_weights(rows)) {
      plan.recipe.lambda = try_recipe(plan.recipe, rows, std::nullopt).lambda;
      plan.has_lambda = true;
      plan.decide(fmt::format("lambda {:.3g}", plan.recipe.lambda),
                  "least leave-one-out error, with the few heaviest rows counted as others");
    }
  }
  if (plan.has_lambda && !request.path) {
    return;
  }
  std::vector<double> grid(request.lambda_grid.begin(), request.lambda_grid.end());
  if (plan.recipe.has_all_rows() && plan.set->distinct().conflict && std::erase(grid, 0.0) > 0) {
    if (grid.empty()) {
      require_single_targets(*plan.set);
    }
    plan.decide("no lambda of 0", "rows with the same inputs have different targets");
  }
  plan.solver = make_solver(plan.recipe, *plan.set, true);
  const Vector lambdas = Vector::Map(grid.data(), std::ssize(grid));
  plan.path = grid.empty() ? plan.solver->natural_path()
                           : PathSolver::Path{lambdas, plan.solver->errors_each(lambdas)};
  if (!plan.has_lambda) {
    take_best_on_path(plan);
    plan.decide(fmt::format("lambda {:.3g}", plan.recipe.lambda),
                fmt::format("least leave-one-out error of {} values", plan.path.lambdas.size()));
  }
}

}  // namespace

std::vector<Plan> select_shapes(const Survey& survey, const Request& request) {
  std::vector<Plan> plans;
  require_feasible(*survey.set, request, plans.emplace_back(plain_plan(survey, request)).recipe);
  if (request.width == Request::Width::automatic) {
    plans = search_models(survey, request);
  } else {
    plans.front().set =
        survey.prepare(request, survey.preparation(survey.set->preparation().targets, {}));
  }
  for (Plan& plan : plans) {
    if (!choose_iteration(plan, request)) {
      choose_centers(plan, request);
    } else if (request.solver == SolverChoice::automatic) {
      flatten_small_region(plan.recipe, *plan.set, survey.columns.inputs);
    }
    settle_width_size(plan, request);
    plan.has_lambda = request.lambda || (plan.has_lambda && request.lambda_grid.size() == 0);
    plan.recipe.lambda = request.lambda.value_or(plan.recipe.lambda);
  }
  return plans;
}

std::vector<Plan> select(const Survey& survey, const Request& request) {
  std::vector<Plan> plans = select_shapes(survey, request);
  for (Plan& plan : plans) {
    choose_lambda(plan, request);
  }
  return plans;
}

bool revise(Plan& plan, const Request& request) {
  constexpr const char* kCause = "rounding would have ruined the solution";
  Recipe& recipe = plan.recipe;
  if (recipe.solver == SolverKind::iterative && request.lambda &&
      request.solver == SolverChoice::automatic &&
      plan.set->solver_rows() <= kMostDenseFallbackRows) {
    recipe.solver = SolverKind::dense;
    plan.solver.reset();
    plan.decide("the dense solver", "the iterative one did not reach its tolerance");
    return true;
  }
  if (plan.chosen_on_path) {
    plan.path.errors[*plan.chosen_on_path].loo.setConstant(std::numeric_limits<double>::infinity());
    const double ruined = recipe.lambda;
    if (take_best_on_path(plan); recipe.lambda != ruined) {
      plan.decide(fmt::format("lambda {:.3g} in place of {:.3g}", recipe.lambda, ruined), kCause);
      return true;
    }
  }
  if (request.width != Request::Width::automatic || ++plan.retries > kMostRetries) {
    return false;
  }
  if (plan.has_lambda && !request.lambda) {
    recipe.lambda *= kRetryLambdaFactor;
    plan.decide(fmt::format("lambda raised to {:.3g}", recipe.lambda), kCause);
  } else {
    recipe.main().map.epsilon *= kRetryEpsilonFactor;
    plan.decide("narrower widths", kCause);
    plan.solver.reset();
    choose_lambda(plan, request);
  }
  return true;
}

}  // namespace rbfn::internal
