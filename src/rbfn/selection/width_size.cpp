#include "rbfn/selection/width_size.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numbers>

#include "rbfn/centers/width_rules.hpp"
#include "rbfn/core/error.hpp"
#include "rbfn/core/names.hpp"
#include "rbfn/data/quantile.hpp"
#include "rbfn/selection/thresholds.hpp"

namespace rbfn::internal {
namespace {

double sigma_by(WidthRule rule, const Recipe& recipe, const Rows& rows) {
  const Matrix centers = recipe.main().map.apply(
      recipe.solver == SolverKind::reduced ? recipe.main().centers : rows.x);
  return rule == WidthRule::max_distance ? max_distance_sigma(centers)
                                         : nearest_neighbor_sigma(centers);
}

}  // namespace

void apply_width_rule(Plan& plan, WidthRule rule) {
  const double sigma = sigma_by(rule, plan.recipe, plan.set->distinct().rows);
  if (sigma == 0) {
    throw DataError(
        OptionName{"width_rule"},
        fmt::format(" = {} gives a width of 0, since the centres are one point; give a width",
                    name_of(rule)));
  }
  plan.recipe.main().map.epsilon *= epsilon_of_sigma(sigma);
}

bool cut_dominant_weights(Rows& rows) {
  Vector& weights = rows.weights;
  // Kish's effective number of rows.
  if (weights.size() == 0 ||
      weights.sum() * weights.sum() / weights.squaredNorm() >=
          std::min(kLeastEffectiveRows, kLeastEffectiveShare * static_cast<double>(rows.size()))) {
    return false;
  }
  weights = weights.cwiseMin(quantile(weights, kWeightCutQuantile));
  return true;
}

void resize_widths(Plan& plan, const Request& request) {
  Recipe& recipe = plan.recipe;
  if (recipe.main().centers.rows() > kMostResizedCenters) {
    return;
  }
  Rows rows = plan.set->draw((recipe.solver == SolverKind::reduced ? 4 : 1) * kMostResizedCenters,
                             request.seed);
  cut_dominant_weights(rows);
  if (const double sigma = sigma_by(WidthRule::nearest_neighbor, recipe, rows); sigma > 0) {
    recipe.main().map.epsilon *= epsilon_of_sigma(2 * sigma);
  }
  double least = try_recipe(recipe, rows, request.lambda).error;
  const auto improves = [&](double factor) {
    Recipe tried = recipe;
    tried.main().map.epsilon *= factor;
    const double error = try_recipe(tried, rows, request.lambda).error;
    if (!(error < kResizeGain * least)) {
      return false;
    }
    least = error;
    recipe = std::move(tried);
    return true;
  };
  for (const double factor : {0.5, 2.0}) {
    int steps = 0;
    while (steps < kMostResizeSteps && improves(factor)) {
      ++steps;
    }
    if (steps > 0) {
      break;
    }
  }
  if (!improves(std::numbers::sqrt2)) {
    improves(1 / std::numbers::sqrt2);
  }
  plan.decide("the common size of the widths", "least leave-one-out error");
}

}  // namespace rbfn::internal
