#include "rbfn/selection/likelihood_data.hpp"

#include <algorithm>
#include <bit>

#include "rbfn/core/parallel.hpp"
#include "rbfn/selection/thresholds.hpp"
#include "rbfn/spatial/neighbors.hpp"
#include "rbfn/spatial/point_hierarchy.hpp"

namespace rbfn::internal {
namespace {

/// Two classes say the same, and of many outputs an even selection serves.
std::vector<Index> informative_outputs(const TrainingSet& set, const std::vector<Rows>& blocks) {
  std::vector<Index> outputs;
  const Index stride = block_count(set.outputs(), kMostSearchOutputs);
  for (Index k = set.labels().size() == 2 ? 1 : 0; k < set.outputs(); ++k) {
    const auto varies = [&](const Rows& rows) {
      return rows.y.col(k).minCoeff() < rows.y.col(k).maxCoeff();
    };
    if (set.output_variance()(k) > 0 && (outputs.empty() || k >= outputs.back() + stride) &&
        std::ranges::any_of(blocks, varies)) {
      outputs.push_back(k);
    }
  }
  return outputs;
}

}  // namespace

std::vector<std::vector<Index>> neighbor_blocks(const TrainingSet& set, const InputMap& map,
                                                Index rows_drawn, Index block_rows,
                                                std::uint32_t seed) {
  const std::vector<Index> drawn = set.draw_indices(rows_drawn, seed);
  const auto all =
      split_into_blocks(map.apply(set.distinct().rows.x(drawn, Eigen::indexing::all)), block_rows);
  const Index count = std::ssize(all);
  const Index taken = count <= kMostBlocks ? count : kMostBlocks - 1;
  std::vector<std::vector<Index>> blocks;
  for (Index b = 0; b < taken; ++b) {
    for (Index& row : blocks.emplace_back(all[(2 * b + 1) * count / (2 * taken)])) {
      row = drawn[row];
    }
  }
  if (taken < count) {
    blocks.push_back(set.draw_indices(block_rows, seed));
  }
  return blocks;
}

std::vector<std::vector<Index>> blocks_at_each_scale(const TrainingSet& set, const InputMap& map,
                                                     Index count) {
  const MergedRows& distinct = set.distinct();
  std::vector<Index> order =
      kd_order(map.apply(distinct.rows.x(distinct.sorted, Eigen::indexing::all)));
  std::ranges::for_each(order, [&](Index& row) { row = distinct.sorted[row]; });
  std::vector<std::vector<Index>> blocks = spread_cells(order, kScaleBlock, count);
  while (std::ssize(order) >= 2 * kScaleBlock) {
    const Index stride =
        std::min<Index>(kThinning, std::bit_floor<std::size_t>(order.size() / kScaleBlock));
    order = thinned(order, stride);
    std::ranges::move(spread_cells(order, kScaleBlock, count / kThinnedBlockShare),
                      std::back_inserter(blocks));
  }
  return blocks;
}

LikelihoodData likelihood_data(const TrainingSet& set,
                               const std::vector<std::vector<Index>>& blocks) {
  const MergedRows& distinct = set.distinct();
  LikelihoodData data;
  double rows = 0;
  for (const std::vector<Index>& block : blocks) {
    rows += static_cast<double>(data.blocks.emplace_back(distinct.rows.select(block)).size());
  }
  const std::vector<Index> outputs = informative_outputs(set, data.blocks);
  const double share = std::min(1.0, rows / static_cast<double>(distinct.rows.size()));
  data.scatter = share * distinct.scatter(outputs);
  data.replicates = share * static_cast<double>(distinct.replicates);
  ColumnMoments moments;
  for (Rows& block : data.blocks) {
    block.y = block.y(Eigen::indexing::all, outputs).eval();
    moments.add(block.y, Vector());
  }
  data.variance = moments.variance();
  if (set.preparation().links.front().kind == Link::Kind::log) {
    data.log_jacobian =
        (rows + data.replicates) * (moments.scaling().mean.sum() + set.offset()(outputs).sum());
  }
  return data;
}

}  // namespace rbfn::internal
