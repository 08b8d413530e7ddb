#pragma once

#include <vector>

#include "rbfn/selection/recipe.hpp"

namespace rbfn::internal {

// A wild target misses its left-out prediction by far more than other rows do. At a peak or a step
// its neighbours miss too, and a heavy tail has rows at every distance below it. Both functions
// take one target's rows with no exact copies, and give indices into them.

/// The rows that a fit to all of them finds worth a second look.
[[nodiscard]] std::vector<Index> suspect_rows(const Rows& rows, const Recipe& recipe);

/// Those of the suspects that are wild, by a recipe that was chosen without them.
[[nodiscard]] std::vector<Index> confirm_wild_rows(const Rows& rows, const Recipe& recipe,
                                                   const std::vector<Index>& suspects);

}  // namespace rbfn::internal
