#include "rbfn/selection/deviation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "rbfn/core/random.hpp"
#include "rbfn/data/quantile.hpp"
#include "rbfn/network/expansion.hpp"
#include "rbfn/selection/noise_model.hpp"
#include "rbfn/selection/thresholds.hpp"

namespace rbfn::internal {
namespace {

/// The factor on the solver's spreads. Empty if the rows leave no freedom to estimate it.
Vector estimate_variance(const Plan& plan, const Solution& solution, bool has_loo) {
  const TrainingSet& set = *plan.set;
  const Rows& rows = set.distinct().rows;
  const bool dense = plan.recipe.has_all_rows();
  const auto count = static_cast<double>(set.solver_rows());
  const double left = count - static_cast<double>(dense ? plan.recipe.tail.terms() : solution.rank);
  const bool by_loo = has_loo && solution.errors.loo.allFinite();
  if (!by_loo && left <= 0) {
    return {};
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
  return squares.cwiseMax(0) / ((by_loo ? count : left) + replicates);
}

/// What the spreads of all rows have beyond their noise.
double mean_doubt(const TrainingSet& set, const LeftOut& left_out) {
  return (left_out.spreads - set.held().each_weight().cwiseInverse()).mean();
}

/// A model of cells keeps no factor from which a new point's own doubt could follow, so its
/// deviations are judged as if every row had the mean one.
void even_out_doubts(const TrainingSet& set, Solution& solution) {
  LeftOut& left_out = solution.left_out;
  left_out.spreads = mean_doubt(set, left_out) + set.held().each_weight().array().inverse();
  solution.errors.standardized =
      left_out.residuals.cwiseAbs2().transpose().lazyProduct(left_out.spreads.cwiseInverse());
}

/// With fewer centres, each stands for its share of the rows in a Gaussian process, whose doubt
/// grows away from them towards the targets' own variance. Among the rows, the total stays the
/// measured one.
DeviationParameters process_on_centers(const Plan& plan, Expansion expansion,
                                       const Solution& solution, const Vector& noise) {
  const TrainingSet& set = *plan.set;
  const auto rows = static_cast<double>(set.solver_rows());
  const Index centers = expansion.terms.front().centers.rows();
  const double signal =
      set.output_variance()
          .cwiseQuotient(noise.cwiseMax(1e-12 * set.output_variance()).cwiseMax(1e-300))
          .mean();
  const double lambda = plan.recipe.penalty == Penalty::kernel
                            ? solution.lambda / set.distinct().typical_weight
                            : 1 / std::max(signal, 1.0);
  DeviationParameters deviation{Vector::Ones(noise.size()), 0, 1,
                                std::max(lambda, kLeastScreeningLambda),
                                Vector::Constant(centers, rows / static_cast<double>(centers))};
  if (centers <= expansion.tail.terms()) {
    return {noise, 1};
  }
  expansion.deviation = deviation;
  const Matrix probes = set.draw(kProbes, 1).x;
  Matrix doubts = Matrix::Zero(probes.rows(), noise.size());
  ExpansionEvaluator(expansion).add_variances(probes, doubts);
  const double doubt = std::max(doubts.mean(), 1e-300);

  const double leverage = std::min(solution.errors.leverage / rows, 0.9);
  const double total = plan.recipe.solver == SolverKind::cells
                           ? 1 + set.distinct().typical_weight * mean_doubt(set, solution.left_out)
                           : 1 / (1 - leverage);
  const double share =
      std::clamp(signal * doubt / total, std::min(leverage, kMostProcessShare), kMostProcessShare);
  deviation.variance = total * noise;
  deviation.noise = 1 - share;
  deviation.process = share / doubt;
  return deviation;
}

/// Lets the noise vary, and sets the variance by the 95th percentile.
void calibrate_on_residuals(Plan& plan, const LeftOut& left_out, const Vector& variance,
                            DeviationParameters& deviation) {
  const TrainingSet& set = *plan.set;
  const std::vector<Index> rows =
      set.complete()
          ? set.draw_indices(kNoiseRows, 1)
          : RandomStream(1).sample(set.held().size(), std::min(set.held().size(), kNoiseRows));
  Matrix squares = left_out.spreads(rows).cwiseInverse().asDiagonal() *
                   left_out.residuals(rows, Eigen::indexing::all).cwiseAbs2() *
                   variance.cwiseInverse().asDiagonal();
  if (!squares.allFinite() || squares.colwise().sum().minCoeff() == 0) {
    return;
  }
  // Replicates measure the noise too, and the residuals' own mean must not replace that.
  const Vector means = squares.colwise().mean();
  // Within a neighbourhood, leave-one-out residuals say nothing of the errors between them.
  if (std::optional<NoiseModel> model =
          plan.crosses_gaps() ? std::nullopt
                              : fit_noise_model(set.held().x(rows, Eigen::indexing::all), squares,
                                                plan.recipe.main().map)) {
    squares.array() /= model->left_out.array().exp();
    deviation.log_scale = std::move(model->log_scale);
    plan.decide("deviations that follow the local size of the errors",
                fmt::format("left-out log density higher by {:.0f}", model->gain));
  }
  // The widths have seen the rows that were left out, as in Akaike's final prediction error.
  const double optimism = plan.optimism.value_or(
      1 + 2 * static_cast<double>(plan.tuned_parameters) / static_cast<double>(set.solver_rows()));
  for (Index k = 0; k < squares.cols(); ++k) {
    deviation.variance(k) *= optimism * coverage_factor(squares.col(k)) /
                             (set.distinct().replicates > set.solver_rows() ? means(k) : 1);
  }
}

}  // namespace

double coverage_factor(const VectorView& squares) {
  constexpr double kSquareFor95 = 3.841458820694124;
  const auto rows = static_cast<double>(squares.size());
  // The level at which a new row, not a known one, falls below the quantile 95% of the time.
  const double level = std::min(1.0, (0.95 * (rows + 1) - 1) / std::max(rows - 1, 1.0));
  return std::lerp(squares.mean(), quantile(squares, level) / kSquareFor95,
                   rows / (rows + kRowsForQuantile));
}

std::optional<DeviationParameters> choose_deviation(Plan& plan, const Request& request,
                                                    const Expansion& expansion, Solution& solution,
                                                    bool has_loo) {
  const bool dense = plan.recipe.has_all_rows();
  const bool is_wanted = request.loo || request.keep_deviation;
  if (!is_positive_definite(plan.recipe.main().kernel) || !(dense || is_wanted)) {
    return std::nullopt;
  }
  if (plan.recipe.solver == SolverKind::cells) {
    even_out_doubts(*plan.set, solution);
  }
  const Vector variance = estimate_variance(plan, solution, has_loo);
  if (variance.size() == 0) {
    return std::nullopt;
  }
  // A new row is as noisy as a typical one, so that weight becomes the unit.
  const double unit = plan.set->distinct().typical_weight;
  DeviationParameters deviation;
  if (dense) {
    deviation = {variance, solution.lambda / unit, 1, solution.lambda / unit,
                 plan.set->held().weights / unit};
    deviation.local = plan.recipe.solver == SolverKind::iterative;
  } else if (solution.leverage_factor.size() > 0) {
    deviation = {.variance = variance / unit,
                 .noise = 1,
                 .factor = std::sqrt(unit) * std::exchange(solution.leverage_factor, {})};
  } else {
    deviation = process_on_centers(plan, expansion, solution, variance / unit);
  }
  const double of_noise =
      dense ? deviation.noise : variance.sum() / unit / std::max(deviation.variance.sum(), 1e-300);
  deviation.feature_noise = of_noise * plan.set->preparation().missing_noise;
  if (request.is_automatic() && is_wanted) {
    calibrate_on_residuals(plan, solution.left_out, variance, deviation);
  }
  return deviation;
}

}  // namespace rbfn::internal
