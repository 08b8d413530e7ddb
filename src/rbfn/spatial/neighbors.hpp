#pragma once

#include <functional>
#include <vector>

#include "rbfn/core/internal.hpp"
#include "rbfn/core/matrix.hpp"

namespace rbfn::internal {

// Points come a row each.

/// The rows in blocks of neighbours: the leaves of a k-d tree (Bentley 1975) that halves each box
/// along its widest coordinate until it has at most `most` rows. Cost: O(n log^2 n).
[[nodiscard]] std::vector<std::vector<Index>> split_into_blocks(const Matrix& points, Index most);

/// From each query to the nearest point for which counts(query, point) holds; infinite if there is
/// none. Cost: O(queries points), so it is for a sample of queries.
[[nodiscard]] Vector nearest_distances(const Matrix& queries, const Matrix& points,
                                       const std::function<bool(Index, Index)>& counts);

/// The median distance from a point to the nearest other one, on a sample.
[[nodiscard]] double typical_spacing(const Matrix& points);

/// For each point, the first of its cluster. Within each block, the first free point takes all free
/// ones within the radius (Hartigan's leader algorithm, 1975).
[[nodiscard]] std::vector<Index> leader_clusters(const Matrix& points,
                                                 const std::vector<std::vector<Index>>& blocks,
                                                 double radius);

}  // namespace rbfn::internal
