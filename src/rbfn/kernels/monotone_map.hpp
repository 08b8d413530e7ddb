#pragma once

#include <algorithm>

#include "rbfn/core/matrix.hpp"

namespace rbfn {

/// A rising, piecewise linear function through the points (knots, values), whose first and last
/// pieces go on for ever.
struct MonotoneMap {
  Vector knots{};
  Vector values{};

  [[nodiscard]] Index pieces() const { return knots.size() - 1; }
  [[nodiscard]] MonotoneMap inverse() const { return {values, knots}; }

  [[nodiscard]] Index piece_of(double t) const {
    // A count has no branch to mispredict, and the knots are few.
    return std::count_if(knots.data() + 1, knots.data() + pieces(),
                         [&](double knot) { return knot <= t; });
  }

  /// 0 at the start of the piece, and 1 at its end.
  [[nodiscard]] double position_in(Index piece, double t) const {
    return (t - knots(piece)) / (knots(piece + 1) - knots(piece));
  }

  [[nodiscard]] double operator()(double t) const {
    const Index piece = piece_of(t);
    return values(piece) + position_in(piece, t) * (values(piece + 1) - values(piece));
  }

  /// On a knot, that of the piece which starts there.
  [[nodiscard]] double derivative(double t) const {
    const Index piece = piece_of(t);
    return (values(piece + 1) - values(piece)) / (knots(piece + 1) - knots(piece));
  }
};

}  // namespace rbfn
