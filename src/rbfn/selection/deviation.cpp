#include "rbfn/selection/deviation.hpp"

#include <cmath>

namespace rbfn::internal {

std::optional<DeviationParameters> deviation_of(const Plan& plan, Solution& solution,
                                                bool has_loo) {
  const TrainingSet& set = *plan.set;
  const Rows& rows = set.distinct().rows;
  const bool dense = plan.recipe.solver == SolverKind::dense;
  const auto count = static_cast<double>(set.solver_rows());
  const double left = count - static_cast<double>(dense ? plan.recipe.tail.terms() : solution.rank);
  const bool by_loo = has_loo && solution.errors.loo.allFinite();
  if (!is_positive_definite(plan.recipe.main().kernel) || (!by_loo && left <= 0) ||
      (!dense && solution.leverage_factor.size() == 0)) {
    return std::nullopt;
  }
  Vector squares = solution.errors.standardized;
  if (!by_loo) {
    squares =
        dense
            ? Vector(solution.weights.bottomRows(rows.size()).cwiseProduct(rows.y).colwise().sum())
            : solution.errors.training;
  }
  const double replicates = set.complete() ? static_cast<double>(set.distinct().replicates) : 0;
  if (replicates > 0) {
    squares += set.hidden_scatter() / (dense ? solution.lambda : 1);
  }
  const Vector variance = squares.cwiseMax(0) / ((by_loo ? count : left) + replicates);
  // A new row is as noisy as a typical one, so that weight becomes the unit.
  const double unit = set.distinct().typical_weight;
  if (dense) {
    const double lambda = solution.lambda / unit;
    return DeviationParameters{variance, lambda, 1, lambda, rows.weights / unit};
  }
  solution.leverage_factor *= std::sqrt(unit);
  return DeviationParameters{
      .variance = variance / unit, .noise = 1, .factor = std::move(solution.leverage_factor)};
}

}  // namespace rbfn::internal
