#include "rbfn/solvers/ridge.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>

#include "rbfn/core/checks.hpp"
#include "rbfn/core/error.hpp"
#include "rbfn/linalg/blas_scope.hpp"
#include "rbfn/linalg/cholesky.hpp"
#include "rbfn/linalg/least_norm.hpp"
#include "rbfn/linalg/products.hpp"
#include "rbfn/linalg/qr.hpp"
#include "rbfn/linalg/svd.hpp"
#include "rbfn/solvers/design.hpp"
#include "rbfn/solvers/gram_condition.hpp"
#include "rbfn/solvers/ridge_path.hpp"
#include "rbfn/solvers/ridge_spectrum.hpp"
#include "rbfn/solvers/tolerances.hpp"

namespace rbfn {

namespace {

void check_shapes(const MatrixView& a, const MatrixView& y) {
  if (a.size() == 0 || y.cols() == 0 || a.rows() != y.rows()) {
    throw DataError(fmt::format(
        "the design is {} x {} and y is {} x {}; they need the same rows, and neither may be empty",
        a.rows(), a.cols(), y.rows(), y.cols()));
  }
}

/// The lower triangle of [A y]'[A y] but for y'y. It is finite only if A is, which spares a
/// check of each value.
Matrix normal_equations(const MatrixView& a, const MatrixView& y) {
  const Index m = a.cols();
  Matrix gram = gram_of(a, m + y.cols());
  gram.bottomLeftCorner(y.cols(), m) = product(transposed(a), y).transpose();
  return gram;
}

/// A'(y - A w) - lambda w, from the rows, so that it has none of the Gram matrix's rounding.
Matrix descent(const MatrixView& a, Matrix y, const MatrixView& weights, double lambda) {
  multiply_into(y, 1, -1, a, weights);
  return product(transposed(a), y) - lambda * weights;
}

std::optional<Matrix> by_cholesky(const MatrixView& a, const MatrixView& y, double lambda) {
  // One scope for all the calls of a small problem, which would not gain from threads.
  const auto scope =
      a.size() < kLeastThreadedDesign ? std::make_optional<BlasScope>() : std::nullopt;
  const Index m = a.cols();
  Matrix gram = normal_equations(a, y);
  auto factor = gram.topLeftCorner(m, m);
  factor.diagonal().array() += lambda;
  const std::optional<double> condition = factor_gram(factor, a.rows());
  if (!condition) {
    return std::nullopt;
  }
  Matrix weights = gram.bottomLeftCorner(y.cols(), m).transpose();
  cholesky_solve(factor, weights);
  if (*condition > kMostUnrefinedCondition) {
    Matrix step = descent(a, y, weights, lambda);
    cholesky_solve(factor, step);
    weights += step;
  }
  return weights;
}

Matrix by_qr(const MatrixView& a, const MatrixView& y, double lambda) {
  const Index m = a.cols();
  const Matrix triangle = ridge_triangle(a, y, lambda);
  if (std::optional<Matrix> weights = least_norm_solution(triangle, a.rows())) {
    return std::move(*weights);
  }
  check_design(a, y);
  check_svd_size(m);
  const RidgeSpectrum spectrum = spectrum_by_svd(
      triangle.topRows(m).transpose(), triangle.bottomRows(y.cols()).transpose(), a.rows());
  return product(spectrum.basis, spectrum.coordinates(Vector::Zero(1)));
}

std::optional<Matrix> by_eigenvalues(const MatrixView& a, const MatrixView& y,
                                     const VectorView& lambdas) {
  const Index m = a.cols();
  const Matrix gram = normal_equations(a, y);
  // A factor shows for a thirtieth of the cost whether the eigenvalues would be wasted.
  Matrix factor = gram.topLeftCorner(m, m);
  factor.diagonal().array() += lambdas.minCoeff();
  const std::optional<RidgeSpectrum> spectrum =
      factor_gram(factor, a.rows()) ? spectrum_of_gram(gram, m, 0) : std::nullopt;
  if (!spectrum) {
    return std::nullopt;
  }
  const Vector squares = spectrum->singular_values.cwiseAbs2();
  Matrix weights = product(spectrum->basis, spectrum->coordinates(lambdas));
  for (Index i = 0; i < lambdas.size(); ++i) {
    const double condition = (squares(0) + lambdas(i)) / (squares(m - 1) + lambdas(i));
    // Columns of unlike lengths spoil the eigenvalues, though not the factor.
    if (!(condition < 100 * kMostRefinedCondition)) {
      return std::nullopt;
    }
    // Each step multiplies the error by about eps * condition.
    auto own = weights.middleCols(i * y.cols(), y.cols());
    for (double left = condition; left > kMostUnrefinedCondition;
         left *= std::numeric_limits<double>::epsilon() * condition) {
      const Matrix along = product(transposed(spectrum->basis), descent(a, y, own, lambdas(i)));
      own += product(spectrum->basis, spectrum->gains(lambdas(i)).asDiagonal() * along);
    }
  }
  return weights;
}

}  // namespace

void check_design(const MatrixView& a, const MatrixView& y) {
  check_shapes(a, y);
  require_finite("the design", a);
  require_finite("y", y);
}

Matrix ridge(const MatrixView& a, const MatrixView& y, double lambda) {
  check_shapes(a, y);
  require_non_negative("lambda", lambda);
  require_finite("y", y);
  std::optional<Matrix> weights = by_cholesky(a, y, lambda);
  return weights ? std::move(*weights) : by_qr(a, y, lambda);
}

Matrix ridge_each(const MatrixView& a, const MatrixView& y, const VectorView& lambdas) {
  check_shapes(a, y);
  for (const double lambda : lambdas) {
    require_non_negative("lambda", lambda);
  }
  require_finite("y", y);
  if (a.rows() > kMostRowsForSvd && lambdas.size() > 0) {
    if (std::optional<Matrix> weights = by_eigenvalues(a, y, lambdas)) {
      return std::move(*weights);
    }
  }
  return RidgePath(a, y).weights(lambdas);
}

Matrix least_squares_qr(const MatrixView& a, const MatrixView& y) {
  check_design(a, y);
  const MatrixSource source(a, y, Vector());
  const Index m = a.cols();
  const Matrix triangle = design_triangle(plain_design(source, a.rows(), m, y.cols()), {});
  const auto r = triangle.topLeftCorner(m, m);
  Matrix weights = solve_upper(r, triangle.topRightCorner(m, y.cols()));
  const auto wide = a.cast<long double>();
  const auto residuals =
      (y.cast<long double>() - wide.lazyProduct(weights.cast<long double>())).eval();
  Matrix step = wide.transpose().lazyProduct(residuals).cast<double>();
  cholesky_solve(Matrix(r.transpose()), step);
  weights += step;
  if (a.rows() < m || !weights.allFinite()) {
    throw NumericalError("the design's columns are linearly dependent; use ridge() instead");
  }
  return weights;
}

}  // namespace rbfn
