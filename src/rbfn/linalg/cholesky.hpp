#pragma once

#include <vector>

#include "rbfn/core/internal.hpp"
#include "rbfn/core/matrix.hpp"

// The Cholesky factor L of A = L L', and what follows from it. Only lower triangles are read. The
// work is cut into blocks of fixed size, so the bits do not depend on the thread count.

namespace rbfn::internal {

/// Replaces A by L. Returns false, with A spoilt, if A is not positive definite to rounding.
[[nodiscard]] bool cholesky(MatrixSpan lower);
[[nodiscard]] bool cholesky(Eigen::Ref<Eigen::MatrixXf> lower);

/// Takes the largest pivot that is left, until none exceeds `least`, and returns their rows. The
/// top left corner becomes the factor of those rows.
[[nodiscard]] std::vector<Index> pivoted_cholesky(MatrixSpan lower, double least);

/// b = L^-1 b.
void solve_lower(const MatrixView& lower, MatrixSpan b);

/// b = L'^-1 b.
void solve_lower_transposed(const MatrixView& lower, MatrixSpan b);

/// b = A^-1 b.
void cholesky_solve(const MatrixView& lower, MatrixSpan b);
void cholesky_solve(const Eigen::Ref<const Eigen::MatrixXf>& lower, Eigen::Ref<Eigen::MatrixXf> b);

/// rows = rows L'^-1, so that a row r gets the squared length r A^-1 r'.
void whiten_rows(const MatrixView& lower, MatrixSpan rows);

/// b = L b, for a lower triangular b whose upper triangle is 0.
void multiply_lower(const MatrixView& lower, MatrixSpan b);

/// Replaces L by L^-1, and its upper triangle by 0. One thread does it.
void invert_lower(MatrixSpan lower);

/// All of L'L. After invert_lower() that is A^-1, sooner than cholesky_inverse() has it on one
/// thread.
[[nodiscard]] Matrix lower_gram(Matrix lower);

/// b = L b, or L'b. Most BLAS kernels do this about twice as fast as they solve.
void multiply_by_lower(const MatrixView& lower, bool transpose, MatrixSpan b);

/// `count` columns of L^-1 from `first` on, without the zero rows above `first`.
[[nodiscard]] Matrix inverse_factor_columns(const MatrixView& lower, Index first, Index count);

/// All of A^-1. Cost: twice that of the factor.
[[nodiscard]] Matrix cholesky_inverse(const MatrixView& lower);

/// A fixed vector with no pattern, and from its solution A^-1 probe an estimate of the least
/// eigenvalue of A. This costs one solve, where LAPACK's estimator takes five or more.
[[nodiscard]] Vector condition_probe(Index size);
[[nodiscard]] double least_eigenvalue(const VectorView& probe, const VectorView& solution);

}  // namespace rbfn::internal
