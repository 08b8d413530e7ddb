#include "rbfn/spatial/partition.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include "rbfn/core/parallel.hpp"
#include "rbfn/linalg/cholesky.hpp"
#include "rbfn/linalg/products.hpp"

namespace rbfn {
namespace {

/// By a few steps of the power method on some of the points: any long axis will do.
Vector principal_axis(const Matrix& points, const std::vector<Index>& rows) {
  constexpr Index kEnoughRows = 1024;
  constexpr int kSteps = 12;
  std::vector<Index> some;
  for (Index k = 0; k < std::ssize(rows); k += block_count(std::ssize(rows), kEnoughRows)) {
    some.push_back(rows[k]);
  }
  Matrix centered = points(some, Eigen::indexing::all);
  centered.rowwise() -= centered.colwise().mean().eval();
  Vector axis = condition_probe(points.cols());
  for (int step = 0; step < kSteps; ++step) {
    axis = product(transposed(centered), product(centered, axis)).normalized();
  }
  return axis;
}

/// A row's own sum, so that its side does not depend on the rows that come with it.
double height(const MatrixView& points, Index row, const Partition& partition, Index node) {
  const auto point = points.row(row);
  return std::inner_product(point.begin(), point.end(), partition.normals.row(node).begin(), 0.0);
}

}  // namespace

std::vector<std::vector<Index>> Partition::rows_by_cell(const MatrixView& points) const {
  std::vector<std::vector<Index>> rows(cells());
  for (Index row = 0; row < points.rows(); ++row) {
    Index node = 0;
    while (node < offsets.size()) {
      node = 2 * node + (height(points, row, *this, node) < offsets(node) ? 1 : 2);
    }
    rows[node - offsets.size()].push_back(row);
  }
  return rows;
}

Partition principal_partition(const Matrix& points, Index most) {
  const auto nodes =
      static_cast<Index>(std::bit_ceil<std::size_t>(block_count(points.rows(), most))) - 1;
  Partition partition{Matrix::Zero(nodes, points.cols()), Vector::Zero(nodes)};
  std::vector<std::vector<Index>> members(2 * nodes + 1);
  members[0] = indices_below(points.rows());
  const auto split = [&](Index node) {
    const std::vector<Index> rows = std::move(members[node]);
    if (rows.size() < 2) {
      return;
    }
    partition.normals.row(node) = principal_axis(points, rows);
    std::vector<double> heights(rows.size());
    std::ranges::transform(rows, heights.begin(),
                           [&](Index row) { return height(points, row, partition, node); });
    std::vector<double> ordered = heights;
    const auto middle = ordered.begin() + std::ssize(ordered) / 2;
    std::ranges::nth_element(ordered, middle);
    partition.offsets(node) = std::midpoint(*std::max_element(ordered.begin(), middle), *middle);
    for (std::size_t k = 0; k < rows.size(); ++k) {
      members[2 * node + (heights[k] < partition.offsets(node) ? 1 : 2)].push_back(rows[k]);
    }
  };
  for (Index first = 0; first < nodes; first = 2 * first + 1) {
    parallel_for(first + 1, [&](Index k) { split(first + k); });
  }
  return partition;
}

}  // namespace rbfn
