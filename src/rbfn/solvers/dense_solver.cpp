#include "rbfn/solvers/dense_solver.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "rbfn/core/error.hpp"
#include "rbfn/core/memory.hpp"
#include "rbfn/linalg/band_form.hpp"
#include "rbfn/linalg/cholesky.hpp"
#include "rbfn/linalg/products.hpp"
#include "rbfn/linalg/refined_solve.hpp"
#include "rbfn/solvers/low_rank_system.hpp"
#include "rbfn/solvers/tolerances.hpp"

namespace rbfn::internal {
namespace {

/// Whether a factor in single precision is likely to serve. The eigenvalues of the rough kernels
/// fall slowly; those of the others need lambda to hold them up.
bool suits_single_precision(Kernel kernel, double lambda, double norm) {
  return lambda > kLeastSinglePrecisionLambda * norm || traits_of(kernel).smoothness < 2;
}

LowRankUse rough_if_it_pays(LowRankUse rough, Index rows, Index right_sides) {
  return right_sides * rough.rows_per_right_side <= rows ? rough : kCloseLowRank;
}

[[noreturn]] void refuse_ruined(double lambda, const std::string& finding) {
  throw NumericalError(
      fmt::format("the kernel matrix is too ill-conditioned for lambda = {}: {}; use a narrower "
                  "width, a larger lambda or a rougher kernel",
                  lambda, finding));
}

}  // namespace

DenseSolver::DenseSolver(KernelSystem system, Matrix y)
    : system_(std::move(system)), y_(std::move(y)) {}

const Eigensystem& DenseSolver::eigensystem() {
  if (!eigensystem_) {
    check_eigensystem_size(system_.projected_size());
    require_memory(system_.size(), system_.size(), 5, "use fewer centres, or give lambda");
    eigensystem_ = symmetric_eigensystem(system_.build_projected(0));
    eigensystem_->values = eigensystem_->values.cwiseMax(0);
    eigensystem_->vectors = system_.expand(eigensystem_->vectors);
  }
  return *eigensystem_;
}

double DenseSolver::relative_misfit(const MatrixView& misfit) const {
  const RowVector sizes = column_sizes(y_);
  return (misfit.array().abs().rowwise() / sizes.array()).maxCoeff<Eigen::PropagateNaN>();
}

double DenseSolver::tolerance(double lambda) const {
  return std::min(kMisfitPerRow * static_cast<double>(system_.size()), kMostMisfit) *
         (lambda > 0 ? kSmoothingMisfitFactor : 1);
}

double DenseSolver::least_full_diagonal(double lambda) const {
  return kLeastLeverageGap / (system_.norm() + lambda);
}

ErrorSums DenseSolver::errors_of(double lambda, const MatrixView& expanded,
                                 const VectorView& inverse_diagonal, double least_diagonal) const {
  ErrorSums sums(y_.cols());
  sums.training = (lambda * expanded).colwise().squaredNorm();
  if (inverse_diagonal.size() == 0) {
    return sums;
  }
  const Eigen::ArrayXXd loo = expanded.array().colwise() / inverse_diagonal.array();
  sums.loo = loo.square().colwise().sum();
  sums.standardized = (loo * expanded.array()).colwise().sum();
  sums.leverage = static_cast<double>(system_.size()) - lambda * inverse_diagonal.sum();
  if (!(inverse_diagonal.minCoeff() > least_diagonal)) {
    sums.loo.setConstant(std::numeric_limits<double>::infinity());
  }
  return sums;
}

std::optional<DenseSolver::ProjectedSolution> DenseSolver::solve_projected(double lambda,
                                                                           bool loo) {
  const Index m = system_.projected_size();
  Matrix g = system_.reduce(y_);
  if (eigensystem_ && lambda > 0 && m > 0) {
    const auto& [values, vectors] = *eigensystem_;
    const auto roots = system_.root_weights().asDiagonal();
    const Vector gains = (values.array() + lambda).inverse();
    const Matrix expanded =
        product(vectors, gains.asDiagonal() * product(transposed(vectors), roots * y_));
    return ProjectedSolution{system_.reduce(roots.inverse() * expanded), 1 / gains(0),
                             product(vectors.cwiseAbs2(), gains)};
  }
  // Each output takes its own refinement, and the leave-one-out formula needs the exact factor.
  if (!loo && m >= kLeastSinglePrecisionRows * y_.cols()) {
    require_memory(m, m, 1.5, "use fewer centres");
    const MatrixView projected = system_.build_projected(lambda);
    if (suits_single_precision(system_.kernel(), lambda, system_.norm())) {
      if (std::optional<RefinedSolution> refined = refined_solve(projected, g)) {
        return ProjectedSolution{std::move(refined->x), refined->least_eigenvalue, {}};
      }
    }
  }
  if (!system_.factor(lambda)) {
    return std::nullopt;
  }
  const Vector probe = condition_probe(m);
  Matrix both(m, g.cols() + 1);
  both << g, probe;
  cholesky_solve(system_.projected(), both);
  return ProjectedSolution{both.leftCols(g.cols()), least_eigenvalue(probe, both.col(g.cols())),
                           loo ? system_.inverse_diagonal() : Vector()};
}

DenseSolver::Checked DenseSolver::solve_in_full(double lambda, bool loo) {
  std::optional<ProjectedSolution> projected = solve_projected(lambda, loo);
  if (!projected) {
    refuse_ruined(lambda, "its conditioning is beyond double precision");
  }
  Solution solution{lambda, system_.complete(y_, projected->g), system_.size(),
                    std::max(1.0, (system_.norm() + lambda) / projected->least_eigenvalue)};
  Matrix misfit = y_ - system_.left_side(solution.weights, Vector::Constant(1, lambda));
  if (const double miss = solution.residual.emplace(relative_misfit(misfit));
      !(miss <= tolerance(lambda))) {
    refuse_ruined(lambda, fmt::format("with its conditioning (condition number {:.0e} or more) the "
                                      "solution is off by {:.1e} of the targets' size",
                                      solution.condition, miss));
  }
  return {std::move(solution), std::move(misfit), system_.expand(projected->g),
          std::move(projected->inverse_diagonal), least_full_diagonal(lambda)};
}

std::optional<DenseSolver::Checked> DenseSolver::solve_in_low_rank(double lambda, bool loo) const {
  const Index n = system_.size();
  const std::optional<LowRankSystem> low_rank =
      LowRankSystem::of(system_, Vector::Constant(1, lambda),
                        loo ? kCloseLowRank : rough_if_it_pays(kRoughLowRank, n, y_.cols()));
  if (!low_rank) {
    return std::nullopt;
  }
  auto [weights, misfit] = low_rank->solve(y_);
  Solution solution{lambda, std::move(weights), n, 1 + low_rank->norm() / lambda};
  if (!(solution.residual.emplace(relative_misfit(misfit)) <= tolerance(lambda))) {
    return std::nullopt;
  }
  Matrix expanded =
      system_.root_weights().cwiseInverse().asDiagonal() * solution.weights.bottomRows(n);
  return Checked{std::move(solution), std::move(misfit), std::move(expanded),
                 loo ? low_rank->inverse_diagonal() : Vector(), kLeastLeverageGap / lambda};
}

Solution DenseSolver::solve(double lambda, const Extras& extras) {
  std::optional<Checked> checked =
      eigensystem_ ? std::nullopt : solve_in_low_rank(lambda, extras.loo);
  auto [solution, misfit, expanded, inverse_diagonal, least_diagonal] =
      checked ? std::move(*checked) : solve_in_full(lambda, extras.loo);
  solution.errors = errors_of(lambda, expanded, inverse_diagonal, least_diagonal);
  if (lambda == 0) {
    solution.errors.training =
        (system_.root_weights().asDiagonal() * misfit).colwise().squaredNorm();
  }
  if (extras.kept_rows > 0) {
    const Vector divisors = inverse_diagonal.cwiseProduct(system_.root_weights());
    solution.left_out = {divisors.cwiseInverse().asDiagonal() * expanded,
                         divisors.cwiseProduct(system_.root_weights()).cwiseInverse()};
  }
  return solution;
}

Matrix DenseSolver::projected_by_band(const Vector& lambdas) {
  const Index outputs = y_.cols();
  Matrix rotated = system_.reduce(y_);
  const BandForm band(system_.build_projected(0));
  band.apply_transposed(rotated);
  // A failed lambda keeps g = 0, which the misfit then rejects.
  Matrix g = Matrix::Zero(rotated.rows(), lambdas.size() * outputs);
  for (Index i = 0; i < lambdas.size(); ++i) {
    if (const std::optional<Matrix> solved = band.solve_shifted(lambdas(i), rotated)) {
      g.middleCols(i * outputs, outputs) = *solved;
    }
  }
  band.apply(g);
  return g;
}

Matrix DenseSolver::eigen_coordinates(const Vector& lambdas) {
  const auto& [values, vectors] = eigensystem();
  const Index outputs = y_.cols();
  const Matrix projections = product(transposed(vectors), system_.root_weights().asDiagonal() * y_);
  Matrix coordinates(values.size(), lambdas.size() * outputs);
  for (Index i = 0; i < lambdas.size(); ++i) {
    coordinates.middleCols(i * outputs, outputs) =
        (values.array() + lambdas(i)).inverse().matrix().asDiagonal() * projections;
  }
  return coordinates;
}

std::vector<std::optional<Matrix>> DenseSolver::those_that_fit(const Vector& lambdas,
                                                               const Matrix& weights,
                                                               const Matrix& misfit) const {
  const Index outputs = y_.cols();
  std::vector<std::optional<Matrix>> each(lambdas.size());
  for (Index i = 0; i < lambdas.size(); ++i) {
    if (relative_misfit(misfit.middleCols(i * outputs, outputs)) <= tolerance(lambdas(i))) {
      each[i] = weights.middleCols(i * outputs, outputs);
    }
  }
  return each;
}

std::vector<std::optional<Matrix>> DenseSolver::solve_each(const Vector& lambdas) {
  const LowRankUse use =
      rough_if_it_pays(kRoughLowRankForPath, system_.size(), lambdas.size() * y_.cols());
  if (const auto low_rank =
          eigensystem_ ? std::nullopt : LowRankSystem::of(system_, lambdas, use)) {
    const auto [weights, misfit] = low_rank->solve(y_);
    auto each = those_that_fit(lambdas, weights, misfit);
    if (std::ranges::all_of(each, &std::optional<Matrix>::has_value)) {
      return each;
    }
  }
  const Matrix all = system_.complete(
      y_, eigensystem_ ? system_.reduce(system_.root_weights().cwiseInverse().asDiagonal() *
                                        product(eigensystem_->vectors, eigen_coordinates(lambdas)))
                       : projected_by_band(lambdas));
  return those_that_fit(lambdas, all,
                        y_.replicate(1, lambdas.size()) - system_.left_side(all, lambdas));
}

std::vector<ErrorSums> DenseSolver::errors_each(const Vector& lambdas) {
  const auto& [values, vectors] = eigensystem();
  const Index outputs = y_.cols();
  const Matrix gains =
      (values.replicate(1, lambdas.size()).rowwise() + lambdas.transpose()).cwiseInverse();
  const Matrix coordinates = eigen_coordinates(lambdas);
  const Matrix expanded = product(vectors, coordinates);
  const Matrix inverse_diagonals = product(vectors.cwiseAbs2(), gains);
  std::vector<ErrorSums> errors;
  errors.reserve(lambdas.size());
  for (Index i = 0; i < lambdas.size(); ++i) {
    ErrorSums& sums =
        errors.emplace_back(errors_of(lambdas(i), expanded.middleCols(i * outputs, outputs),
                                      inverse_diagonals.col(i), least_full_diagonal(lambdas(i))));
    sums.penalty =
        lambdas(i) * values.dot(squared_row_norms(coordinates.middleCols(i * outputs, outputs)));
    sums.log_determinant = log_determinant_ratio(values, lambdas(i));
  }
  return errors;
}

PathSolver::Path DenseSolver::natural_path() {
  const Vector& values = eigensystem().values;
  const bool empty = values.size() == 0;
  const Vector lambdas = natural_lambdas(empty ? 0 : values(0), empty ? 0 : values.maxCoeff(),
                                         kLeastPathLambda * system_.norm());
  return {lambdas, errors_each(lambdas)};
}

}  // namespace rbfn::internal
