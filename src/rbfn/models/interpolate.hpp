#pragma once

#include "rbfn/models/model.hpp"

namespace rbfn {

struct Interpolation {
  Kernel kernel = Kernel::thin_plate_spline;
  double epsilon = 1;
  /// Up to PolynomialTail::kMostDegree. Below the kernel's least, there may be no solution.
  int degree = 1;
  /// One for each point, or empty for 0.
  Vector smoothing{};
};

/// Solves (K + diag(smoothing)) w + P c = y and P'w = 0, with every point as a centre. It chooses
/// nothing but the solver, and is more lenient than fit() about the degree and the smoothing.
[[nodiscard]] Model interpolate(const MatrixView& x, const MatrixView& y, const Interpolation& how);

}  // namespace rbfn
