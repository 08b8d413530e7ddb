#pragma once

#include "rbfn/selection/recipe.hpp"

namespace rbfn::internal {

/// Throws DataError if these rows cannot have what the request asks for. It is quick, so that a
/// refusal comes before any search.
void require_feasible(const TrainingSet& set, const Request& request, const Recipe& start);

[[nodiscard]] bool is_determined(const PolynomialTail& tail, const Matrix& points);

/// Throws DataError if two rows have the same inputs and different targets.
void require_single_targets(const TrainingSet& set);

}  // namespace rbfn::internal
