#pragma once

#include "rbfn/core/internal.hpp"
#include "rbfn/core/matrix.hpp"

namespace rbfn::internal {

/// b = A^-1 b for any symmetric A, whose lower triangle is spoilt (Bunch and Kaufman 1977). Returns
/// false if A is singular. One thread does it.
[[nodiscard]] bool solve_indefinite(MatrixSpan lower, MatrixSpan b);

}  // namespace rbfn::internal
