#pragma once

#include "rbfn/core/matrix.hpp"

// Least squares and ridge regression on a design matrix in memory:
//
//   w = argmin |y - A w|^2 + lambda |w|^2   (no 1/n factor)
//
// lambda = 0 gives the minimum-norm solution, without the singular values below
// eps * max(rows, columns) * s_max.

namespace rbfn {

/// The weights (columns x outputs) for one lambda, by the fastest route that is accurate here:
/// Cholesky on A'A + lambda I if that is well conditioned, else QR, and the SVD of its triangle if
/// the rank is in doubt.
[[nodiscard]] Matrix ridge(const MatrixView& a, const MatrixView& y, double lambda);

/// columns x (lambdas * outputs): the weights of each lambda side by side. They come from one
/// eigendecomposition of A'A if that is accurate for the least lambda, and else from one SVD.
[[nodiscard]] Matrix ridge_each(const MatrixView& a, const MatrixView& y,
                                const VectorView& lambdas);

/// Least squares by Householder QR with no rank cutoff, for a design of full column rank. One
/// step of refinement in extended precision follows.
[[nodiscard]] Matrix least_squares_qr(const MatrixView& a, const MatrixView& y);

/// Throws DataError unless a and y are finite and have the same number of rows, which is not 0.
void check_design(const MatrixView& a, const MatrixView& y);

}  // namespace rbfn
