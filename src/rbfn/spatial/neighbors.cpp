#include "rbfn/spatial/neighbors.hpp"

#include <algorithm>

#include "rbfn/core/parallel.hpp"
#include "rbfn/core/random.hpp"
#include "rbfn/data/quantile.hpp"
#include "rbfn/kernels/kernel_tiles.hpp"

namespace rbfn::internal {
namespace {

void split(const Matrix& points, std::span<Index> rows, Index most,
           std::vector<std::vector<Index>>& blocks) {
  if (std::ssize(rows) <= most) {
    blocks.emplace_back(rows.begin(), rows.end());
    return;
  }
  const Matrix part = points(std::vector(rows.begin(), rows.end()), Eigen::indexing::all);
  const Eigen::ArrayXd spreads =
      (part.rowwise() - part.colwise().mean().eval()).colwise().squaredNorm();
  // Standardised inputs tie, and rounding must not decide between them.
  Index widest = 0;
  while (spreads(widest) < 0.999 * spreads.maxCoeff()) {
    ++widest;
  }
  std::stable_sort(rows.begin(), rows.end(),
                   [&](Index a, Index b) { return points(a, widest) < points(b, widest); });
  split(points, rows.first(rows.size() / 2), most, blocks);
  split(points, rows.subspan(rows.size() / 2), most, blocks);
}

}  // namespace

std::vector<std::vector<Index>> split_into_blocks(const Matrix& points, Index most) {
  std::vector<Index> rows = indices_below(points.rows());
  std::vector<std::vector<Index>> blocks;
  split(points, rows, most, blocks);
  return blocks;
}

Vector nearest_distances(const Matrix& queries, const Matrix& points,
                         const std::function<bool(Index, Index)>& counts) {
  const PointPanels panels(points);
  Vector squares = Vector::Constant(queries.rows(), HUGE_VAL);
  parallel_blocks(queries.rows(), 64, [&](Index begin, Index size) {
    const Matrix by_column = queries.middleRows(begin, size).transpose();
    for_each_distance_run(
        by_column, panels, 0, points.rows(),
        [&](Index query, Index first, Index count, const double* values) {
          double& least = squares(begin + query);
          const bool has_nearer = Vector::Map(values, count).minCoeff() < least;
          for (Index i = 0; has_nearer && i < count; ++i) {
            least = values[i] < least && counts(begin + query, first + i) ? values[i] : least;
          }
        });
  });
  return squares.cwiseSqrt();
}

double typical_spacing(const Matrix& points) {
  constexpr Index kQueries = 512;
  const std::vector<Index> rows =
      RandomStream(1).sample(points.rows(), std::min(points.rows(), kQueries));
  return quantile(nearest_distances(points(rows, Eigen::indexing::all), points,
                                    [&](Index query, Index point) { return rows[query] != point; }),
                  0.5);
}

std::vector<Index> leader_clusters(const Matrix& points,
                                   const std::vector<std::vector<Index>>& blocks, double radius) {
  std::vector<Index> leaders(points.rows(), -1);
  parallel_for(std::ssize(blocks), [&](Index block) {
    const std::vector<Index>& rows = blocks[block];
    const Matrix part = points(rows, Eigen::indexing::all);
    const PointPanels panels(part);
    for (Index leader = 0; leader < part.rows(); ++leader) {
      if (leaders[rows[leader]] < 0) {
        for_each_distance_run(
            part.row(leader).transpose(), panels, 0, part.rows(),
            [&](Index /*query*/, Index first, Index count, const double* squares) {
              for (Index i = 0; i < count; ++i) {
                Index& own = leaders[rows[first + i]];
                own = own < 0 && squares[i] <= radius * radius ? rows[leader] : own;
              }
            });
      }
    }
  });
  return leaders;
}

}  // namespace rbfn::internal
