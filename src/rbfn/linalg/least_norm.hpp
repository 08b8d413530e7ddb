#pragma once

#include <optional>

#include "rbfn/core/internal.hpp"
#include "rbfn/core/matrix.hpp"

namespace rbfn::internal {

/// The least-norm solution for the ridge_triangle() of a design of `rows` rows, in O(columns^2).
///
/// Inverse iteration finds up to a few null vectors v, and an equation v'w = 0 rules out each (Chan
/// 1987). It gives nothing if there are more, or if a singular value may be near the rank's cutoff;
/// only an SVD can tell then.
[[nodiscard]] std::optional<Matrix> least_norm_solution(Matrix triangle, Index rows);

}  // namespace rbfn::internal
