#include "rbfn/models/layout.hpp"

#include <limits>

#include "rbfn/core/error.hpp"
#include "rbfn/core/large_matrix.hpp"
#include "rbfn/kernels/kernel_matrix.hpp"
#include "rbfn/linalg/cholesky.hpp"
#include "rbfn/linalg/products.hpp"
#include "rbfn/solvers/kernel_solver.hpp"
#include "rbfn/solvers/ridge_solver.hpp"

namespace rbfn {
namespace {

/// L with L L' = K over the centres. A smooth kernel's K is singular to rounding, so the diagonal
/// gets as little more as makes it definite.
Matrix kernel_penalty_factor(Kernel kernel, const Matrix& centers) {
  Matrix factor = large_matrix(centers.rows(), centers.rows());
  for (double share = 4 * std::numeric_limits<double>::epsilon(); share < 1e-6; share *= 16) {
    fill_kernel_lower(kernel, centers, factor);
    factor.diagonal().array() += share * symmetric_norm(factor);
    if (cholesky(factor)) {
      factor.triangularView<Eigen::StrictlyUpper>().setZero();
      return factor;
    }
  }
  throw NumericalError("the centres' kernel matrix is not positive definite; use another width");
}

}  // namespace

std::unique_ptr<PathSolver> make_solver(const Layout& layout, const Rows& rows, bool penalised) {
  if (layout.centers) {
    return make_solver(layout, rows, rows.size(), rows.y.cols(), penalised);
  }
  return std::make_unique<KernelSolver>(KernelSystem(layout.kernel, layout.map.apply(rows.x),
                                                     layout.tail.evaluate(rows.x), rows.weights),
                                        rows.y);
}

std::unique_ptr<PathSolver> make_solver(const Layout& layout, const RowSource& source, Index rows,
                                        Index outputs, bool penalised) {
  const Matrix centers = layout.map.apply(*layout.centers);
  const Index terms = layout.tail.terms();
  const auto fill = [kernel = layout.kernel, map = layout.map, tail = layout.tail, centers, terms](
                        const MatrixView& x, MatrixSpan a) {
    a.leftCols(terms) = tail.evaluate(x);
    fill_kernel(kernel, map.apply(x), centers, a.rightCols(centers.rows()));
  };
  return std::make_unique<RidgeSolver>(
      Design{&source, rows, terms + centers.rows(), terms, outputs, fill, centers.cols()},
      penalised && layout.penalty == Penalty::kernel ? kernel_penalty_factor(layout.kernel, centers)
                                                     : Matrix());
}

LooTrial try_layout(const Layout& layout, const Rows& rows, std::optional<double> lambda) {
  try {
    const auto solver = make_solver(layout, rows, lambda != 0.0);
    if (lambda) {
      return {solver->solve(*lambda, {.training_error = true, .loo = true}).errors.loo.sum(),
              *lambda};
    }
    const PathSolver::Path path = solver->natural_path();
    const Index best = best_by_loo(path.errors);
    return {path.errors[best].loo.sum(), path.lambdas(best)};
  } catch (const NumericalError&) {
    return {std::numeric_limits<double>::infinity(), lambda.value_or(1)};
  }
}

}  // namespace rbfn
