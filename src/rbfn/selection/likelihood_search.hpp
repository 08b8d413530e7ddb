#pragma once

#include "rbfn/selection/likelihood.hpp"

namespace rbfn::internal {

/// The least lambda at which a likelihood is computed; Cholesky is safe with it on a few thousand
/// rows.
constexpr double kLeastLikelihoodLambda = 1e-10;

/// A place in the search, with the prior that goes with it.
struct SearchState {
  Hyperparameters at{};
  FreeParameters free{};
  /// The logarithm of a neutral epsilon, around which the widths are expected.
  double neutral_width = 0;
  /// The typical row weight, against which lambda is set.
  double unit_lambda = 1;
  /// The standard deviation of the widths' logarithms about their mean. It is estimated from the
  /// data too, so the widths stay alike unless the data say otherwise.
  double width_spread = 1;
  /// Minus the log evidence, by Laplace's approximation. Lower is better.
  double score = 0;
  /// The part of the score that is not the likelihood.
  double complexity = 0;
  bool converged = true;
};

/// Newton steps on the posterior of the free parameters, until a step promises less than
/// `tolerance` in its logarithm.
[[nodiscard]] SearchState search_likelihood(const LikelihoodData& data, SearchState start,
                                            int most_steps, double tolerance);

}  // namespace rbfn::internal
