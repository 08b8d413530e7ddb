#pragma once

#include <algorithm>
#include <array>

#include "rbfn/core/matrix.hpp"
#include "rbfn/kernels/point_panels.hpp"
#include "rbfn/kernels/tile_simd.hpp"

namespace rbfn::internal {

constexpr Index kTileWidth = 512;

/// Calls visit(point, first, count, values) with the distances q of tile_simd.hpp from each point
/// (a column of `by_column`) to runs of the panels' points from `begin` to `end`. The visitor may
/// change the values. A run of panels stays in the first-level cache while all the points pass it.
template <class Visit>
void for_each_distance_run(const MatrixView& by_column, const PointPanels& panels, Index begin,
                           Index end, const Visit& visit, Norm norm = Norm::euclidean) {
  constexpr Index kCachedValues = 2048;
  const Index inputs = panels.inputs();
  const Index width = std::clamp(kCachedValues / inputs / PointPanels::kWidth * PointPanels::kWidth,
                                 PointPanels::kWidth, kTileWidth);
  alignas(64) std::array<double, 2 * kTileWidth> tile;
  for (Index first = begin; first < end; first += width) {
    const Index count = std::min(width, end - first);
    for (Index point = 0; point < by_column.cols(); point += 2) {
      const Index pair = std::min<Index>(2, by_column.cols() - point);
      simd::distances(norm, by_column.col(point).data(), pair, panels.from(first), count, inputs,
                      tile.data(), kTileWidth);
      for (Index p = 0; p < pair; ++p) {
        visit(point + p, first, count, tile.data() + p * kTileWidth);
      }
    }
  }
}

}  // namespace rbfn::internal
