#include "rbfn/centers/assign_simd.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "rbfn/centers/assign_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "rbfn/kernels/distances-inl.h"

HWY_BEFORE_NAMESPACE();
namespace rbfn::internal::HWY_NAMESPACE {

constexpr double kFar = std::numeric_limits<double>::infinity();
/// Covers the rounding of bounds that are kept in single precision.
constexpr float kBoundSafety = 1 - 0x1p-20F;

HWY_INLINE double squared_gap(const double* a, const double* b, std::ptrdiff_t inputs) {
  const Doubles d;
  Pack sums = hn::Zero(d);
  std::ptrdiff_t k = 0;
  for (; k + kLanes <= inputs; k += kLanes) {
    const Pack gap = hn::Sub(hn::LoadU(d, a + k), hn::LoadU(d, b + k));
    sums = hn::MulAdd(gap, gap, sums);
  }
  double sum = sum_of(sums);
  for (; k < inputs; ++k) {
    sum += (a[k] - b[k]) * (a[k] - b[k]);
  }
  return sum;
}

/// Of whole panels.
HWY_INLINE double least_of(const double* values, std::ptrdiff_t count) {
  const Doubles d;
  Pack least = hn::Set(d, kFar);
  for (std::ptrdiff_t i = 0; i < count; i += 4 * kLanes) {
    const auto at = [&](int pack) HWY_ATTR { return hn::LoadU(d, values + i + pack * kLanes); };
    least = hn::Min(least, hn::Min(hn::Min(at(0), at(1)), hn::Min(at(2), at(3))));
  }
  return hn::GetLane(hn::MinOfLanes(d, least));
}

HWY_INLINE float lower_bound_of(double squared_distance) {
  constexpr double kLargest = std::numeric_limits<float>::max();
  return std::sqrt(static_cast<float>(std::min(squared_distance, kLargest))) * kBoundSafety;
}

/// Lowers the bounds by the groups' moves, and returns a bit for each that is at most `reach`.
HWY_INLINE std::uint32_t loosen(float* lower, const float* moves, std::ptrdiff_t count,
                                double reach) {
  const hn::CappedTag<float, simd::kBoundPadding> d;
  const auto limit = hn::Set(d, static_cast<float>(reach));
  std::uint32_t open = 0;
  for (std::ptrdiff_t g = 0; g < count; g += hn::MaxLanes(d)) {
    const auto bound =
        hn::MulSub(hn::LoadU(d, lower + g), hn::Set(d, kBoundSafety), hn::LoadU(d, moves + g));
    hn::StoreU(bound, d, lower + g);
    std::uint8_t bits[8] = {};
    hn::StoreMaskBits(d, hn::Le(bound, limit), bits);
    open |= static_cast<std::uint32_t>(bits[0]) << g;
  }
  return open;
}

void reassign_points(const simd::Means& means, const double* points, std::ptrdiff_t count,
                     std::ptrdiff_t* labels, double* upper, float* lower, double* scratch) {
  // Two sums of the same squares differ by rounding, and a tie must not move a point.
  constexpr double kStrictly = 1 - 0x1p-48;
  const std::ptrdiff_t inputs = means.inputs;
  const std::ptrdiff_t padded_count = (means.count + kPanel - 1) / kPanel * kPanel;
  const std::ptrdiff_t bounds =
      (means.groups + simd::kBoundPadding - 1) / simd::kBoundPadding * simd::kBoundPadding;
  const auto real_groups = static_cast<std::uint32_t>((std::uint64_t{1} << means.groups) - 1);
  for (std::ptrdiff_t i = 0; i < count; ++i, points += inputs, lower += bounds) {
    std::ptrdiff_t label = labels[i];
    upper[i] += means.moves[label];
    std::uint32_t open = loosen(lower, means.group_moves, bounds, upper[i]) & real_groups;
    if (open == 0) {
      continue;
    }
    double best = squared_gap(points, means.by_column + label * inputs, inputs);
    auto reach = static_cast<float>(std::sqrt(best));
    for (; open != 0; open &= open - 1) {
      const std::ptrdiff_t group = hwy::Num0BitsBelowLS1Bit_Nonzero32(open);
      if (lower[group] > reach) {
        continue;
      }
      const std::ptrdiff_t first = group * means.group_size;
      const std::ptrdiff_t size = std::min(means.group_size, padded_count - first);
      distances_from<1>(points, means.panels + first * inputs, size, inputs, scratch, 0);
      // The point's own mean is no rival. The spare last place spares a branch.
      scratch[std::min<std::size_t>(label - first, means.group_size)] = kFar;
      double other = least_of(scratch, size);
      if (other < best * kStrictly) {
        float& left_behind = lower[label / means.group_size];
        left_behind = std::min(left_behind, lower_bound_of(best));
        const bool same_group = &left_behind == &lower[group];
        label = first + (std::find(scratch, scratch + size, other) - scratch);
        scratch[label - first] = same_group ? best : kFar;
        best = other;
        reach = static_cast<float>(std::sqrt(best));
        other = least_of(scratch, size);
      }
      lower[group] = lower_bound_of(other);
    }
    labels[i] = label;
    upper[i] = std::sqrt(best);
  }
}

double limited_sum(double* values, const double* limits, std::ptrdiff_t count) {
  const Doubles d;
  Pack sums = hn::Zero(d);
  for (std::ptrdiff_t i = 0; i < count; i += kLanes) {
    const Pack least = hn::Min(hn::LoadU(d, values + i), hn::LoadU(d, limits + i));
    hn::StoreU(least, d, values + i);
    sums = hn::Add(sums, least);
  }
  return sum_of(sums);
}

}  // namespace rbfn::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rbfn::internal {

HWY_EXPORT(reassign_points);
HWY_EXPORT(limited_sum);

void simd::reassign(const Means& means, const double* points, std::ptrdiff_t count,
                    std::ptrdiff_t* labels, double* upper, float* lower, double* scratch) {
  HWY_DYNAMIC_DISPATCH(reassign_points)(means, points, count, labels, upper, lower, scratch);
}

double simd::limit_and_sum(double* values, const double* limits, std::ptrdiff_t count) {
  return HWY_DYNAMIC_DISPATCH(limited_sum)(values, limits, count);
}

}  // namespace rbfn::internal
#endif
