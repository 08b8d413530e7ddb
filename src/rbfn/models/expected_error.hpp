#pragma once

#include "rbfn/models/summary.hpp"
#include "rbfn/selection/solve.hpp"
#include "rbfn/selection/survey.hpp"

namespace rbfn::internal {

struct ExpectedError {
  ErrorEstimate by = ErrorEstimate::leave_one_out;
  /// For each of the plan's targets, or a classifier's accuracy. Empty for `leave_one_out`.
  Vector value{};
};

/// Cross-validates a plan where its leave-one-out error flatters it: by whole neighbourhoods, and
/// on small tables with the search repeated. An automatic fit's deviations widen to match.
[[nodiscard]] ExpectedError expected_error(const Survey& survey, const Request& request,
                                           const Plan& plan, Solved& solved);

}  // namespace rbfn::internal
