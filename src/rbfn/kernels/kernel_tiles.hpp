#pragma once

#include <algorithm>
#include <array>

#include "rbfn/core/matrix.hpp"
#include "rbfn/kernels/point_panels.hpp"
#include "rbfn/kernels/tile_simd.hpp"

namespace rbfn::internal {

/// Calls visit(point, first, count, values) with the distances q of tile_simd.hpp from each point
/// (a column of `by_column`) to runs of the panels' points from `begin` to `end`. The visitor may
/// change the values. A run of panels stays in the first-level cache while all the points pass it.
template <class Visit>
void for_each_distance_run(const MatrixView& by_column, const PointPanels& panels, Index begin,
                           Index end, const Visit& visit, Norm norm = Norm::euclidean) {
  constexpr Index kCachedValues = 2048;
  constexpr Index kTileValues = 1024;
  // A visit to fewer values would mostly wait for its own results.
  constexpr Index kLeastWidth = 128;
  const Index inputs = panels.inputs();
  const Index run = std::clamp(kCachedValues / inputs / PointPanels::kWidth * PointPanels::kWidth,
                               PointPanels::kWidth, kTileValues / 2);
  const Index width = std::min(std::max(run, kLeastWidth), PointPanels::padded(end - begin));
  alignas(64) std::array<double, kTileValues> tile;
  for (Index first = begin; first < end; first += width) {
    const Index count = std::min(width, end - first);
    const Index height = kTileValues / width / 2 * 2;
    for (Index point = 0; point < by_column.cols(); point += height) {
      const Index points = std::min(height, by_column.cols() - point);
      for (Index done = 0; done < count; done += run) {
        simd::distances(norm, by_column.col(point).data(), points, panels.from(first + done),
                        std::min(run, count - done), inputs, tile.data() + done, width);
      }
      for (Index p = 0; p < points; ++p) {
        visit(point + p, first, count, tile.data() + p * width);
      }
    }
  }
}

}  // namespace rbfn::internal
