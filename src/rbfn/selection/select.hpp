#pragma once

#include <vector>

#include "rbfn/selection/plan.hpp"
#include "rbfn/selection/survey.hpp"

namespace rbfn::internal {

// The only step of a fit that chooses. Each choice goes into the plan's decisions.

/// Takes what the request gives and chooses the rest from the rows, all but lambda where that is
/// left to a path. There is a plan for each group of targets that share a kernel, in their order.
[[nodiscard]] std::vector<Plan> select_shapes(const Survey& survey, const Request& request);

/// Leaves nothing open.
[[nodiscard]] std::vector<Plan> select(const Survey& survey, const Request& request);

/// After rounding has ruined a solution: changes something that was chosen, and not given. Returns
/// false if there is nothing left to change.
[[nodiscard]] bool revise(Plan& plan, const Request& request);

}  // namespace rbfn::internal
