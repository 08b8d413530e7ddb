#pragma once

#include <vector>

#include "rbfn/selection/plan.hpp"
#include "rbfn/selection/survey.hpp"

namespace rbfn::internal {

/// Where the width is automatic: the rows, the terms, the tail and the likeliest lambda, for each
/// group of targets that share them.
[[nodiscard]] std::vector<Plan> search_models(const Survey& survey, const Request& request);

}  // namespace rbfn::internal
