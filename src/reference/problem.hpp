#pragma once

#include <cmath>

#include "rbfn/core/matrix.hpp"
#include "rbfn/core/random.hpp"

// The data of the reference study: 41 noisy training points and 201 clean test points on [-1, 1].

namespace rbfn::reference {

/// f(x) = 1.2 sin(pi x) - cos(2.4 pi x).
[[nodiscard]] Vector target(const VectorView& x);

/// Evenly spaced from -1 to 1, each the double nearest to its fraction.
[[nodiscard]] Vector even_grid(Index points);

[[nodiscard]] const Vector& training_inputs();
[[nodiscard]] const Vector& test_inputs();
[[nodiscard]] const Vector& test_targets();

/// f at the training inputs, plus `noise` times the stream's next 41 normal draws.
[[nodiscard]] Vector noisy_targets(double noise, RandomStream& random);

/// The study has 15 centres for 41 rows. For other data they grow with the root of the rows.
[[nodiscard]] inline Index center_count_for(Index rows) {
  return std::lround(2.35 * std::sqrt(rows));
}

}  // namespace rbfn::reference
