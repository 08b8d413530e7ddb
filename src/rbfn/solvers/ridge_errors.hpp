#pragma once

#include <functional>
#include <vector>

#include "rbfn/solvers/design.hpp"
#include "rbfn/solvers/error_sums.hpp"
#include "rbfn/solvers/ridge_spectrum.hpp"
#include "rbfn/solvers/solver.hpp"

// Passes over a design that measure how well solutions fit it.

namespace rbfn::internal {

/// For each lambda. Cost: O(rows columns^2) once, then O(rows columns) a lambda.
[[nodiscard]] std::vector<ErrorSums> spectrum_errors(const Design& design,
                                                     const RidgeSpectrum& spectrum,
                                                     const VectorView& lambdas);

/// Gives H_ii for rows of the design, and may spoil them.
using Leverages = std::function<Vector(MatrixSpan a)>;

/// For one solution. Without `leverages` only the training error is summed. `left_out` gets
/// the rows that the extras ask to keep.
[[nodiscard]] ErrorSums solution_errors(const Design& design, const Matrix& weights,
                                        const Leverages& leverages, const Extras& extras,
                                        LeftOut& left_out);

/// A'(y - A weights).
[[nodiscard]] Matrix residual_correlations(const Design& design, const Matrix& weights);

}  // namespace rbfn::internal
