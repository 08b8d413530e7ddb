#pragma once

#include <vector>

#include "rbfn/selection/likelihood.hpp"

namespace rbfn::internal {

/// A recipe in a search, with the prior that goes with it.
struct Candidate {
  Recipe recipe{};
  FreeParameters free{};
  /// Whether it fits the logarithms of the targets.
  bool takes_logs = false;
  /// The logarithm of a neutral epsilon, around which the widths are expected.
  double neutral_width = 0;
  /// The typical row weight, against which lambda is set.
  double unit_lambda = 1;
  /// The standard deviation of the widths' logarithms about their mean. It is estimated from the
  /// data too, so the widths stay alike unless the data say otherwise.
  double width_spread = 1;
  /// Minus the log evidence, by Laplace's approximation (MacKay 1992). Lower is better.
  double score = HUGE_VAL;
  /// The part of the score that is not the likelihood.
  double complexity = 0;
  bool converged = true;
  /// What sets it apart from a plain network, and why it won.
  std::vector<Decision> decisions{};
};

struct SearchLimits {
  int most_steps = 0;
  /// It stops when a step promises less than this in the log posterior,
  double tolerance = 0;
  /// or when its steps no longer promise to reach this score.
  double to_beat = HUGE_VAL;
};

/// Newton steps on the posterior of the free parameters.
[[nodiscard]] Candidate search_likelihood(const LikelihoodData& data, Candidate start,
                                          const SearchLimits& limits);

}  // namespace rbfn::internal
