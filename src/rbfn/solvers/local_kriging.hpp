#pragma once

#include <span>
#include <vector>

#include "rbfn/core/internal.hpp"
#include "rbfn/core/matrix.hpp"
#include "rbfn/kernels/kernel.hpp"

namespace rbfn::internal {

/// A kernel read as the covariance of noisy values at some points. One that is not positive
/// definite is a covariance only of the combinations that cancel its least tail (Matheron 1973).
struct PointCovariance {
  Kernel kernel = Kernel::linear;
  /// Already multiplied by epsilon.
  Matrix points{};
  /// The variance of each value's noise.
  Vector noise{};
  /// For each point, the linear terms of the tail, if the kernel needs them.
  Matrix trend{};

  [[nodiscard]] PointCovariance select(std::span<const Index> rows) const;

  /// Rows that determine the kernel's least tail well, from among the first `candidates`. They are
  /// fewer than its terms if those rows lie in a plane or on a line.
  [[nodiscard]] std::vector<Index> anchors(Index candidates) const;
  [[nodiscard]] Index tail_terms() const;

  /// points x `count`. Column j combines the values up to that of the j-th of the last `count`
  /// points into that one's error when it is predicted from those before, over the error's
  /// deviation. So its last entry that is not 0 is one over that deviation. Cost: one Cholesky
  /// factor.
  [[nodiscard]] Matrix innovations(Index count) const;
};

}  // namespace rbfn::internal
