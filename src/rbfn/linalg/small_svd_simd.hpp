#pragma once

#include <cstddef>

#include "rbfn/core/internal.hpp"

namespace rbfn::internal::simd {

// Golub and Reinsch's SVD for small matrices, and the QR that its first steps make. A sweep over
// seeds is 1.46 times as fast with it as with LAPACK's.

/// Columns start on a 64-byte boundary, and their lengths are multiples of this, padded with 0.
constexpr std::ptrdiff_t kSvdPadding = 8;

/// A stands above the identity, and the right-hand sides y stand beside A. No entry of A exceeds
/// about 1, and A has no fewer rows than columns.
struct SvdWork {
  double* data = nullptr;
  /// Of A, and of A and the identity together; both padded.
  std::ptrdiff_t rows = 0;
  std::ptrdiff_t stride = 0;
  std::ptrdiff_t columns = 0;
  std::ptrdiff_t outputs = 0;
  /// `columns` values each.
  double* diagonal = nullptr;
  double* above = nullptr;
  /// `stride` values, aligned as a column is.
  double* scratch = nullptr;
};

/// Golub and Reinsch's SVD. It leaves the singular values, with either sign and in no order, in
/// `diagonal`, V in place of the identity, and U'y in the first rows of y. Returns false if it does
/// not converge.
[[nodiscard]] bool small_svd(const SvdWork& work);

/// Householder's QR of A, which needs neither the identity, `above` nor `scratch`. It writes the
/// transpose of [R Q'y], (columns + outputs) x columns, from the diagonal down.
void small_qr(const SvdWork& work, double* transposed);

}  // namespace rbfn::internal::simd
