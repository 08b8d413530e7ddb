#pragma once

#include "rbfn/core/internal.hpp"
#include "rbfn/core/matrix.hpp"

namespace rbfn::internal {

struct Eigensystem {
  /// Ascending.
  Vector values;
  /// A column for each value.
  Matrix vectors;
};

/// Of the symmetric matrix with this lower triangle.
[[nodiscard]] Eigensystem symmetric_eigensystem(Matrix lower);

/// Throws DataError beyond the size that LAPACK can decompose. Call it before building the matrix.
void check_eigensystem_size(Index size);

}  // namespace rbfn::internal
