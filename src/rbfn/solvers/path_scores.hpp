#pragma once

#include "rbfn/core/matrix.hpp"

namespace rbfn {

/// How the fit does at each lambda. With H the matrix that maps the targets to the fitted values
/// and r the residuals, errors are means over the n rows and the outputs.
struct PathScores {
  Vector lambdas{};
  /// trace(H).
  Vector degrees_of_freedom{};
  Vector training_mse{};
  /// The mean of (r_i / (1 - H_ii))^2.
  Vector loo_mse{};
  /// training_mse / (1 - trace(H) / n)^2.
  Vector gcv{};
  /// -2 log p(y) up to a constant, with the penalty as a normal prior and the likeliest noise:
  /// n log(|r|^2 + the penalty) + sum_i log(1 + s_i^2 / lambda). It is infinite at lambda = 0.
  Vector deviance{};
};

}  // namespace rbfn
