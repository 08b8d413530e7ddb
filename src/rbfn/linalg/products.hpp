#pragma once

#include "rbfn/core/internal.hpp"
#include "rbfn/core/matrix.hpp"

// Matrix products on the BLAS. Large ones are cut into blocks of fixed size that run in parallel,
// so the bits do not depend on the thread count.

namespace rbfn::internal {

/// A factor of a product: a matrix, or transposed(matrix).
struct Factor {
  MatrixView matrix;
  bool transpose = false;

  template <class Dense>
  Factor(const Eigen::MatrixBase<Dense>& dense, bool flip = false)
      : matrix(dense.derived()), transpose(flip) {}

  [[nodiscard]] Index rows() const { return transpose ? matrix.cols() : matrix.rows(); }
  [[nodiscard]] Index cols() const { return transpose ? matrix.rows() : matrix.cols(); }
};

template <class Dense>
[[nodiscard]] Factor transposed(const Eigen::MatrixBase<Dense>& matrix) {
  return {matrix, true};
}

/// c = keep * c + alpha * a * b. With keep = 0, c need not be initialised.
void multiply_into(MatrixSpan c, double keep, double alpha, const Factor& a, const Factor& b);

[[nodiscard]] Matrix product(const Factor& a, const Factor& b);

[[nodiscard]] Vector squared_row_norms(const MatrixView& a);

/// The largest absolute value in each column, and never 0.
[[nodiscard]] RowVector column_sizes(const MatrixView& a);

/// a -= u u'a, for u of length 1.
void remove_direction(const Vector& u, MatrixSpan a);

/// Adds a'a to the lower triangle of `lower`.
void add_gram(const MatrixView& a, MatrixSpan lower);

/// Subtracts a a' from the lower triangle of `lower`. One thread does it.
void subtract_outer(const MatrixView& a, MatrixSpan lower);

/// A square matrix of this size, with the lower triangle of a'a in its corner and 0 elsewhere. Tall
/// matrices are shared out by rows, and wide ones by columns.
[[nodiscard]] Matrix gram_of(const MatrixView& a, Index size);

/// Subtracts a b' + b a' from the lower triangle of `lower`.
void subtract_symmetric(const MatrixView& a, const MatrixView& b, MatrixSpan lower);

/// The symmetric matrix with this lower triangle, times x.
[[nodiscard]] Matrix symmetric_product(const MatrixView& lower, const MatrixView& x);

/// A quick estimate, from column sums, of the size of the largest eigenvalue of the symmetric
/// matrix with this lower triangle.
[[nodiscard]] double symmetric_norm(const MatrixView& lower);

}  // namespace rbfn::internal
