#pragma once

#include <optional>

#include "rbfn/core/internal.hpp"
#include "rbfn/core/matrix.hpp"

namespace rbfn::internal {

struct RefinedSolution {
  Matrix x;
  /// An estimate for A.
  double least_eigenvalue = 0;
};

/// Solves A x = b for the positive definite A with this lower triangle, to the accuracy of a
/// Cholesky solve in double, in little over half its time: a factor in single precision
/// preconditions conjugate gradients. Returns nothing if A is too ill-conditioned for that. An
/// exact fit of 2,000 rows is 1.4 times as fast with it.
[[nodiscard]] std::optional<RefinedSolution> refined_solve(const MatrixView& lower,
                                                           const MatrixView& b);

}  // namespace rbfn::internal
