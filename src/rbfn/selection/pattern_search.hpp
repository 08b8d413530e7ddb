#pragma once

#include <functional>

#include "rbfn/selection/recipe.hpp"

namespace rbfn::internal {

/// The error of a recipe on rows that it did not see. Lower is better, and infinite is a failure.
using RecipeError = std::function<double(const Recipe&)>;

/// Multiplies lambda, and all the widths together, up and down while that lowers the error by more
/// than `margin` (after Hooke and Jeeves 1961). Returns the last error.
double polish(Recipe& recipe, bool varies_lambda, double margin, const RecipeError& error_of);

}  // namespace rbfn::internal
