#include "rbfn/solvers/reduced_solver.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "rbfn/core/large_matrix.hpp"
#include "rbfn/linalg/cholesky.hpp"
#include "rbfn/linalg/eigensystem.hpp"
#include "rbfn/linalg/products.hpp"
#include "rbfn/linalg/qr.hpp"
#include "rbfn/linalg/svd.hpp"
#include "rbfn/solvers/gram_condition.hpp"
#include "rbfn/solvers/ridge_errors.hpp"
#include "rbfn/solvers/tolerances.hpp"

namespace rbfn::internal {
namespace {

void measure(const Design& design, const Extras& extras, const Leverages& leverages,
             Solution& solution) {
  if (extras.training_error) {
    solution.errors = solution_errors(
        design, solution.weights, extras.loo ? leverages : Leverages(), extras, solution.left_out);
  }
}

}  // namespace

ReducedSolver::ReducedSolver(Design design, Matrix penalty_factor)
    : design_(std::move(design)), penalty_factor_(std::move(penalty_factor)) {}

bool ReducedSolver::is_tiny() const { return design_.rows * design_.columns <= kTinyDesign; }

const Matrix& ReducedSolver::gram() {
  if (gram_.size() == 0) {
    gram_ = design_gram(design_, penalty_factor_);
  }
  return gram_;
}

double ReducedSolver::gram_floor() {
  return gram()
             .diagonal()
             .segment(design_.free_columns, design_.columns - design_.free_columns)
             .sum() /
         kMostPathCondition;
}

const RidgeSpectrum& ReducedSolver::spectrum(double lambda) {
  const auto unwhiten = [&] {
    solve_lower_transposed(penalty_factor_, spectrum_->basis.bottomRows(penalty_factor_.rows()));
  };
  if (!spectrum_ && !is_tiny() && lambda > 0) {
    check_eigensystem_size(design_.columns);
    spectrum_ = spectrum_of_gram(gram(), design_.columns, design_.free_columns);
    if (spectrum_) {
      const double least = spectrum_->singular_values.minCoeff();
      spectrum_floor_ = std::max(gram_floor() - least * least, 0.0);
      unwhiten();
    }
  }
  if (!spectrum_ || lambda < spectrum_floor_) {
    check_svd_size(design_.columns);
    gram_.resize(0, 0);
    spectrum_ = spectrum_of_triangle(design_triangle(design_, penalty_factor_), design_.columns,
                                     design_.free_columns, design_.rows);
    spectrum_floor_ = 0;
    unwhiten();
  }
  return *spectrum_;
}

Matrix ReducedSolver::unwhitened(Matrix weights) const {
  solve_lower_transposed(penalty_factor_, weights.bottomRows(penalty_factor_.rows()));
  return weights;
}

Solution ReducedSolver::complete(Solution solution, Matrix factor, const Extras& extras) const {
  const Index n = design_.columns;
  const Index m = penalty_factor_.rows();
  if (m > 0 && (extras.loo || extras.leverage_factor)) {
    // One triangle for both steps halves the cost of the leverages.
    auto corner = factor.bottomLeftCorner(m, n - m);
    corner = product(penalty_factor_, corner);
    multiply_lower(penalty_factor_, factor.bottomRightCorner(m, m));
  }
  const auto leverages = [&](MatrixSpan a) {
    whiten_rows(factor, a);
    return squared_row_norms(a);
  };
  measure(design_, extras, leverages, solution);
  if (extras.leverage_factor) {
    solution.leverage_factor = Matrix::Identity(n, n);
    whiten_rows(factor, solution.leverage_factor);
  }
  return solution;
}

std::optional<Solution> ReducedSolver::solve_by_cholesky(double lambda, const Extras& extras) {
  const Index n = design_.columns;
  const Index m = n - design_.free_columns;
  const Index whitened = penalty_factor_.rows();
  Matrix factor = large_matrix(n, n);
  factor = gram().topLeftCorner(n, n);
  factor.diagonal().tail(m).array() += lambda;
  const std::optional<double> condition = factor_gram(factor, design_.rows);
  if (!condition) {
    return std::nullopt;
  }

  Matrix plain = gram().bottomLeftCorner(design_.outputs, n).transpose();
  cholesky_solve(factor, plain);

  if (*condition > kMostUnrefinedCondition) {
    // The residual comes from the rows, so it has none of the Gram matrix's rounding.
    Matrix step = residual_correlations(design_, unwhitened(plain));
    solve_lower(penalty_factor_, step.bottomRows(whitened));
    step.bottomRows(m) -= lambda * plain.bottomRows(m);
    cholesky_solve(factor, step);
    plain += step;
  }
  return complete({lambda, unwhitened(plain), n, std::sqrt(*condition)}, std::move(factor), extras);
}

std::optional<Solution> ReducedSolver::solve_by_qr(double lambda, const Extras& extras) {
  const Index n = design_.columns;
  const Index m = n - design_.free_columns;
  // Below this, lambda is lost in the rounding of the design, and only the SVD's cutoff helps.
  const double rounding =
      std::numeric_limits<double>::epsilon() * static_cast<double>(design_.rows + n);
  if (!(lambda >
        kLeastLambdaOverRounding * rounding * rounding * gram().diagonal().head(n).sum())) {
    return std::nullopt;
  }
  Matrix triangle = design_triangle(design_, penalty_factor_);
  Matrix penalty = Matrix::Zero(m, triangle.cols());
  penalty.middleCols(n - m, m).diagonal().setConstant(std::sqrt(lambda));
  absorb_rows(triangle, penalty);
  Matrix factor = triangle.topLeftCorner(n, n).transpose();
  Matrix plain = triangle.topRightCorner(n, design_.outputs);
  solve_lower_transposed(factor, plain);
  const double condition = std::sqrt(balanced_condition(factor, squared_row_norms(factor)));
  return complete({lambda, unwhitened(plain), n, condition}, std::move(factor), extras);
}

Solution ReducedSolver::solve_by_spectrum(double lambda, const Extras& extras) {
  const RidgeSpectrum& found = spectrum(lambda);
  Solution solution{lambda, product(found.basis, found.coordinates(Vector::Constant(1, lambda))),
                    lambda > 0 ? design_.columns : found.rank(), found.condition(lambda)};
  Matrix factor;
  if (extras.loo || extras.leverage_factor) {
    factor = found.basis * found.gains(lambda).cwiseSqrt().asDiagonal();
  }
  const auto leverages = [&](MatrixSpan a) { return squared_row_norms(product(a, factor)); };
  measure(design_, extras, leverages, solution);
  if (extras.leverage_factor) {
    solution.leverage_factor = std::move(factor);
  }
  return solution;
}

Solution ReducedSolver::solve(double lambda, const Extras& extras) {
  const bool has_exact_spectrum = spectrum_ && gram_.size() == 0;
  if (!has_exact_spectrum && !is_tiny()) {
    if (std::optional<Solution> solution = solve_by_cholesky(lambda, extras)) {
      return std::move(*solution);
    }
    if (std::optional<Solution> solution = solve_by_qr(lambda, extras)) {
      return std::move(*solution);
    }
  }
  spectrum(0);
  return solve_by_spectrum(lambda, extras);
}

std::vector<std::optional<Matrix>> ReducedSolver::solve_each(const Vector& lambdas) {
  const RidgeSpectrum& found = spectrum(lambdas.minCoeff());
  const Matrix all = product(found.basis, found.coordinates(lambdas));
  std::vector<std::optional<Matrix>> each(lambdas.size());
  for (Index i = 0; i < lambdas.size(); ++i) {
    each[i] = all.middleCols(i * design_.outputs, design_.outputs);
  }
  return each;
}

std::vector<ErrorSums> ReducedSolver::errors_each(const Vector& lambdas) {
  return spectrum_errors(design_, spectrum(lambdas.minCoeff()), lambdas);
}

PathSolver::Path ReducedSolver::natural_path() {
  const auto along = [&](const RidgeSpectrum& found) {
    const Vector squares = found.singular_values.cwiseAbs2();
    Vector lambdas = natural_lambdas(
        squares.minCoeff(), squares(0),
        std::max(spectrum_floor_, kLeastLambdaOverRounding * found.cutoff * found.cutoff));
    return Path{lambdas, spectrum_errors(design_, found, lambdas)};
  };
  Path path = along(spectrum(std::numeric_limits<double>::infinity()));
  // The best lambda may lie below what the Gram matrix can resolve.
  if (spectrum_floor_ > 0 && best_by_loo(path.errors) == 0) {
    path = along(spectrum(0));
  }
  return path;
}

}  // namespace rbfn::internal
