#pragma once

#include "rbfn/data/rows.hpp"

// Losses for each row of a block, whose outputs have the covariance A. `precision` is A^-1.

namespace rbfn::internal {

/// Of minus the log likelihood, with respect to A. The outputs share a variance, which is at its
/// best value.
[[nodiscard]] Matrix likelihood_derivatives(const Matrix& precision, const Matrix& y);

struct ClassLoss {
  double value = 0;
  /// Symmetric.
  Matrix d_covariance{};
  Vector d_link{};
};

/// The log loss of the classes, with each row left out in turn (Sundararajan and Keerthi 2001).
/// rows.y + offset are their shares. The probabilities are softmax(exp(link_0) f + the rest of
/// `link`).
[[nodiscard]] ClassLoss left_out_class_loss(const Matrix& precision, const Rows& rows,
                                            const RowVector& offset, const Vector& link);

}  // namespace rbfn::internal
