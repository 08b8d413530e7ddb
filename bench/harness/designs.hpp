#pragma once

#include <filesystem>

#include "rbfn/core/matrix.hpp"

// Least-squares problems to time solvers on.

namespace rbfn::bench {

struct LeastSquares {
  Matrix a{};
  Vector y{};
};

/// Inverse multiquadrics on evenly spread points of the unit square, whose first points are the
/// centres. Their width gives the design this condition number, to a tenth. The targets are a noisy
/// wave. Unlike a Gaussian's, the entries never underflow, which would slow some solvers.
[[nodiscard]] LeastSquares rbf_design(Index rows, Index columns, double condition);

/// A table of numbers whose last column is the right-hand side.
[[nodiscard]] LeastSquares read_design(const std::filesystem::path& file);

}  // namespace rbfn::bench
