#include "rbfn/selection/recipe.hpp"

#include <array>
#include <cmath>
#include <limits>

#include "rbfn/core/error.hpp"
#include "rbfn/core/large_matrix.hpp"
#include "rbfn/linalg/cholesky.hpp"
#include "rbfn/linalg/products.hpp"
#include "rbfn/network/expansion.hpp"
#include "rbfn/selection/thresholds.hpp"
#include "rbfn/solvers/cell_solver.hpp"
#include "rbfn/solvers/dense_solver.hpp"
#include "rbfn/solvers/iterative_solver.hpp"
#include "rbfn/solvers/reduced_solver.hpp"
#include "rbfn/solvers/tolerances.hpp"

namespace rbfn::internal {
namespace {

/// L with L L' = K over the centres. A smooth kernel's K is singular to rounding, so the diagonal
/// gets as little more as makes it definite.
void factor_kernel(const Term& term, MatrixSpan factor) {
  const std::array centers{KernelOnPoints{term.kernel, term.map.apply(term.centers)}};
  for (double share = 4 * std::numeric_limits<double>::epsilon(); share < 1e-6; share *= 16) {
    fill_kernels_lower(centers, factor);
    factor.diagonal().array() += share * symmetric_norm(factor);
    if (cholesky(factor)) {
      return;
    }
  }
  throw NumericalError("the centres' kernel matrix is not positive definite; use another width");
}

/// A term of amplitude a has the penalty w'Kw / a.
Matrix kernel_penalty_factor(std::span<const Term> terms, Index centers) {
  Matrix factor = large_matrix(centers, centers);
  factor.setZero();
  for (Index first = 0; const Term& term : terms) {
    auto block = factor.block(first, first, term.centers.rows(), term.centers.rows());
    factor_kernel(term, block);
    block /= std::sqrt(term.amplitude);
    first += term.centers.rows();
  }
  factor.triangularView<Eigen::StrictlyUpper>().setZero();
  return factor;
}

std::vector<std::vector<Index>> rows_by_cell(const Recipe& recipe, const Rows& rows) {
  return recipe.partition.rows_by_cell(recipe.main().map.apply(rows.x));
}

/// From the weights of a CellSolver, after those of the tail.
void take_cell_weights(const Recipe& recipe, const MatrixView& weights, const Rows& rows,
                       Expansion& expansion) {
  const Index shared = recipe.main().centers.rows();
  for (Term& term : expansion.terms) {
    term.centers = recipe.main().centers;
    term.weights = term.amplitude * weights.topRows(shared);
  }
  expansion.partition = recipe.partition;
  for (Index first = shared; const std::vector<Index>& own : rows_by_cell(recipe, rows)) {
    expansion.cells.push_back(
        {rows.x(own, Eigen::indexing::all), weights.middleRows(first, shared + std::ssize(own))});
    first += shared + std::ssize(own);
  }
}

/// `held` are the source's rows, if it has them all in memory.
std::unique_ptr<PathSolver> solver_for(const Recipe& recipe, const RowSource& source, Index rows,
                                       const Rows& held, bool penalised) {
  switch (recipe.solver) {
    case SolverKind::dense:
      return std::make_unique<DenseSolver>(KernelSystem(kernels_on(recipe.terms, held.x),
                                                        recipe.tail.evaluate(held.x), held.weights),
                                           held.y);
    case SolverKind::iterative:
      return std::make_unique<IterativeSolver>(kernels_on(recipe.terms, held.x).front(),
                                               recipe.tail.evaluate(held.x),
                                               std::ssize(recipe.tail.features), held.weights,
                                               held.y, IterativeSettings{recipe.tolerance});
    case SolverKind::cells:
      return std::make_unique<CellSolver>(CellSolver::Problem{
          kernels_on(recipe.terms, held.x), kernels_on(recipe.terms, recipe.main().centers),
          rows_by_cell(recipe, held), recipe.tail.evaluate(held.x), held.weights, held.y});
    case SolverKind::reduced:
      break;
  }
  const Index tail = recipe.tail.terms();
  const Index centers = center_count(recipe.terms);
  return std::make_unique<ReducedSolver>(Design{&source, rows, tail + centers, tail, held.y.cols(),
                                                DesignRows(recipe.terms, recipe.tail)},
                                         penalised && recipe.penalty == Penalty::kernel
                                             ? kernel_penalty_factor(recipe.terms, centers)
                                             : Matrix());
}

}  // namespace

std::unique_ptr<PathSolver> make_solver(const Recipe& recipe, const Rows& rows, bool penalised) {
  return solver_for(recipe, rows, rows.size(), rows, penalised);
}

std::unique_ptr<PathSolver> make_solver(const Recipe& recipe, const TrainingSet& set,
                                        bool penalised) {
  return solver_for(recipe, set, set.solver_rows(), set.held(), penalised);
}

Expansion with_weights(const Recipe& recipe, const Matrix& weights, const Rows& rows,
                       const RowVector& offset) {
  const Index tail = recipe.tail.terms();
  Expansion expansion{
      .terms = recipe.terms, .tail = recipe.tail, .coefficients = weights.topRows(tail)};
  if (tail > 0) {
    expansion.coefficients.row(0) += offset;
  }
  if (recipe.solver == SolverKind::cells) {
    take_cell_weights(recipe, weights.bottomRows(weights.rows() - tail), rows, expansion);
    return expansion;
  }
  for (Index first = tail; Term& term : expansion.terms) {
    if (recipe.solver == SolverKind::reduced) {
      term.weights = weights.middleRows(first, term.centers.rows());
      first += term.centers.rows();
    } else {
      term.centers = rows.x;
      term.weights = term.amplitude * weights.bottomRows(rows.size());
    }
    if (recipe.solver == SolverKind::iterative &&
        rows.size() > (used_coordinates(term.map).size() < kSpaceDimensions
                           ? kFewRows
                           : kLeastFastCentersInSpace)) {
      term.tolerance = recipe.tolerance.value_or(kUsualTolerance);
    }
  }
  return expansion;
}

PathScores path_scores(const TrainingSet& set, const Recipe& recipe, const Vector& lambdas,
                       std::span<const ErrorSums> errors) {
  return path_scores(lambdas, errors, set.solver_rows(), set.feature_moments().total_weight(),
                     set.hidden_scatter().sum(), set.rows() - recipe.tail.terms());
}

LooTrial try_recipe(const Recipe& recipe, const Rows& rows, std::optional<double> lambda) {
  try {
    const auto solver = make_solver(recipe, rows, lambda != 0.0);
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

}  // namespace rbfn::internal
