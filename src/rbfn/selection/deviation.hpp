#pragma once

#include <optional>

#include "rbfn/selection/plan.hpp"

namespace rbfn::internal {

/// The variance is set so that the leave-one-out residuals have the spread that the model gives
/// them. Without those it is the estimate of greatest likelihood. It takes the leverage factor.
[[nodiscard]] std::optional<DeviationParameters> deviation_of(const Plan& plan, Solution& solution,
                                                              bool has_loo);

}  // namespace rbfn::internal
