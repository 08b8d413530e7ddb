#include "rbfn/selection/select.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <memory>

#include "rbfn/core/error.hpp"
#include "rbfn/selection/center_choice.hpp"
#include "rbfn/selection/feasibility.hpp"
#include "rbfn/selection/thresholds.hpp"
#include "rbfn/selection/width_search.hpp"
#include "rbfn/selection/width_size.hpp"

namespace rbfn::internal {
namespace {

Scale choose_scale(Plan& plan, const Request& request) {
  if (request.scale || request.width != Request::Width::none) {
    return request.scale.value_or(Scale::standard);
  }
  const Eigen::ArrayXd variances = plan.set->feature_moments().variance();
  if (!(variances > 0 && variances * kMostVarianceRatio < variances.maxCoeff()).any()) {
    return Scale::none;
  }
  plan.decide("standardised inputs", "their spreads are too unlike to share a unit");
  return Scale::standard;
}

Vector given_epsilon(const Request& request, Index inputs) {
  const Index count = request.epsilon.size();
  if (count != 1 && count != inputs) {
    throw DataError(OptionName{request.width_option},
                    fmt::format(" has {} values for {} inputs; give one, or one for each input",
                                count, inputs));
  }
  return request.epsilon.replicate(inputs / count, 1);
}

/// One term on all features, with what the request gives.
Recipe plain_recipe(const TrainingSet& set, const Request& request, Scale scale) {
  const Index count = set.features();
  const Scaling scaling = set.feature_moments().scaling();
  const Kernel kernel = request.kernel.value_or(Kernel::gaussian);
  const InputMap map{
      indices_below(count), scaling.mean,
      scale == Scale::standard ? scaling.sd : Vector::Ones(count),
      request.width == Request::Width::given ? given_epsilon(request, count) : Vector::Ones(count),
      Vector::Zero(count)};
  return {.terms = {{kernel, map}},
          .tail = {request.degree.value_or(std::max(0, least_degree(kernel))), map.features,
                   scaling.mean, scaling.sd}};
}

void search_widths(Plan& plan, const Request& request) {
  std::vector kernels{Kernel::gaussian, Kernel::matern52, Kernel::matern32, Kernel::exponential};
  if (request.kernel) {
    kernels = {is_positive_definite(*request.kernel) ? *request.kernel : Kernel::matern32};
  }
  const bool same_lambda =
      takes_all_rows(*plan.set, request) && request.kernel != Kernel::multiquadric;
  const WidthSearch search{.kernels = kernels,
                           .map = plan.recipe.main().map,
                           .lambda = same_lambda ? request.lambda : std::nullopt,
                           .width_per_input = plan.scale == Scale::standard,
                           .warps = !request.scale,
                           .has_mean = plan.recipe.tail.degree >= 0,
                           .seed = request.seed};
  const ChosenWidths chosen =
      (plan.set->classifies() ? choose_class_widths : choose_widths)(*plan.set, search);
  plan.recipe.main() = {request.kernel.value_or(chosen.best.kernel), chosen.best.map};
  plan.recipe.lambda = chosen.best.lambda;
  plan.has_lambda = chosen.has_lambda && is_positive_definite(plan.recipe.main().kernel);
  plan.status = chosen.converged ? Status::converged : Status::iteration_limit;
  plan.decide("the kernel and the widths", "greatest evidence");
}

void take_best_on_path(Plan& plan) {
  plan.chosen_on_path = best_by_loo(plan.path.errors);
  plan.recipe.lambda = plan.path.lambdas(*plan.chosen_on_path);
}

void choose_lambda(Plan& plan, const Request& request) {
  if (plan.has_lambda && !request.path) {
    return;
  }
  std::vector<double> grid(request.lambda_grid.begin(), request.lambda_grid.end());
  if (plan.recipe.solver == SolverKind::dense && plan.set->distinct().conflict &&
      std::erase(grid, 0.0) > 0) {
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

Plan select_shape(const RowSource& source, const Request& request) {
  Plan plan{.set = std::make_unique<TrainingSet>(source, request)};
  plan.scale = choose_scale(plan, request);
  plan.recipe = plain_recipe(*plan.set, request, plan.scale);
  require_feasible(*plan.set, request, plan.recipe);

  const bool searches_width = request.width == Request::Width::automatic;
  if (searches_width) {
    search_widths(plan, request);
  }
  choose_centers(plan, request);
  const bool has_few_centers = request.center_count || request.centers == Request::Centers::given;
  if (request.width == Request::Width::rule) {
    apply_width_rule(plan, request.width_rule);
  } else if (searches_width && plan.center_method != CenterMethod::forward &&
             (has_few_centers || !is_positive_definite(plan.recipe.main().kernel))) {
    resize_widths(plan, request);
  }
  plan.has_lambda = request.lambda || (plan.has_lambda && request.lambda_grid.size() == 0);
  plan.recipe.lambda = request.lambda.value_or(plan.recipe.lambda);
  return plan;
}

std::vector<Plan> select(const RowSource& source, const Request& request) {
  std::vector<Plan> plans;
  choose_lambda(plans.emplace_back(select_shape(source, request)), request);
  return plans;
}

bool revise(Plan& plan, const Request& request) {
  constexpr const char* kCause = "rounding would have ruined the solution";
  Recipe& recipe = plan.recipe;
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
