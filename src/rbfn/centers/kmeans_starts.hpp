#pragma once

#include "rbfn/core/internal.hpp"
#include "rbfn/core/matrix.hpp"
#include "rbfn/core/random.hpp"

namespace rbfn::internal {

/// k-means++ starts (Arthur and Vassilvitskii 2007), a column each, for points given a row each.
/// Weights, if any, multiply each point's chances and its squared distance.
///
/// The first is point floor(u n). A candidate for the next is the first point whose cumulative
/// squared distance to the nearest start exceeds u times the total; of several candidates, the one
/// that leaves the least total is kept. Throws DataError if the distinct points run out.
[[nodiscard]] Matrix kmeans_starts(const MatrixView& points, const VectorView& weights, Index count,
                                   Index candidates, RandomStream& random);

/// Throws the DataError for more centres than distinct points.
void require_distinct_points(Index centers, Index distinct);

}  // namespace rbfn::internal
