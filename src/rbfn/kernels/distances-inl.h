// Highway includes this file once for each instruction set, so the guard toggles.
#if defined(RBFN_KERNELS_DISTANCES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef RBFN_KERNELS_DISTANCES_INL_H
#undef RBFN_KERNELS_DISTANCES_INL_H
#else
#define RBFN_KERNELS_DISTANCES_INL_H
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <cstddef>

#include "rbfn/kernels/kernel.hpp"

// Euclidean distances are always sums of squared differences. The form |a|^2 + |b|^2 - 2 a.b saves
// at most half the arithmetic, and loses the small distances, on which the rough kernels depend.

HWY_BEFORE_NAMESPACE();
namespace rbfn::internal::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using Doubles = hn::CappedTag<double, 8>;
using Pack = hn::Vec<Doubles>;
constexpr std::ptrdiff_t kLanes = hn::MaxLanes(Doubles());
/// PointPanels::kWidth. These files stay clear of Eigen, which is slow to compile for each target.
constexpr std::ptrdiff_t kPanel = 32;

/// From kPoints consecutive points to the first `count` points of the panels, and perhaps to the
/// rest of the last panel. Point p's results start at out + p * stride.
template <int kPoints, Norm kNorm = Norm::euclidean>
HWY_INLINE void distances_from(const double* HWY_RESTRICT points, const double* HWY_RESTRICT panels,
                               std::ptrdiff_t count, std::ptrdiff_t inputs,
                               double* HWY_RESTRICT out, std::ptrdiff_t stride) {
  const Doubles d;
  // Eight independent sums keep the multiply-add units busy.
  constexpr int kPacks = std::min<int>(8 / kPoints, kPanel / kLanes);
  for (std::ptrdiff_t first = 0; first < count; first += kPacks * kLanes) {
    const double* panel = panels + first / kPanel * kPanel * inputs + first % kPanel;
    Pack sums[kPoints * kPacks];
#pragma GCC unroll 8
    for (Pack& sum : sums) {
      sum = hn::Zero(d);
    }
    for (std::ptrdiff_t k = 0; k < inputs; ++k, panel += kPanel) {
#pragma GCC unroll 8
      for (int i = 0; i < kPoints * kPacks; ++i) {
        const Pack gap = hn::Sub(hn::Set(d, points[i % kPoints * inputs + k]),
                                 hn::LoadU(d, panel + i / kPoints * kLanes));
        sums[i] = kNorm == Norm::euclidean ? hn::MulAdd(gap, gap, sums[i])
                                           : hn::Add(hn::Abs(gap), sums[i]);
      }
    }
#pragma GCC unroll 8
    for (int i = 0; i < kPoints * kPacks; ++i) {
      hn::StoreU(sums[i], d, out + i % kPoints * stride + first + i / kPoints * kLanes);
    }
  }
}

HWY_INLINE double sum_of(Pack pack) { return hn::GetLane(hn::SumOfLanes(Doubles(), pack)); }

}  // namespace rbfn::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
