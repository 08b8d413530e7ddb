#include "rbfn/solvers/low_rank_system.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "rbfn/core/large_matrix.hpp"
#include "rbfn/core/parallel.hpp"
#include "rbfn/core/progress.hpp"
#include "rbfn/linalg/cholesky.hpp"
#include "rbfn/linalg/products.hpp"
#include "rbfn/solvers/gram_condition.hpp"
#include "rbfn/solvers/tolerances.hpp"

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
  for (double trace = left.sum(); trace > goal;) {
    const Index added = add_pivots(system, factor, rank, left);
    const double before = std::exchange(trace, left.sum());
    rank += added;
    report("factoring", static_cast<double>(rank) / static_cast<double>(most_rank + factor.cols()));
    // The trace falls ever more slowly, so it will take more pivots than these.
    const double needed =
        static_cast<double>(added) * std::log(trace / goal) / std::log(before / trace);
    if (trace > goal && !(trace < before && needed < static_cast<double>(most_rank - rank))) {
      return 0;
    }
  }
  return rank;
}

}  // namespace

std::optional<LowRankSystem> LowRankSystem::of(const KernelSystem& system, double lambda,
                                               Index most_rank) {
  const Index rows = system.size();
  const Index q = rows - system.projected_size();
  const Vector& roots = system.root_weights();
  const double goal = kLowRankShareOfLambda * lambda;
  if (rows < kLeastLowRankRows || system.kernels().size() > 1 ||
      traits_of(system.kernel()).smoothness != KernelTraits::kAny ||
      !is_positive_definite(system.kernel()) || goal < kLeastTraceShare * roots.squaredNorm()) {
    return std::nullopt;
  }
  LowRankSystem found;
  found.columns_ = large_matrix(rows, q + most_rank + kPivotCandidates + 1);
  const Index rank =
      factor_to(system, goal, most_rank, found.columns_.rightCols(found.columns_.cols() - q));
  report("factoring", 1);
  if (rank == 0) {
    return std::nullopt;
  }
  system.tail_qr().apply(found.columns_.leftCols(q).setIdentity());
  found.factor_ = gram_of(found.columns_.leftCols(q + rank), q + rank);
  found.norm_ = symmetric_norm(found.factor_.bottomRightCorner(rank, rank));
  found.factor_.diagonal().tail(rank).array() += lambda;
  found.lambda_ = lambda;
  found.tail_triangle_ = system.tail_qr().r;
  found.root_weights_ = roots;
  return factor_gram(found.factor_, rows) ? std::optional(std::move(found)) : std::nullopt;
}

Matrix LowRankSystem::solve(const MatrixView& y) const {
  Matrix residuals = root_weights_.asDiagonal() * y;
  Matrix coefficients = product(transposed(design()), residuals);
  cholesky_solve(factor_, coefficients);
  multiply_into(residuals, 1, -1, design(), coefficients);
  const Index q = tail_triangle_.cols();
  Matrix solution(q + y.rows(), y.cols());
  solution.topRows(q) = solve_upper(tail_triangle_, coefficients.topRows(q));
  solution.bottomRows(y.rows()) = root_weights_.asDiagonal() * residuals / lambda_;
  return solution;
}

Vector LowRankSystem::inverse_diagonal() const {
  Vector leverages(columns_.rows());
  parallel_blocks(leverages.size(), kRowBlock, [&](Index first, Index size) {
    Matrix rows = design().middleRows(first, size);
    whiten_rows(factor_, rows);
    leverages.segment(first, size) = squared_row_norms(rows);
  });
  return (1 - leverages.array()) / lambda_;
}

}  // namespace rbfn::internal
