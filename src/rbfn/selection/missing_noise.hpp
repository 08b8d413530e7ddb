#pragma once

#include "rbfn/selection/columns.hpp"
#include "rbfn/selection/training_set.hpp"

namespace rbfn::internal {

/// A row that lacks an important input says less of its target, and must not make the others look
/// noisy. For each feature that marks a missing cell, this is what it adds to a row's noise, over
/// the noise of a complete row; and 0 for the other features. Empty if there is nothing to add.
[[nodiscard]] Vector estimate_missing_noise(const TrainingSet& set, const Columns& columns,
                                            const Request& request);

}  // namespace rbfn::internal
