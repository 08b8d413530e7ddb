#include "rbfn/solvers/ridge.hpp"

#include <fmt/format.h>

#include "rbfn/core/checks.hpp"
#include "rbfn/core/error.hpp"
#include "rbfn/linalg/cholesky.hpp"
#include "rbfn/linalg/qr.hpp"
#include "rbfn/solvers/reduced_solver.hpp"

namespace rbfn {

void check_design(const MatrixView& a, const MatrixView& y) {
  if (a.size() == 0 || y.cols() == 0 || a.rows() != y.rows()) {
    throw DataError(fmt::format(
        "the design is {} x {} and y is {} x {}; they need the same rows, and neither may be empty",
        a.rows(), a.cols(), y.rows(), y.cols()));
  }
  require_finite("the design", a);
  require_finite("y", y);
}

Matrix ridge(const MatrixView& a, const MatrixView& y, double lambda) {
  check_design(a, y);
  require_non_negative("lambda", lambda);
  const MatrixSource source(a, y, Vector());
  return ReducedSolver(plain_design(source, a.rows(), a.cols(), y.cols()))
      .solve(lambda, {})
      .weights;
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
