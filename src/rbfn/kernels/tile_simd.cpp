#include "rbfn/kernels/tile_simd.hpp"

#include <numbers>
#include <tuple>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "rbfn/kernels/tile_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "rbfn/kernels/distances-inl.h"
#include "rbfn/kernels/radial-inl.h"

HWY_BEFORE_NAMESPACE();
namespace rbfn::internal::HWY_NAMESPACE {

template <Norm kNorm>
void distances_in(const double* points, std::ptrdiff_t point_count, const double* panels,
                  std::ptrdiff_t count, std::ptrdiff_t inputs, double* out, std::ptrdiff_t stride) {
  std::ptrdiff_t p = 0;
  for (; p + 2 <= point_count; p += 2) {
    distances_from<2, kNorm>(points + p * inputs, panels, count, inputs, out + p * stride, stride);
  }
  if (p < point_count) {
    distances_from<1, kNorm>(points + p * inputs, panels, count, inputs, out + p * stride, stride);
  }
}

void tile_distances(Norm norm, const double* points, std::ptrdiff_t point_count,
                    const double* panels, std::ptrdiff_t count, std::ptrdiff_t inputs, double* out,
                    std::ptrdiff_t stride) {
  (norm == Norm::euclidean
       ? distances_in<Norm::euclidean>
       : distances_in<Norm::manhattan>)(points, point_count, panels, count, inputs, out, stride);
}

template <Pack (*kFunction)(Pack)>
void transform(double* HWY_RESTRICT values, std::ptrdiff_t count) {
  const Doubles d;
  // Two at a time, because one chain of dependent operations leaves the units idle.
  for (std::ptrdiff_t i = 0; i < count; i += 2 * kLanes) {
    const Pack first = kFunction(hn::LoadU(d, values + i));
    const Pack second = kFunction(hn::LoadU(d, values + i + kLanes));
    hn::StoreU(first, d, values + i);
    hn::StoreU(second, d, values + i + kLanes);
  }
}

template <Pack (*kFunction)(Pack), int kOutputs>
simd::TwoSums transform_and_sum(const double* values, const double* weights, std::ptrdiff_t stride,
                                std::ptrdiff_t count) {
  const Doubles d;
  Pack even[]{hn::Zero(d), hn::Zero(d)};
  Pack odd[]{hn::Zero(d), hn::Zero(d)};
#pragma GCC unroll 2
  for (std::ptrdiff_t i = 0; i < count; i += 2 * kLanes) {
    const Pack first = kFunction(hn::LoadU(d, values + i));
    const Pack second = kFunction(hn::LoadU(d, values + i + kLanes));
#pragma GCC unroll 2
    for (int k = 0; k < kOutputs; ++k) {
      even[k] = hn::MulAdd(first, hn::LoadU(d, weights + k * stride + i), even[k]);
      odd[k] = hn::MulAdd(second, hn::LoadU(d, weights + k * stride + i + kLanes), odd[k]);
    }
  }
  return {sum_of(even[0] + odd[0]), kOutputs > 1 ? sum_of(even[1] + odd[1]) : 0};
}

template <Pack (*kFunction)(Pack)>
void sum_both_ways(const simd::PairWork& work) {
  // Several own points at a time, because one chain of dependent operations leaves the units idle.
  constexpr int kAtOnce = 4;
  const Doubles d;
  const auto [points, weights, count, dimensions, own, sums] = work;
  for (std::ptrdiff_t first = 0; first < own; first += kAtOnce) {
    Pack at[kAtOnce][4];
    Pack totals[kAtOnce];
    for (int k = 0; k < kAtOnce; ++k) {
      for (int axis = 0; axis < 3; ++axis) {
        at[k][axis] = all(axis < dimensions ? points[axis * count + first + k] : 0);
      }
      at[k][3] = all(first + k < own ? weights[first + k] : 0);
      totals[k] = hn::Zero(d);
    }
    // Earlier own points have made their pairs with these. Those of the diagonal block make their
    // own.
    const std::ptrdiff_t diagonal = first / simd::kPairPadding * simd::kPairPadding;
    for (std::ptrdiff_t i = diagonal; i < count; i += kLanes) {
      Pack squares[kAtOnce];
      const auto add_axis = [&, points = points, count = count](int axis) {
#pragma GCC unroll 4
        for (int k = 0; k < kAtOnce; ++k) {
          const Pack gap = at[k][axis] - hn::LoadU(d, points + axis * count + i);
          squares[k] = axis == 0 ? gap * gap : hn::MulAdd(gap, gap, squares[k]);
        }
      };
      add_axis(0);
      dimensions > 1 ? add_axis(1) : void();
      dimensions > 2 ? add_axis(2) : void();
      Pack others = hn::Zero(d);
#pragma GCC unroll 4
      for (int k = 0; k < kAtOnce; ++k) {
        const Pack value = kFunction(squares[k]);
        totals[k] = hn::MulAdd(value, hn::LoadU(d, weights + i), totals[k]);
        others = hn::MulAdd(value, at[k][3], others);
      }
      if (i < diagonal + simd::kPairPadding) {
        others = hn::IfThenZeroElse(hn::FirstN(d, std::max<std::ptrdiff_t>(own - i, 0)), others);
      }
      hn::StoreU(others + hn::LoadU(d, sums + i), d, sums + i);
    }
    for (int k = 0; k < kAtOnce && first + k < own; ++k) {
      sums[first + k] += sum_of(totals[k]);
    }
  }
}

struct RadialLoops {
  void (*value)(double*, std::ptrdiff_t);
  void (*d_phi_d_q)(double*, std::ptrdiff_t);
  using Sums = simd::TwoSums (*)(const double*, const double*, std::ptrdiff_t, std::ptrdiff_t);
  Sums one_sum;
  Sums two_sums;
  void (*pair_sums)(const simd::PairWork&);
};

template <class... Radial>
constexpr auto loops_for(std::tuple<Radial...> /*functions*/) {
  return std::array{RadialLoops{
      transform<Radial::value>, transform<Radial::d_phi_d_q>, transform_and_sum<Radial::value, 1>,
      transform_and_sum<Radial::value, 2>, sum_both_ways<Radial::value>}...};
}

const RadialLoops& loops_of(Kernel kernel) {
  static constexpr auto kLoops = loops_for(RadialFunctions());
  static_assert(kLoops.size() == names_of(Kernel{}).size());
  return kLoops[std::to_underlying(kernel)];
}

void tile_kernel(Kernel kernel, bool d_phi_d_q, double* values, std::ptrdiff_t count) {
  (d_phi_d_q ? loops_of(kernel).d_phi_d_q : loops_of(kernel).value)(values, count);
}

simd::TwoSums tile_kernel_sums(Kernel kernel, const double* squares, const double* weights,
                               std::ptrdiff_t stride, std::ptrdiff_t outputs,
                               std::ptrdiff_t count) {
  const RadialLoops& loops = loops_of(kernel);
  return (outputs == 1 ? loops.one_sum : loops.two_sums)(squares, weights, stride, count);
}

void tile_pair_sums(Kernel kernel, const simd::PairWork& work) { loops_of(kernel).pair_sums(work); }

HWY_INLINE Pack unchanged(Pack values) { return values; }

double tile_sum(const double* values, const double* weights, std::ptrdiff_t count) {
  return transform_and_sum<unchanged, 1>(values, weights, 0, count)[0];
}

/// sum + slope * gap, or in the Manhattan norm sum + slope * sign(gap).
template <Norm kNorm>
HWY_INLINE Pack add_slope(Pack gap, Pack slope, Pack sum) {
  if constexpr (kNorm == Norm::euclidean) {
    return hn::MulAdd(gap, slope, sum);
  } else {
    return sum + hn::IfThenZeroElse(hn::Eq(gap, all(0)), hn::Xor(slope, hn::And(gap, all(-0.0))));
  }
}

template <Norm kNorm>
void gradient_in(const double* point, const double* panels, std::ptrdiff_t count,
                 std::ptrdiff_t inputs, double* slopes, const double* weights, double* gradient) {
  const Doubles d;
  for (std::ptrdiff_t i = 0; i < count; i += 2 * kLanes) {
    for (const std::ptrdiff_t j : {i, i + kLanes}) {
      hn::StoreU(hn::Mul(hn::LoadU(d, slopes + j), hn::LoadU(d, weights + j)), d, slopes + j);
    }
  }
  for (std::ptrdiff_t k = 0; k < inputs; ++k) {
    const Pack coordinate = hn::Set(d, point[k]);
    Pack even = hn::Zero(d);
    Pack odd = even;
    for (std::ptrdiff_t i = 0; i < count; i += 2 * kLanes) {
      const double* centers = panels + (i / kPanel * inputs + k) * kPanel + i % kPanel;
      even = add_slope<kNorm>(hn::Sub(coordinate, hn::LoadU(d, centers)), hn::LoadU(d, slopes + i),
                              even);
      odd = add_slope<kNorm>(hn::Sub(coordinate, hn::LoadU(d, centers + kLanes)),
                             hn::LoadU(d, slopes + i + kLanes), odd);
    }
    gradient[k] += (kNorm == Norm::euclidean ? 2 : 1) * sum_of(hn::Add(even, odd));
  }
}

void tile_gradient(Norm norm, const double* point, const double* panels, std::ptrdiff_t count,
                   std::ptrdiff_t inputs, double* slopes, const double* weights, double* gradient) {
  (norm == Norm::euclidean
       ? gradient_in<Norm::euclidean>
       : gradient_in<Norm::manhattan>)(point, panels, count, inputs, slopes, weights, gradient);
}

const char* tile_target() { return hwy::TargetName(HWY_TARGET); }

}  // namespace rbfn::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rbfn::internal {

HWY_EXPORT(tile_distances);
HWY_EXPORT(tile_kernel);
HWY_EXPORT(tile_kernel_sums);
HWY_EXPORT(tile_pair_sums);
HWY_EXPORT(tile_sum);
HWY_EXPORT(tile_gradient);
HWY_EXPORT(tile_target);

void simd::distances(Norm norm, const double* points, std::ptrdiff_t point_count,
                     const double* panels, std::ptrdiff_t count, std::ptrdiff_t inputs, double* out,
                     std::ptrdiff_t stride) {
  HWY_DYNAMIC_DISPATCH(tile_distances)
  (norm, points, point_count, panels, count, inputs, out, stride);
}

void simd::apply_kernel(Kernel kernel, double* values, std::ptrdiff_t count) {
  HWY_DYNAMIC_DISPATCH(tile_kernel)(kernel, false, values, count);
}

void simd::apply_d_phi_d_q(Kernel kernel, double* values, std::ptrdiff_t count) {
  HWY_DYNAMIC_DISPATCH(tile_kernel)(kernel, true, values, count);
}

simd::TwoSums simd::weighted_kernel_sums(Kernel kernel, const double* squares,
                                         const double* weights, std::ptrdiff_t stride,
                                         std::ptrdiff_t outputs, std::ptrdiff_t count) {
  return HWY_DYNAMIC_DISPATCH(tile_kernel_sums)(kernel, squares, weights, stride, outputs, count);
}

double simd::weighted_sum(const double* values, const double* weights, std::ptrdiff_t count) {
  return HWY_DYNAMIC_DISPATCH(tile_sum)(values, weights, count);
}

void simd::add_gradient(Norm norm, const double* point, const double* panels, std::ptrdiff_t count,
                        std::ptrdiff_t inputs, double* slopes, const double* weights,
                        double* gradient) {
  HWY_DYNAMIC_DISPATCH(tile_gradient)
  (norm, point, panels, count, inputs, slopes, weights, gradient);
}

void simd::pair_sums(Kernel kernel, const PairWork& work) {
  HWY_DYNAMIC_DISPATCH(tile_pair_sums)(kernel, work);
}

const char* simd::target_name() { return HWY_DYNAMIC_DISPATCH(tile_target)(); }

}  // namespace rbfn::internal
#endif
