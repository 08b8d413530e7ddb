#pragma once

#include "rbfn/core/internal.hpp"
#include "rbfn/core/matrix.hpp"
#include "rbfn/kernels/kernel.hpp"
#include "rbfn/kernels/point_panels.hpp"

namespace rbfn::internal {

/// g(p) = sum_j weights(j, :) phi(|p - c_j|). Distance, kernel and sum are done tile by tile in the
/// cache, so the points x centres matrix is never formed. Points and centres come a row each,
/// finite, and already multiplied by epsilon.
class KernelSum {
 public:
  KernelSum(Kernel kernel, const MatrixView& centers, const MatrixView& weights);

  /// Adds g to `out`, which is points x outputs.
  void add_to(const MatrixView& points, MatrixSpan out) const;

  /// points x inputs: the derivatives of one output.
  void gradient(const MatrixView& points, Index output, MatrixSpan out) const;

  /// How many points are worth a thread's while.
  [[nodiscard]] Index block_rows() const;

 private:
  void sum_each_output(const Matrix& by_column, MatrixSpan out) const;
  void sum_by_product(const Matrix& by_column, MatrixSpan out) const;

  Kernel kernel_;
  PointPanels centers_;
  /// Padded with rows of 0.
  Matrix weights_;
};

}  // namespace rbfn::internal
