#include "rbfn/selection/missing_cells.hpp"

#include <algorithm>
#include <cmath>

#include "rbfn/core/parallel.hpp"
#include "rbfn/data/reservoir.hpp"
#include "rbfn/data/schema.hpp"
#include "rbfn/selection/thresholds.hpp"

namespace rbfn::internal {
namespace {

double median_of_known(const Rows& rows, Index column) {
  std::vector<double> known;
  for (Index row = 0; row < rows.size(); ++row) {
    if (std::isfinite(rows.x(row, column)) && rows.weight(row) > 0) {
      known.push_back(rows.x(row, column));
    }
  }
  // One of the values, so that a column with two gets no third.
  std::ranges::sort(known);
  return known.empty() ? 0 : known[known.size() / 2];
}

}  // namespace

MissingCells find_missing_cells(const RowSource& source, const Request& request) {
  const Schema none;
  const Schema& schema = source.schema() != nullptr ? *source.schema() : none;
  if (!request.takes_missing() ||
      !(request.missing_inputs || std::ranges::any_of(schema.inputs, &Variable::may_be_missing))) {
    return {};
  }
  MissingCells missing;
  Reservoir reservoir(1);
  read_in_blocks(source, kLeastSampleRows, [&](const RowBlock& block) {
    for (Index column = 0; request.missing_inputs && column < block.x.cols(); ++column) {
      if (block.x.col(column).hasNaN()) {
        missing.fills[column] = 0;
      }
    }
    reservoir.add(block, indices_below(block.x.rows()),
                  block_count(kWideSampleValues, block.x.cols()));
  });
  missing.sample = std::move(reservoir).finish().rows;
  std::vector<bool> is_category;
  for (const Variable& input : schema.inputs) {
    if (input.may_be_missing) {
      missing.fills[std::ssize(is_category)] = 0;
    }
    is_category.insert(is_category.end(), input.width(), input.type == ColumnType::text);
  }
  is_category.resize(missing.sample.x.cols());
  for (auto& [column, fill] : missing.fills) {
    if (column < std::ssize(is_category) && !is_category[column]) {
      fill = median_of_known(missing.sample, column);
    }
  }
  return missing;
}

}  // namespace rbfn::internal
