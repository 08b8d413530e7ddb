#pragma once

#include <span>

#include "rbfn/core/internal.hpp"
#include "rbfn/core/matrix.hpp"
#include "rbfn/kernels/kernel.hpp"

// Points come a row each, finite, and already multiplied by epsilon, so their distance is s.

namespace rbfn::internal {

/// out(i, j) = phi(|a_i - b_j|). Cost: O(rows(a) rows(b) inputs), in parallel when that is large.
void fill_kernel(Kernel kernel, const MatrixView& a, const MatrixView& b, MatrixSpan out);

[[nodiscard]] Matrix kernel_matrix(Kernel kernel, const MatrixView& a, const MatrixView& b);

/// out(i, j) = d phi / dq at s = |a_i - b_j|, where q = s^2, or s in the Manhattan norm. It is 0 at
/// s = 0 where phi has no such limit.
void fill_d_phi_d_q(Kernel kernel, const MatrixView& a, const MatrixView& b, MatrixSpan out);

/// The gradient of sum_ab weights_ab phi(|p_a - p_b|) with respect to the points, for symmetric
/// weights. `d_phi_d_q` is that of the points with themselves.
[[nodiscard]] Matrix points_gradient(Norm norm, const MatrixView& points,
                                     const MatrixView& d_phi_d_q, const MatrixView& weights);

/// One kernel of a sum of kernels, on some points.
struct KernelOnPoints {
  Kernel kernel = Kernel::gaussian;
  Matrix points{};
  /// It multiplies phi. The first kernel of a sum has 1.
  double amplitude = 1;
};

/// The sum of the kernels between two sets of points. Cost: that of fill_kernel() for each.
void fill_kernels(std::span<const KernelOnPoints> a, std::span<const KernelOnPoints> b,
                  MatrixSpan out);
/// The same between the points and themselves. Only the lower triangle is sure to be written.
void fill_kernels_lower(std::span<const KernelOnPoints> a, MatrixSpan out);

}  // namespace rbfn::internal
