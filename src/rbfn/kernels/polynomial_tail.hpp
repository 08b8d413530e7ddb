#pragma once

#include <vector>

#include "rbfn/core/matrix.hpp"

namespace rbfn {

/// The monomials of t = (feature - origin) / scale, for some of the features, up to a degree from
/// -1 (none) on, in the order 1; t_1 ... t_d; t_1 t_1, t_1 t_2 ... t_1 t_d, t_2 t_2 ... t_d t_d;
/// t_1 t_1 t_1 and so on.
struct PolynomialTail {
  /// Monomials of a higher degree are alike to rounding.
  static constexpr int kMostDegree = 16;

  int degree = -1;
  std::vector<Index> features{};
  Vector origin{};
  Vector scale{};

  [[nodiscard]] Index terms() const;
  /// rows x terms.
  [[nodiscard]] Matrix evaluate(const MatrixView& x) const;
  /// out += evaluate(x) * coefficients.
  void add_to(const MatrixView& x, const MatrixView& coefficients, MatrixSpan out) const;
  /// Adds the derivatives of evaluate(x) * coefficients with respect to the features.
  void add_gradient(const MatrixView& x, const VectorView& coefficients, MatrixSpan out) const;
};

}  // namespace rbfn
