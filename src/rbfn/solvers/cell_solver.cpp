#include "rbfn/solvers/cell_solver.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "rbfn/core/error.hpp"
#include "rbfn/core/large_matrix.hpp"
#include "rbfn/core/memory.hpp"
#include "rbfn/core/parallel.hpp"
#include "rbfn/core/progress.hpp"
#include "rbfn/linalg/cholesky.hpp"
#include "rbfn/linalg/products.hpp"

// With V = K_xs L'^-1, the matrix is V V' + D, where D has a block for each cell. So the fit is a
// ridge regression on B = [P V] whose errors have the covariance D, and w = D^-1 (y - B b).

namespace rbfn::internal {
namespace {

/// Each sums its own cells, so the bits do not depend on the thread count.
constexpr Index kLanes = 16;
/// Added to K_ss, over its diagonal. Any amount leaves D positive definite.
constexpr double kSharedJitter = 1e-8;

void factor_or_refuse(MatrixSpan matrix) {
  if (!cholesky(matrix)) {
    throw NumericalError("a cell's kernel matrix is too ill-conditioned; use a larger lambda");
  }
}

}  // namespace

struct CellSolver::CellPart {
  /// D^-1 [B y], and the diagonal of D^-1.
  Matrix solved;
  Vector inverse_diagonal{};

  double log_determinant = 0;
};

CellSolver::CellSolver(Problem problem) : problem_(std::move(problem)) {
  const Index count = problem_.shared.front().points.rows();
  problem_.weights = all_weights(problem_.weights, problem_.y.rows());
  require_memory(problem_.y.rows(), count + problem_.y.cols(), 1.2, "give a number of centres");
  shared_factor_.resize(count, count);
  fill_kernels_lower(problem_.shared, shared_factor_);
  shared_factor_.diagonal() *= 1 + kSharedJitter;
  factor_or_refuse(shared_factor_);
}

std::vector<KernelOnPoints> CellSolver::kernels_in(const std::vector<Index>& cell) const {
  std::vector<KernelOnPoints> own;
  own.reserve(problem_.rows.size());
  for (const auto& [kernel, points, amplitude] : problem_.rows) {
    own.push_back({kernel, points(cell, Eigen::indexing::all), amplitude});
  }
  return own;
}

/// Adds the cell's [B y]' D^-1 [B y] to `gram`.
CellSolver::CellPart CellSolver::eliminate(const std::vector<Index>& cell, double lambda,
                                           MatrixSpan gram) const {
  const Index size = std::ssize(cell);
  const Index free = problem_.tail.cols();
  const std::vector<KernelOnPoints> own = kernels_in(cell);
  CellPart part{large_matrix(size, gram.cols())};
  auto v = part.solved.middleCols(free, shared_factor_.rows());
  fill_kernels(own, problem_.shared, v);
  whiten_rows(shared_factor_, v);
  part.solved.leftCols(free) = problem_.tail(cell, Eigen::indexing::all);
  part.solved.rightCols(problem_.y.cols()) = problem_.y(cell, Eigen::indexing::all);

  Matrix factor = large_matrix(size, size);
  fill_kernels_lower(own, factor);
  factor.diagonal() += lambda * problem_.weights(cell).cwiseInverse();
  subtract_outer(v, factor);
  factor_or_refuse(factor);
  part.log_determinant =
      (factor.diagonal().array().square() * problem_.weights(cell).array() / lambda).log().sum();

  invert_lower(factor);
  part.inverse_diagonal = factor.colwise().squaredNorm();
  multiply_by_lower(factor, false, part.solved);
  add_gram(part.solved, gram);
  multiply_by_lower(factor, true, part.solved);
  return part;
}

Solution CellSolver::solve(double lambda, const Extras& extras) {
  const auto& cells = problem_.cells;
  const Index count = std::ssize(cells);
  const Index n = problem_.y.rows();
  const Index outputs = problem_.y.cols();
  const Index shared = shared_factor_.rows();
  const Index columns = problem_.tail.cols() + shared;
  std::vector<CellPart> parts(count);
  std::vector<Matrix> grams(std::min(kLanes, count),
                            Matrix::Zero(columns + outputs, columns + outputs));
  parallel_for(std::ssize(grams), [&](Index lane) {
    report("fitting", static_cast<double>(lane) / static_cast<double>(grams.size()));
    for (Index cell = lane; cell < count; cell += kLanes) {
      parts[cell] = eliminate(cells[cell], lambda, grams[lane]);
    }
  });
  report("fitting", 1);
  Matrix& gram = grams.front();
  std::for_each(grams.begin() + 1, grams.end(), [&](const Matrix& more) { gram += more; });

  Matrix factor = gram.topLeftCorner(columns, columns);
  factor.diagonal().tail(shared).array() += 1;
  factor_or_refuse(factor);
  // [-b; I] takes [B y] to the residuals.
  Matrix to_residuals(columns + outputs, outputs);
  to_residuals << -gram.bottomLeftCorner(outputs, columns).transpose(),
      Matrix::Identity(outputs, outputs);
  cholesky_solve(factor, to_residuals.topRows(columns));

  Solution solution{lambda, Matrix(columns + count * shared + n, outputs), n};
  solution.weights.topRows(columns) = -to_residuals.topRows(columns);
  solve_lower_transposed(shared_factor_, solution.weights.middleRows(columns - shared, shared));
  solution.errors = ErrorSums(outputs);
  // That of the restricted likelihood, over its value without a kernel.
  Matrix tail_factor =
      product(transposed(problem_.tail), problem_.weights.asDiagonal() * problem_.tail / lambda);
  factor_or_refuse(tail_factor);
  solution.errors.log_determinant =
      2 * (factor.diagonal().array().log().sum() - tail_factor.diagonal().array().log().sum());
  std::vector<Index> firsts{columns};
  for (Index cell = 0; cell < count; ++cell) {
    firsts.push_back(firsts.back() + shared + std::ssize(cells[cell]));
    solution.errors.log_determinant += parts[cell].log_determinant;
  }
  Eigen::ArrayXXd w(n, outputs);
  Eigen::ArrayXd precisions(n);
  parallel_for(count, [&](Index cell) {
    CellPart part = std::move(parts[cell]);
    auto weights = solution.weights.middleRows(firsts[cell], firsts[cell + 1] - firsts[cell]);
    const Matrix own = product(part.solved, to_residuals);
    w(cells[cell], Eigen::indexing::all) = own;
    // Within the cell, the rows' own kernels replace what the shared centres carry of them.
    Matrix across(shared, own.rows());
    fill_kernels(problem_.shared, kernels_in(cells[cell]), across);
    weights << -product(across, own), own;
    cholesky_solve(shared_factor_, weights.topRows(shared));
    if (extras.loo) {
      whiten_rows(factor, part.solved.leftCols(columns));
      precisions(cells[cell]) =
          part.inverse_diagonal - squared_row_norms(part.solved.leftCols(columns));
    }
  });

  const Eigen::ArrayXd row_weights = problem_.weights;
  ErrorSums& sums = solution.errors;
  sums.training = ((lambda * w).square().colwise() / row_weights).colwise().sum();
  sums.penalty = lambda * (w * problem_.y.array()).sum() - sums.training.sum();
  if (extras.loo) {
    const Eigen::ArrayXXd residuals = w.colwise() / precisions;
    sums.loo = (residuals.square().colwise() * row_weights).colwise().sum();
    sums.standardized = lambda * (residuals * w).colwise().sum();
    sums.leverage = static_cast<double>(n) - lambda * (precisions / row_weights).sum();
    solution.left_out = {residuals, (lambda * precisions).inverse()};
  }
  return solution;
}

std::vector<std::optional<Matrix>> CellSolver::solve_each(const Vector& lambdas) {
  std::vector<std::optional<Matrix>> each;
  std::ranges::transform(lambdas, std::back_inserter(each),
                         [&](double lambda) { return solve(lambda, {}).weights; });
  return each;
}

std::vector<ErrorSums> CellSolver::errors_each(const Vector& lambdas) {
  std::vector<ErrorSums> each;
  std::ranges::transform(lambdas, std::back_inserter(each),
                         [&](double lambda) { return solve(lambda, {true, true}).errors; });
  return each;
}

PathSolver::Path CellSolver::natural_path() {
  const Vector lambdas =
      problem_.weights.mean() * Eigen::pow(10.0, Eigen::ArrayXd::LinSpaced(9, -5, 3));
  return {lambdas, errors_each(lambdas)};
}

}  // namespace rbfn::internal
