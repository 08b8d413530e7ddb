#pragma once

#include "rbfn/selection/plan.hpp"

namespace rbfn::internal {

/// Whether the request settles on the dense solver, with no search.
[[nodiscard]] bool takes_all_rows(const TrainingSet& set, const Request& request);

/// Places the centres in the space of the recipe's map, decides how many if the request does not,
/// and so names the solver and the penalty.
void choose_centers(Plan& plan, const Request& request);

}  // namespace rbfn::internal
