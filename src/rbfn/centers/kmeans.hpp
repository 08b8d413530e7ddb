#pragma once

#include <vector>

#include "rbfn/core/matrix.hpp"
#include "rbfn/core/random.hpp"

namespace rbfn {

struct KMeansOptions {
  Index clusters = 1;
  /// Runs from new starts; the one with the least inertia is kept.
  Index restarts = 1;
  /// Draws for each k-means++ start, of which the best is kept. 1 is the original algorithm, and
  /// 0 means 2 + ln(clusters). At most 16 are used.
  Index candidates = 0;
  Index max_iterations = 300;
  /// Stop when the squared moves of the means add up to at most this share of the mean variance
  /// of the inputs. 0 runs until no point moves.
  double tolerance = 1e-4;
  /// One for each point, all positive: 2 counts a point twice. Empty means all 1.
  Vector weights{};
};

struct Clustering {
  /// A row per cluster, in the order of their starts.
  Matrix centers;
  std::vector<Index> labels;
  /// The weighted sum of the squared distances from the points to their centres.
  double inertia = 0;
  Index iterations = 0;
  bool converged = false;
};

/// Lloyd's algorithm (1982) from k-means++ starts, with the bounds of Yinyang k-means (Ding et al.
/// 2015). Cost: at most O(points clusters inputs) a pass. It is for points given a row each.
///
/// A point moves only to a strictly closer mean, and ties go to the lowest index. An empty cluster
/// takes the point that is farthest from its own mean. The result does not depend on the thread
/// count. Throws DataError if there are fewer distinct points than clusters.
[[nodiscard]] Clustering kmeans(const MatrixView& points, const KMeansOptions& options,
                                RandomStream& random);

}  // namespace rbfn
