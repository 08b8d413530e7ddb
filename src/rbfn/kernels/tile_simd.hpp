#pragma once

#include <array>
#include <cstddef>

#include "rbfn/core/internal.hpp"
#include "rbfn/kernels/kernel.hpp"

// The SIMD loops behind kernel_matrix.hpp, chosen for the CPU at run time. Each works on a tile
// that is in the cache. Every array has room for `count` rounded up to a whole panel.

namespace rbfn::internal::simd {

/// The distances q between `point_count` points, stored one after the other, and `count` points in
/// PointPanels: the sums of the squared differences or, in the Manhattan norm, of the absolute
/// ones. Point p's results start at out + p * stride.
void distances(Norm norm, const double* points, std::ptrdiff_t point_count, const double* panels,
               std::ptrdiff_t count, std::ptrdiff_t inputs, double* out, std::ptrdiff_t stride);

/// Replaces each q by phi, or by d phi / dq.
void apply_kernel(Kernel kernel, double* values, std::ptrdiff_t count);
void apply_d_phi_d_q(Kernel kernel, double* values, std::ptrdiff_t count);

/// The sum of values * weights. The weights beyond `count` are 0.
[[nodiscard]] double weighted_sum(const double* values, const double* weights,
                                  std::ptrdiff_t count);

/// apply_kernel() and weighted_sum() in one loop, for one output or for two, as two classes have.
/// The second's weights start `stride` after the first's.
using TwoSums = std::array<double, 2>;
[[nodiscard]] TwoSums weighted_kernel_sums(Kernel kernel, const double* squares,
                                           const double* weights, std::ptrdiff_t stride,
                                           std::ptrdiff_t outputs, std::ptrdiff_t count);

/// gradient[k] += sum_j slopes[j] weights[j] dq_j / d point[k]. The slopes are spoilt.
void add_gradient(Norm norm, const double* point, const double* panels, std::ptrdiff_t count,
                  std::ptrdiff_t inputs, double* slopes, const double* weights, double* gradient);

/// Points of up to three coordinates, of which the first `own` interact with all. `count` is a
/// multiple of kPairPadding, and is filled up with weights of 0.
inline constexpr std::ptrdiff_t kPairPadding = 8;
struct PairWork {
  /// count x dimensions, column by column.
  const double* points;
  const double* weights;
  std::ptrdiff_t count;
  std::ptrdiff_t dimensions;
  std::ptrdiff_t own;
  /// It starts as 0. An own point gets the sum over all points, and the others that over the own.
  double* sums;
};

/// Each value of the kernel serves both points of its pair.
void pair_sums(Kernel kernel, const PairWork& work);

/// The instruction set in use, such as "AVX2".
[[nodiscard]] const char* target_name();

}  // namespace rbfn::internal::simd
