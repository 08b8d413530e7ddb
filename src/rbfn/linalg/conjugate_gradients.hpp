#pragma once

#include <functional>

#include "rbfn/core/internal.hpp"
#include "rbfn/core/matrix.hpp"

namespace rbfn::internal {

using LinearMap = std::function<Matrix(const Matrix&)>;

/// Preconditioned conjugate gradients (Hestenes and Stiefel 1952), for each column on its own.
struct ConjugateGradients {
  /// Both are symmetric, and positive definite on the range of the second.
  LinearMap multiply;
  LinearMap precondition;
  /// Takes out of a residual what the preconditioner cannot see. It may be empty.
  std::function<void(Matrix&)> project{};
  /// For each column, the largest entry of a residual that is small enough.
  RowVector enough;
  Index most_steps = 0;

  /// Improves x, whose residual is given and kept up to date, and returns the number of steps. It
  /// gives up early where rounding makes a map indefinite, or the residual no longer falls.
  Index run(Matrix& x, Matrix& residual) const;
};

}  // namespace rbfn::internal
