#include "rbfn/solvers/low_rank_system.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "rbfn/core/large_matrix.hpp"
#include "rbfn/core/memory.hpp"
#include "rbfn/core/parallel.hpp"
#include "rbfn/core/progress.hpp"
#include "rbfn/linalg/cholesky.hpp"
#include "rbfn/linalg/conjugate_gradients.hpp"
#include "rbfn/linalg/products.hpp"
#include "rbfn/solvers/gram_condition.hpp"

namespace rbfn::internal {
namespace {

constexpr Index kRowBlock = 256;

/// The rows at even steps of the running sum of `left`. Unlike the largest, they lie apart.
std::vector<Index> candidates_by(const Vector& left) {
  const double step = left.sum() / kPivotCandidates;
  std::vector<Index> rows;
  double to_next = step / 2;
  for (Index i = 0; i < left.size(); ++i) {
    if (to_next -= left(i); to_next < 0) {
      rows.push_back(i);
      to_next = step + std::fmod(to_next, step);
    }
  }
  return rows;
}

/// Adds columns to the first `rank` of the factor of D K D, and returns their number. `left` is the
/// diagonal of what the factor lacks.
Index add_pivots(const KernelSystem& system, MatrixSpan factor, Index rank, Vector& left) {
  const Matrix& points = system.kernels().front().points;
  const Vector& roots = system.root_weights();
  const auto fill_rest = [&](const MatrixView& own, const VectorView& own_roots,
                             const MatrixView& own_factor, const std::vector<Index>& pivots,
                             const MatrixView& pivot_factor, MatrixSpan rest) {
    fill_kernel(system.kernel(), own, points(pivots, Eigen::indexing::all), rest);
    rest = own_roots.asDiagonal() * rest * roots(pivots).eval().asDiagonal();
    multiply_into(rest, 1, -1, own_factor, transposed(pivot_factor));
  };

  const std::vector<Index> candidates = candidates_by(left);
  const Matrix known = factor(candidates, Eigen::seqN(0, rank));
  Matrix corner(known.rows(), known.rows());
  fill_rest(points(candidates, Eigen::indexing::all), roots(candidates), known, candidates, known,
            corner);
  const std::vector<Index> chosen =
      pivoted_cholesky(corner, kLeastPivotShare * corner.diagonal().maxCoeff());
  const Index count = std::ssize(chosen);
  const Matrix pivot_factor = known(chosen, Eigen::indexing::all);
  std::vector<Index> pivots(count);
  std::ranges::transform(chosen, pivots.begin(), [&](Index k) { return candidates[k]; });

  parallel_blocks(count > 0 ? points.rows() : 0, kRowBlock, [&](Index first, Index size) {
    auto added = factor.block(first, rank, size, count);
    fill_rest(points.middleRows(first, size), roots.segment(first, size),
              factor.block(first, 0, size, rank), pivots, pivot_factor, added);
    whiten_rows(corner.topLeftCorner(count, count), added);
    left.segment(first, size) = (left.segment(first, size) - squared_row_norms(added)).cwiseMax(0);
  });
  return count;
}

/// The rank at which the trace of what the factor lacks is under `goal`, or 0.
Index factor_to(const KernelSystem& system, double goal, Index most_rank, MatrixSpan factor) {
  Vector left = system.root_weights().cwiseAbs2();
  Index rank = 0;
  for (double trace = left.sum();;) {
    const Index added = add_pivots(system, factor, rank, left);
    const double before = std::exchange(trace, left.sum());
    rank += added;
    report("factoring", static_cast<double>(rank) / static_cast<double>(most_rank + factor.cols()));
    if (trace <= goal) {
      return rank;
    }
    // The trace falls ever more slowly, so it will take more pivots than these.
    const double needed =
        static_cast<double>(added) * std::log(trace / goal) / std::log(before / trace);
    if (!(trace < before && needed < static_cast<double>(most_rank - rank))) {
      return 0;
    }
  }
}

/// A factor's first columns are a factor too. This is how many of them reach the trace, from the
/// squares of their lengths.
Index rank_for(const Vector& squares, double trace) {
  Index rank = 1;
  for (double sum = squares(0); rank < squares.size() && sum < trace; ++rank) {
    sum += squares(rank);
  }
  return rank;
}

}  // namespace

LowRankSystem::LowRankSystem(const KernelSystem& system, Vector lambdas, Index most_rank)
    : system_(&system),
      lambdas_(std::move(lambdas)),
      columns_(large_matrix(system.size(), system.tail_size() + most_rank + kPivotCandidates + 1)) {
}

std::optional<LowRankSystem> LowRankSystem::of(const KernelSystem& system, const Vector& lambdas,
                                               LowRankUse use) {
  const Index rows = system.size();
  const Index q = system.tail_size();
  const double trace = system.root_weights().squaredNorm();
  if (rows < use.least_rows || system.kernels().size() > 1 ||
      traits_of(system.kernel()).smoothness != KernelTraits::kAny ||
      !is_positive_definite(system.kernel()) || lambdas.minCoeff() < kLeastLowRankLambda * trace) {
    return std::nullopt;
  }
  const Index most_rank = rows / use.rows_per_rank;
  LowRankSystem found(system, lambdas, most_rank);
  Matrix& columns = found.columns_;
  const Index rank = factor_to(system, use.share_of_lambda * lambdas.minCoeff(), most_rank,
                               columns.rightCols(columns.cols() - q));
  report("factoring", 1);
  if (rank == 0) {
    return std::nullopt;
  }
  system.tail_qr().apply(columns.leftCols(q).setIdentity());
  found.used_columns_ = q + rank;
  const Matrix gram = gram_of(columns.leftCols(q + rank), q + rank);
  found.norm_ = symmetric_norm(gram.bottomRightCorner(rank, rank));
  std::vector<Index> sizes;
  for (const double lambda : lambdas) {
    sizes.push_back(q + rank_for(gram.diagonal().tail(rank), trace - use.share_of_lambda * lambda));
  }
  const Index values = std::inner_product(sizes.begin(), sizes.end(), sizes.begin(), Index{0});
  // Many lambdas of one size do better with a decomposition that they share.
  if (values > kMostLowRankStorage * rows * rows) {
    return std::nullopt;
  }
  require_memory(rows, q + rank + (gram.size() + values) / rows, 1, "use fewer centres or lambdas");
  for (Index i = 0; i < lambdas.size(); ++i) {
    Matrix& factor = found.factors_.emplace_back(gram.topLeftCorner(sizes[i], sizes[i]));
    factor.diagonal().tail(sizes[i] - q).array() += lambdas(i);
    if (!factor_gram(factor, rows)) {
      return std::nullopt;
    }
  }
  return found;
}

Matrix LowRankSystem::solve_roughly(const MatrixView& y) const {
  const Index outputs = y.cols() / lambdas_.size();
  const auto design = columns_.leftCols(used_columns_);
  const auto roots = system_->root_weights().asDiagonal();
  Matrix residuals = roots * y;
  Matrix coefficients = product(transposed(design), residuals);
  for (Index first = 0; const Matrix& factor : factors_) {
    auto own = coefficients.middleCols(std::exchange(first, first + outputs), outputs);
    cholesky_solve(factor, own.topRows(factor.rows()));
    own.bottomRows(own.rows() - factor.rows()).setZero();
  }
  multiply_into(residuals, 1, -1, design, coefficients);
  const Index q = system_->tail_size();
  Matrix solution(q + y.rows(), y.cols());
  solution.topRows(q) = solve_upper(system_->tail_qr().r, coefficients.topRows(q));
  for (Index k = 0; k < y.cols(); ++k) {
    solution.col(k).tail(y.rows()) = roots * residuals.col(k) / lambdas_(k / outputs);
  }
  return solution;
}

LowRankSystem::Solutions LowRankSystem::solve(const MatrixView& y) const {
  const Index rows = y.rows();
  const Matrix targets = y.replicate(1, lambdas_.size());
  Matrix weights = solve_roughly(targets);
  // The rows for P'w = 0 stay 0, since the preconditioner keeps that condition.
  const auto left_side = [&](const Matrix& solutions) {
    Matrix sums = Matrix::Zero(solutions.rows(), solutions.cols());
    sums.bottomRows(rows) = system_->left_side(solutions, lambdas_);
    return sums;
  };
  Matrix misfit = -left_side(weights);
  misfit.bottomRows(rows) += targets;
  const ConjugateGradients iteration{
      .multiply = left_side,
      .precondition = [&](const Matrix& misses) { return solve_roughly(misses.bottomRows(rows)); },
      .enough = kLowRankMisfit * column_sizes(targets),
      .most_steps = kMostLowRankSteps};
  iteration.run(weights, misfit);
  return {weights + iteration.precondition(misfit), misfit.bottomRows(rows)};
}

Vector LowRankSystem::inverse_diagonal() const {
  const Matrix& factor = factors_.front();
  Vector leverages(columns_.rows());
  parallel_blocks(leverages.size(), kRowBlock, [&](Index first, Index size) {
    Matrix rows = columns_.block(first, 0, size, factor.rows());
    whiten_rows(factor, rows);
    leverages.segment(first, size) = squared_row_norms(rows);
  });
  return (1 - leverages.array()) / lambdas_(0);
}

}  // namespace rbfn::internal
