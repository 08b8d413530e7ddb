#pragma once

#include <optional>

#include "rbfn/selection/plan.hpp"

namespace rbfn::internal {

/// The deviations of a solved plan. Their size is set so that the leave-one-out residuals have the
/// spread that the model gives them; without those, it is the estimate of greatest likelihood. An
/// automatic fit also lets the noise vary, and aims its 95% interval at 95% of those residuals.
[[nodiscard]] std::optional<DeviationParameters> choose_deviation(Plan& plan,
                                                                  const Request& request,
                                                                  const Expansion& expansion,
                                                                  Solution& solution, bool has_loo);

/// The factor on a variance that puts 95% of these squared standardised residuals within the
/// interval. The fewer they are, the nearer it is to their mean.
[[nodiscard]] double coverage_factor(const VectorView& squares);

}  // namespace rbfn::internal
