#pragma once

#include "rbfn/core/internal.hpp"
#include "rbfn/core/matrix.hpp"

namespace rbfn::internal {

/// What least squares needs of A = U S V', for an n x m matrix A and right-hand sides y.
struct ProjectedSvd {
  /// m values, descending; those beyond n are 0.
  Vector singular_values;
  /// m x m.
  Matrix v;
  /// U'y, m x outputs.
  Matrix projections;
};

[[nodiscard]] ProjectedSvd projected_svd(const MatrixView& a, const MatrixView& y);

/// Throws DataError beyond the size that LAPACK can decompose. Call it before building the matrix.
void check_svd_size(Index columns);

}  // namespace rbfn::internal
