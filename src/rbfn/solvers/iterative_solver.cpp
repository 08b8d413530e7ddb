#include "rbfn/solvers/iterative_solver.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <limits>
#include <memory>

#include "rbfn/core/error.hpp"
#include "rbfn/core/memory.hpp"
#include "rbfn/core/parallel.hpp"
#include "rbfn/core/random.hpp"
#include "rbfn/data/quantile.hpp"
#include "rbfn/kernels/kernel_sum.hpp"
#include "rbfn/linalg/cholesky.hpp"
#include "rbfn/linalg/conjugate_gradients.hpp"
#include "rbfn/linalg/products.hpp"
#include "rbfn/solvers/sparse_inverse.hpp"
#include "rbfn/solvers/tolerances.hpp"
#include "rbfn/spatial/fast_product.hpp"

namespace rbfn::internal {
namespace {

using Eigen::indexing::all;

/// The inverse M, made to give weights that cancel the terms H too: M - M H (H'M H)^-1 H'M.
LinearMap with_constraints(LinearMap inverse, const Matrix& terms) {
  if (terms.cols() == 0) {
    return inverse;
  }
  Matrix images = inverse(terms);
  Matrix gram = product(transposed(terms), images);
  if (!cholesky(gram)) {
    throw NumericalError("the points do not determine the polynomial tail; use a lower degree");
  }
  whiten_rows(gram, images);
  return [inverse = std::move(inverse), images = std::move(images)](const Matrix& values) {
    Matrix weights = inverse(values);
    multiply_into(weights, 1, -1, images, product(transposed(images), values));
    return weights;
  };
}

/// The equations in the order of a hierarchy, and a solution on its way.
class Iteration {
 public:
  Iteration(PointCovariance covariance, const Matrix& tail, Matrix y)
      : covariance_(std::move(covariance)),
        y_(std::move(y)),
        sizes_(y_.cwiseAbs().colwise().maxCoeff().cwiseMax(1e-290)),
        triangle_(ThinQr(tail).r),
        basis_(tail),
        weights_(Matrix::Zero(y_.rows(), y_.cols())),
        coordinates_(Matrix::Zero(tail.cols(), y_.cols())) {
    whiten_rows(triangle_.transpose(), basis_);
  }

  [[nodiscard]] const PointCovariance& covariance() const { return covariance_; }
  [[nodiscard]] const Matrix& weights() const { return weights_; }
  [[nodiscard]] Matrix coefficients() const { return solve_upper(triangle_, coordinates_); }
  [[nodiscard]] Index steps() const { return steps_; }

  /// Returns the misfit that it reached. `least_variance` is about that of the innovations.
  double run(const LinearMap& inverse, double least_variance, double tolerance,
             const IterativeSettings& settings) {
    // Weights from the inverse alone show how exact the sums must be. The product must also stay
    // positive definite.
    Matrix start = y_;
    remove_tail(start);
    double accuracy = std::min(kernel_tolerance(covariance_.points.cols(), inverse(start),
                                                kSumErrorShare * tolerance * sizes_),
                               kDefiniteShare * least_variance);
    double misfit = HUGE_VAL;
    for (int round = 0; round < kMostRestarts && misfit > tolerance; ++round) {
      iterate(inverse, settings.sums_fast ? fast_product(accuracy) : direct_product(), tolerance,
              settings.preconditions ? kMostIterations : kMostPlainIterations);
      const double before = std::exchange(misfit, sampled_misfit());
      if (!(misfit < before / 3) || !settings.sums_fast) {
        break;
      }
      accuracy *= std::max(kSumErrorShare * tolerance / misfit / 2, 1e-3);
    }
    return misfit;
  }

 private:
  [[nodiscard]] LinearMap fast_product(double accuracy) const {
    return [sums = std::make_shared<FastProduct>(covariance_.kernel, covariance_.points, accuracy)](
               const Matrix& weights) { return (*sums)(weights); };
  }

  [[nodiscard]] LinearMap direct_product() const {
    return [this](const Matrix& weights) { return direct_sums(covariance_.points, weights); };
  }

  [[nodiscard]] Matrix direct_sums(const Matrix& points, const Matrix& weights) const {
    Matrix sums = Matrix::Zero(points.rows(), weights.cols());
    KernelSum(covariance_.kernel, covariance_.points, weights).add_to(points, sums);
    return sums;
  }

  /// Returns its coordinates.
  Matrix remove_tail(Matrix& values) const {
    Matrix coordinates = product(transposed(basis_), values);
    multiply_into(values, 1, -1, basis_, coordinates);
    return coordinates;
  }

  void iterate(const LinearMap& inverse, const LinearMap& sums, double tolerance,
               Index most_steps) {
    const ConjugateGradients solver{
        [&](const Matrix& weights) -> Matrix {
          Matrix image = sums(weights);
          image.noalias() += covariance_.noise.asDiagonal() * weights;
          return image;
        },
        inverse, [&](Matrix& residual) { coordinates_ += remove_tail(residual); },
        (1 - kSumErrorShare) * tolerance * sizes_, most_steps};
    // An attempt that went astray is no place to start from.
    if (!(own_misfit_ < 1e-2)) {
      weights_.setZero();
    }
    Matrix residual = own_misfit_ < 1e-2 ? Matrix(y_ - solver.multiply(weights_)) : y_;
    coordinates_.setZero();
    steps_ += solver.run(weights_, residual);
    own_misfit_ = relative(residual);
  }

  [[nodiscard]] double relative(const Matrix& misses) const {
    return (misses.cwiseAbs() * sizes_.cwiseInverse().asDiagonal()).maxCoeff<Eigen::PropagateNaN>();
  }

  /// At random rows, and at the heaviest, where the sums cancel most; or the iteration's own misfit
  /// at all rows, if that is larger.
  [[nodiscard]] double sampled_misfit() const {
    std::vector<Index> rows = RandomStream(1).sample(y_.rows(), std::min(y_.rows(), kCheckedRows));
    squared_row_norms(weights_).maxCoeff(&rows.back());
    const Matrix misses = y_(rows, all) - direct_sums(covariance_.points(rows, all), weights_) -
                          covariance_.noise(rows).asDiagonal() * weights_(rows, all) -
                          product(Matrix(basis_(rows, all)), coordinates_);
    const double misfit = relative(misses);
    return std::isfinite(misfit + own_misfit_) ? std::max(misfit, own_misfit_) : HUGE_VAL;
  }

  PointCovariance covariance_;
  Matrix y_;
  RowVector sizes_;
  /// The tail's design is basis_ * triangle_, with an orthonormal basis.
  Matrix triangle_;
  Matrix basis_;
  Matrix weights_;
  Matrix coordinates_;
  double own_misfit_ = HUGE_VAL;
  Index steps_ = 0;
};

}  // namespace

IterativeSolver::IterativeSolver(const KernelOnPoints& kernel, Matrix tail, Index linear_terms,
                                 const Vector& weights, Matrix y, IterativeSettings settings)
    : kernel_(kernel.kernel),
      points_(kernel.points(all, varying_axes(kernel.points))),
      tail_(std::move(tail)),
      linear_terms_(linear_terms),
      weights_(all_weights(weights, y.rows())),
      y_(std::move(y)),
      settings_(settings) {}

Solution IterativeSolver::solve(double lambda, const Extras& extras) {
  const Index size = y_.rows();
  require_memory_for_iteration(size, points_.cols(), y_.cols());
  PointCovariance covariance{
      kernel_, points_, lambda * weights_.cwiseInverse(),
      least_degree(kernel_) > 0 ? Matrix(tail_.middleCols(1, linear_terms_)) : Matrix()};
  auto hierarchy = std::make_optional<PointHierarchy>(points_, covariance.anchors(size));
  const std::vector<Index> rows = hierarchy->rows();
  Iteration iteration(std::exchange(covariance, {}).select(rows), tail_(rows, all), y_(rows, all));
  const SparseInverse sparse(iteration.covariance(), *hierarchy);
  hierarchy.reset();
  const Vector diagonal = sparse.diagonal();

  // The sparse inverse cancels the kernel's least tail by itself.
  const Index cancelled = settings_.preconditions ? iteration.covariance().tail_terms() : 0;
  const LinearMap inverse = with_constraints(
      [&](const Matrix& values) { return settings_.preconditions ? sparse(values) : values; },
      tail_(rows, Eigen::seqN(cancelled, tail_.cols() - cancelled)));
  const double tolerance = settings_.tolerance.value_or(kUsualTolerance);
  const double misfit = iteration.run(inverse, 1 / quantile(diagonal, 0.99), tolerance, settings_);
  if (!(misfit <= settings_.tolerance.value_or(kLoosestTolerance))) {
    throw NumericalError(
        fmt::format("after {} iterations the solution for lambda = {} is off by {:.1e} of the "
                    "targets' size, where the "
                    "tolerance is {:.0e}; use a larger lambda or tolerance, a narrower width or a "
                    "rougher kernel",
                    iteration.steps(), lambda, misfit, tolerance));
  }

  Solution solution{.lambda = lambda,
                    .weights = Matrix(tail_.cols() + size, y_.cols()),
                    .residual = misfit,
                    .iterations = iteration.steps()};
  solution.weights.topRows(tail_.cols()) = iteration.coefficients();
  auto weights = solution.weights.bottomRows(size);
  weights(rows, all) = iteration.weights();
  Vector inverse_diagonal(size);
  inverse_diagonal(rows) = diagonal;
  solution.errors = errors_of(lambda, weights, inverse_diagonal);
  if (extras.kept_rows > 0) {
    solution.left_out = {inverse_diagonal.cwiseInverse().asDiagonal() * weights,
                         inverse_diagonal.cwiseInverse()};
  }
  return solution;
}

ErrorSums IterativeSolver::errors_of(double lambda, const Matrix& weights,
                                     const Vector& inverse_diagonal) const {
  ErrorSums sums(y_.cols());
  const Matrix squares = weights.cwiseAbs2();
  sums.training = lambda * lambda * product(transposed(squares), weights_.cwiseInverse());
  sums.loo = product(transposed(squares), weights_.cwiseQuotient(inverse_diagonal.cwiseAbs2()));
  sums.standardized = product(transposed(squares), inverse_diagonal.cwiseInverse());
  // The trace would be a small difference of approximate sums.
  sums.leverage = std::numeric_limits<double>::quiet_NaN();
  return sums;
}

std::vector<std::optional<Matrix>> IterativeSolver::solve_each(const Vector& lambdas) {
  std::vector<std::optional<Matrix>> each(lambdas.size());
  for (Index i = 0; i < lambdas.size(); ++i) {
    try {
      each[i] = solve(lambdas(i), {}).weights;
    } catch (const NumericalError&) {
      each[i].reset();
    }
  }
  return each;
}

void IterativeSolver::take_blocks(const std::vector<Index>& order) {
  blocks_.clear();
  block_rows_ = 0;
  for (const std::vector<Index>& rows : spread_cells(order, kPathBlock, kPathBlocks)) {
    blocks_.emplace_back(
        KernelSystem({{kernel_, points_(rows, all)}}, tail_(rows, all), weights_(rows)),
        y_(rows, all));
    block_rows_ += std::ssize(rows);
  }
}

std::vector<ErrorSums> IterativeSolver::errors_each(const Vector& lambdas) {
  if (blocks_.empty()) {
    static_cast<void>(natural_path());
  }
  return block_errors(lambdas);
}

std::vector<ErrorSums> IterativeSolver::block_errors(const Vector& lambdas) {
  std::vector<std::vector<ErrorSums>> parts(blocks_.size());
  parallel_for(std::ssize(parts),
               [&](Index block) { parts[block] = blocks_[block].errors_each(lambdas); });
  std::vector<ErrorSums> sums(lambdas.size(), ErrorSums(y_.cols()));
  for (Index i = 0; i < lambdas.size(); ++i) {
    for (const std::vector<ErrorSums>& part : parts) {
      // A block along a straight line may leave a term of the tail to one row.
      sums[i] += part.back().loo.allFinite() ? part[i] : ErrorSums(y_.cols());
    }
    sums[i] *= static_cast<double>(y_.rows()) / static_cast<double>(block_rows_);
  }
  return sums;
}

PathSolver::Path IterativeSolver::natural_path() {
  // Blocks that are smoothed nearly flat say nothing of lambda, which is the same for thinned rows.
  for (std::vector<Index> order = kd_order(points_);; order = thinned(order, kPathThinning)) {
    take_blocks(order);
    Path path{blocks_.front().natural_path().lambdas, {}};
    path.errors = block_errors(path.lambdas);
    if (std::ssize(order) < kPathThinning * kPathBlock ||
        path.errors[best_by_loo(path.errors)].leverage >
            kLeastPathLeverage * static_cast<double>(y_.rows())) {
      return path;
    }
  }
}

void require_memory_for_iteration(Index points, Index dimensions, Index outputs) {
  // The sparse inverse, and the vectors of the iteration and the product.
  require_memory(points, 45 * dimensions + 15 * outputs, 1,
                 "use fewer rows, or fewer centres, such as centers = 2000");
}

}  // namespace rbfn::internal
