#pragma once

#include <span>

#include "rbfn/selection/columns.hpp"
#include "rbfn/selection/plan.hpp"

namespace rbfn::internal {

/// Whether the request leaves the iterative solver open for rows of so many features. A fit then
/// holds them all.
[[nodiscard]] bool may_iterate(const Request& request, Index features);

/// Whether it does, and the rows are too many for the dense solver.
[[nodiscard]] bool is_large_and_spatial(const TrainingSet& set, const Request& request);

/// Whether the recipe smooths so much, or is so wide, that a few thousand centres would serve.
[[nodiscard]] bool needs_few_centers(const TrainingSet& set, const Recipe& recipe);

/// Fast sums need a kernel of the Euclidean distance.
[[nodiscard]] constexpr bool has_fast_sums(Kernel kernel) {
  return norm_of(kernel) == Norm::euclidean;
}

[[nodiscard]] constexpr bool is_too_smooth_to_iterate(Kernel kernel) {
  return traits_of(kernel).smoothness == KernelTraits::kAny;
}

/// Leaves out the height of a small region of the globe, whose sums are then those of a plane.
void flatten_small_region(Recipe& recipe, const TrainingSet& set,
                          std::span<const InputColumn> inputs);

/// Gives the plan the iterative solver, if it should have it, and says whether it did.
bool choose_iteration(Plan& plan, const Request& request);

}  // namespace rbfn::internal
