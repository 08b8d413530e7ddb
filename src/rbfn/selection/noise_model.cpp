#include "rbfn/selection/noise_model.hpp"

#include <algorithm>
#include <cmath>

#include "rbfn/core/random.hpp"
#include "rbfn/data/quantile.hpp"
#include "rbfn/selection/recipe.hpp"
#include "rbfn/selection/thresholds.hpp"

namespace rbfn::internal {
namespace {

/// Of normal residuals with these squares and log variances, once the variances have their best
/// scale.
double negative_log_density(const Eigen::ArrayXXd& squares, const Eigen::ArrayXXd& log_variances) {
  return 0.5 *
         (log_variances.sum() + static_cast<double>(squares.rows()) *
                                    (squares / log_variances.exp()).colwise().mean().log().sum());
}

}  // namespace

std::optional<NoiseModel> fit_noise_model(const Matrix& features, const Matrix& squares,
                                          const InputMap& map) {
  if (features.rows() < kLeastNoiseRows) {
    return std::nullopt;
  }
  // A residual of almost 0 is chance, and its logarithm would rule the fit.
  Rows rows{features, squares, {}};
  for (auto logs : rows.y.colwise()) {
    logs = (logs.array() + 0.01 * quantile(logs, 0.5) + 1e-9).log();
    logs.array() -= logs.mean();
  }
  const double constant =
      negative_log_density(squares, Eigen::ArrayXXd::Zero(squares.rows(), squares.cols()));
  const Matrix centers = features(
      RandomStream(1).sample(features.rows(), std::min(kNoiseCenters, features.rows() / 4)),
      Eigen::indexing::all);

  // The noise can follow inputs that the mean does not, so equal widths compete with the fit's.
  InputMap equal = map;
  equal.epsilon = (map.epsilon.array() > 0).cast<double>();
  std::optional<NoiseModel> best;
  for (InputMap tried : {map, equal}) {
    const Matrix points = tried.apply(features);
    tried.epsilon *= std::sqrt(static_cast<double>(points.rows()) /
                               (points.rowwise() - points.colwise().mean().eval()).squaredNorm()) /
                     4;
    for (int size = 0; size < 3 && tried.epsilon.allFinite(); ++size, tried.epsilon *= 2) {
      Recipe recipe{.terms = {{Kernel::matern32, tried, 1, centers}},
                    .solver = SolverKind::reduced};
      const auto solver = make_solver(recipe, rows);
      const PathSolver::Path path = solver->natural_path();
      const Solution solution =
          solver->solve(path.lambdas(best_by_loo(path.errors)), {true, true, rows.size()});
      const Matrix left_out = rows.y - solution.left_out.residuals;
      if (const double gain = constant - negative_log_density(squares, left_out);
          gain > (best ? best->gain : kNoiseMargin)) {
        recipe.main().weights = solution.weights;
        best = {recipe.main(), left_out, gain};
      }
    }
  }
  return best;
}

}  // namespace rbfn::internal
