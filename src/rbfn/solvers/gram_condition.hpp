#pragma once

#include <optional>

#include "rbfn/core/internal.hpp"
#include "rbfn/core/matrix.hpp"

namespace rbfn::internal {

/// An estimate of the condition number of the Gram matrix L L' that has this diagonal, with its
/// columns scaled to length 1. That is what limits Cholesky.
[[nodiscard]] double balanced_condition(const MatrixView& factor, const VectorView& diagonal);

/// Replaces the lower triangle of the regularised Gram matrix of a design by its Cholesky factor.
/// Returns its balanced condition number, or nothing if a refined solution would not be accurate.
[[nodiscard]] std::optional<double> factor_gram(MatrixSpan lower, Index rows);

}  // namespace rbfn::internal
