#include "rbfn/models/network_fit.hpp"

#include <cmath>
#include <limits>
#include <memory>
#include <utility>

#include "rbfn/core/error.hpp"
#include "rbfn/models/calibration.hpp"
#include "rbfn/models/plan.hpp"

namespace rbfn {
namespace {

std::optional<double> if_finite(double value) {
  return std::isfinite(value) ? std::optional(value) : std::nullopt;
}

Vector grid_of(const FitOptions& options) {
  return Vector::Map(options.lambda_grid.data(), std::ssize(options.lambda_grid));
}

/// A plan, and the solver for its weights.
class PlannedFit {
 public:
  PlannedFit(const TrainingSet& set, const FitOptions& options, const Plan& plan)
      : set_(set), options_(options), plan_(plan), layout_(plan.layout) {
    const bool penalised = plan.lambda != 0.0 || options.path;
    solver_ = layout_.centers
                  ? make_solver(layout_, set, set.solver_rows(), set.outputs(), penalised)
                  : make_solver(layout_, set.distinct().rows);
  }

  FitResult run() {
    Extras extras = wanted_extras();
    PathSolver::Path path;
    if (!plan_.lambda || options_.path) {
      const Vector grid = grid_of(options_);
      path = grid.size() > 0 ? PathSolver::Path{grid, solver_->errors_each(grid)}
                             : solver_->natural_path();
    }
    Solution solution =
        plan_.lambda ? solver_->solve(*plan_.lambda, extras) : solve_best_on(path, extras);
    const bool has_loo = extras.loo || !plan_.lambda;
    FitSummary summary = summary_of(solution, has_loo);
    summary.path = scores_of(path.lambdas, path.errors);
    Model model = model_of(solution, has_loo);
    if (model.classes() && summary.loo_mse) {
      summary.loo_accuracy = sample_accuracy(set_.with_offset(solution.loo_sample));
    }
    return {std::move(model), std::move(summary)};
  }

  std::vector<std::optional<Model>> run_each() {
    const Vector lambdas = grid_of(options_);
    std::vector<std::optional<Model>> models(lambdas.size());
    const auto is_possible = [&](Index i) {
      return lambdas(i) > 0 || layout_.centers || !set_.distinct().conflict;
    };
    // A few Cholesky factors cost less than one decomposition.
    const bool few = lambdas.size() <= 4 && !layout_.centers;
    const bool classify = set_.labels().size() > 0;
    if (!few && !classify) {
      std::vector<std::optional<Matrix>> each = solver_->solve_each(lambdas);
      for (Index i = 0; i < lambdas.size(); ++i) {
        if (each[i] && is_possible(i)) {
          models[i].emplace(Network(parameters_of(*each[i])));
        }
      }
      return models;
    }
    if (!few && !layout_.centers) {
      (void)solver_->errors_each(lambdas);  // The decomposition that every solve then shares.
    }
    for (Index i = 0; i < lambdas.size(); ++i) {
      try {
        if (is_possible(i)) {
          Solution solution = solver_->solve(lambdas(i), {classify, classify, classify});
          models[i] = model_of(solution, classify);
        }
      } catch (const NumericalError&) {
        models[i].reset();
      }
    }
    return models;
  }

 private:
  [[nodiscard]] Extras wanted_extras() const {
    const bool classify = set_.labels().size() > 0;
    const bool keep =
        options_.keep_deviation && layout_.centers && is_positive_definite(layout_.kernel);
    return {.training_error = true,
            .loo = options_.loo || classify,
            .loo_sample = classify,
            .leverage_factor = keep};
  }

  /// The lambda of least leave-one-out error among those that rounding leaves usable.
  Solution solve_best_on(PathSolver::Path path, Extras extras) {
    // The path has the errors already.
    extras.training_error = extras.loo = extras.loo_sample;
    for (Index left = path.lambdas.size();; --left) {
      const Index best = best_by_loo(path.errors);
      try {
        Solution solution = solver_->solve(path.lambdas(best), extras);
        solution.errors = path.errors[best];
        return solution;
      } catch (const NumericalError&) {
        if (left == 1) {
          throw;
        }
        path.errors[best].loo.setConstant(std::numeric_limits<double>::infinity());
      }
    }
  }

  [[nodiscard]] NetworkParameters parameters_of(const Matrix& solved) const {
    const Index terms = layout_.tail.terms();
    NetworkParameters network{layout_.kernel,
                              layout_.map,
                              layout_.tail,
                              layout_.centers ? *layout_.centers : set_.distinct().rows.x,
                              solved.bottomRows(solved.rows() - terms),
                              solved.topRows(terms)};
    if (terms > 0) {
      network.coefficients.row(0) += set_.offset();
    }
    return network;
  }

  /// The variance is set so that the leave-one-out residuals have the spread that the model gives
  /// them. Without those it is the estimate of greatest likelihood.
  [[nodiscard]] std::optional<DeviationParameters> deviation_of(Solution& solution,
                                                                bool has_loo) const {
    const Rows& rows = set_.distinct().rows;
    const bool exact = !layout_.centers;
    const auto count = static_cast<double>(set_.solver_rows());
    const double left = count - static_cast<double>(exact ? layout_.tail.terms() : solution.rank);
    const bool by_loo = has_loo && solution.errors.loo.allFinite();
    if (!is_positive_definite(layout_.kernel) || (!by_loo && left <= 0) ||
        (!exact && solution.leverage_factor.size() == 0)) {
      return std::nullopt;
    }
    Vector squares = solution.errors.standardized;
    if (!by_loo) {
      squares =
          exact ? Vector(
                      solution.weights.bottomRows(rows.size()).cwiseProduct(rows.y).colwise().sum())
                : solution.errors.training;
    }
    const double noise_share = exact ? solution.lambda : 1;
    const double replicates = set_.complete() ? static_cast<double>(set_.distinct().replicates) : 0;
    if (replicates > 0) {
      squares += set_.hidden_scatter() / noise_share;
    }
    const Vector variance = squares.cwiseMax(0) / ((by_loo ? count : left) + replicates);
    // A new row is as noisy as a typical one, so that weight becomes the unit.
    const double unit = set_.distinct().typical_weight;
    if (exact) {
      return DeviationParameters{variance, rows.weights / unit, solution.lambda / unit};
    }
    solution.leverage_factor *= std::sqrt(unit);
    return DeviationParameters{.variance = variance / unit,
                               .factor = std::move(solution.leverage_factor)};
  }

  [[nodiscard]] Model model_of(Solution& solution, bool has_loo) const {
    NetworkParameters network = parameters_of(solution.weights);
    if (set_.labels().size() == 0) {
      network.deviation = deviation_of(solution, has_loo);
      return Model(Network(std::move(network)));
    }
    return Model(
        Network(std::move(network)),
        Classes{set_.labels(), {}, calibrate_sharpness(set_.with_offset(solution.loo_sample))});
  }

  [[nodiscard]] PathScores scores_of(const Vector& lambdas,
                                     std::span<const ErrorSums> errors) const {
    return path_scores(lambdas, errors, set_.solver_rows(), set_.input_moments().total_weight(),
                       set_.hidden_scatter().sum());
  }

  [[nodiscard]] FitSummary summary_of(const Solution& solution, bool has_loo) const {
    FitSummary summary{.status = plan_.status,
                       .rows = set_.rows(),
                       .inputs = set_.inputs(),
                       .outputs = set_.outputs(),
                       .kernel = layout_.kernel,
                       .centers = solution.weights.rows() - layout_.tail.terms(),
                       .center_method = plan_.center_method,
                       .penalty = layout_.penalty,
                       .scale = plan_.scale,
                       .degree = layout_.tail.degree,
                       .lambda = solution.lambda,
                       .epsilon = layout_.map.epsilon.cwiseQuotient(layout_.map.scale),
                       .rank = solution.rank,
                       .condition = solution.condition};
    summary.baseline_accuracy = set_.baseline_accuracy();
    summary.centers_given = options_.centers.points.has_value();
    if (set_.complete()) {
      summary.repeated_rows = set_.rows() - set_.solver_rows();
    }
    summary.constant_columns = set_.input_moments().constant_columns();
    const auto mean_of = [&](const Vector& sums) -> Vector {
      return (sums + set_.hidden_scatter()) / set_.input_moments().total_weight();
    };
    const PathScores scores =
        scores_of(Vector::Constant(1, solution.lambda), {&solution.errors, 1});
    summary.training_mse = scores.training_mse(0);
    summary.errors = {mean_of(solution.errors.training), {}, set_.target_variance()};
    if (set_.target_variance().minCoeff() > 0) {
      summary.r_squared = 1 - summary.errors.training.cwiseQuotient(set_.target_variance()).mean();
    }
    if (has_loo) {
      summary.degrees_of_freedom = if_finite(scores.degrees_of_freedom(0));
      summary.gcv = if_finite(scores.gcv(0));
      summary.loo_mse = if_finite(scores.loo_mse(0));
    }
    if (summary.loo_mse) {
      summary.errors.loo = mean_of(solution.errors.loo);
    }
    return summary;
  }

  const TrainingSet& set_;
  const FitOptions& options_;
  const Plan& plan_;
  const Layout& layout_;
  std::unique_ptr<PathSolver> solver_;
};

}  // namespace

FitResult fit_network(const RowSource& rows, const FitOptions& options) {
  constexpr int kMostNarrowings = 16;
  const TrainingSet set(rows, options);
  Plan plan = plan_network(set, options);
  for (int narrowings = 0;; ++narrowings) {
    try {
      return PlannedFit(set, options, plan).run();
    } catch (const NumericalError&) {
      if (!plan.automatic_width || narrowings == kMostNarrowings) {
        throw;
      }
      // What was chosen on a sample can be too ill-conditioned on all the rows.
      if (plan.lambda && !options.lambda) {
        *plan.lambda *= 10;
      } else {
        plan.layout.map.epsilon *= 2;
      }
    }
  }
}

std::vector<std::optional<Model>> fit_network_each_lambda(const RowSource& rows,
                                                          const FitOptions& options) {
  const TrainingSet set(rows, options);
  return PlannedFit(set, options, plan_network(set, options)).run_each();
}

}  // namespace rbfn
