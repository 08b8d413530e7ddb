#pragma once

#include "rbfn/core/matrix.hpp"
#include "rbfn/data/rows.hpp"
#include "rbfn/solvers/error_sums.hpp"

namespace rbfn::internal {

/// A classifier's outputs for rows that it has not seen, beside their 0/1 targets and weights.
struct ClassSample {
  Matrix outputs{};
  Matrix targets{};
  Vector weights{};
};

/// From rows whose outputs have had `offset` taken off.
[[nodiscard]] ClassSample class_sample(const Rows& rows, const RowVector& offset,
                                       const LeftOut& left_out);

/// Row by row.
[[nodiscard]] Matrix softmax(const MatrixView& logits);

/// The inverse temperature at which the softmax of outputs that have not seen their own rows gives
/// those rows' classes the greatest likelihood. The targets are the classes' shares in each row.
/// They are softened by one row in all, so that classes with no error between them get a finite
/// answer.
[[nodiscard]] double calibrate_inverse_temperature(const ClassSample& sample);

/// Minus the log likelihood of the classes at that inverse temperature, with weights that
/// average 1.
[[nodiscard]] double calibrated_loss(const ClassSample& sample);

/// The weighted share of rows whose largest output is their class.
[[nodiscard]] double sample_accuracy(const ClassSample& sample);

}  // namespace rbfn::internal
