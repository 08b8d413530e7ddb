#pragma once

#include "rbfn/core/internal.hpp"
#include "rbfn/core/matrix.hpp"

namespace rbfn::internal {

/// The Householder QR of a tall, thin matrix: A = Q [R; 0], with Q = I - V T V'.
struct ThinQr {
  /// n x q, q x q and q x q.
  Matrix v;
  Matrix t;
  Matrix r;

  explicit ThinQr(const MatrixView& a);

  /// b = Q b, b = Q' b, and rows = rows Q.
  void apply(MatrixSpan b) const;
  void apply_transposed(MatrixSpan b) const;
  void apply_right(MatrixSpan rows) const;

  /// S = Q' S Q, for the symmetric S with this lower triangle. Cost: O(n^2 q).
  void transform_symmetric(MatrixSpan lower) const;
};

/// Takes more rows into a QR factorisation: the upper triangle R becomes the R of [R; rows]. It
/// starts as 0. The rows are spoilt.
void absorb_rows(MatrixSpan triangle, MatrixSpan rows);

/// The transpose of [R Q'y], for the QR of A above sqrt(lambda) I and for y above 0. Its first rows
/// are the Cholesky factor of A'A + lambda I, up to signs. Cost: 2 rows columns^2.
[[nodiscard]] Matrix ridge_triangle(const MatrixView& a, const MatrixView& y, double lambda);

/// R^-1 b.
[[nodiscard]] Matrix solve_upper(const MatrixView& triangle, Matrix b);

}  // namespace rbfn::internal
