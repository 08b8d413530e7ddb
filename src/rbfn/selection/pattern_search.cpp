#include "rbfn/selection/pattern_search.hpp"

#include "rbfn/selection/thresholds.hpp"

namespace rbfn::internal {

double polish(Recipe& recipe, bool varies_lambda, double margin, const RecipeError& error_of) {
  double least = error_of(recipe);
  const auto improves = [&](double epsilon_factor, double lambda_factor) {
    Recipe tried = recipe;
    tried.main().map.epsilon *= epsilon_factor;
    tried.lambda *= lambda_factor;
    const double error = error_of(tried);
    if (!(error < least - margin)) {
      return false;
    }
    least = error;
    recipe = std::move(tried);
    return true;
  };
  int steps = 0;
  for (int before = -1; steps > before && steps < kMostPolishSteps;) {
    before = steps;
    for (const auto& [epsilon, lambda] : {std::pair{1.0, kPolishLambdaFactor},
                                          {1.0, 1 / kPolishLambdaFactor},
                                          {1 / kPolishEpsilonFactor, 1.0},
                                          {kPolishEpsilonFactor, 1.0}}) {
      while ((varies_lambda || lambda == 1) && steps < kMostPolishSteps &&
             improves(epsilon, lambda)) {
        ++steps;
      }
    }
  }
  return least;
}

}  // namespace rbfn::internal
