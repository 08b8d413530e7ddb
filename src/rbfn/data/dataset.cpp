#include "rbfn/data/dataset.hpp"

#include <algorithm>

namespace rbfn {

Index rows_per_block(const Schema& schema) {
  constexpr Index kValues = 1 << 20;
  constexpr Index kMostRows = 2048;
  return std::clamp<Index>(kValues / std::max<Index>(schema.width(), 1), 1, kMostRows);
}

std::vector<Index> columns_seen_in(const Schema& schema, const MatrixView& x,
                                   std::span<const Index> rows) {
  std::vector<Index> seen;
  Index column = 0;
  for (const Variable& input : schema.inputs) {
    for (const Index end = column + input.width(); column < end; ++column) {
      if (input.type != ColumnType::text ||
          std::ranges::any_of(rows, [&](Index row) { return x(row, column) != 0; })) {
        seen.push_back(column);
      }
    }
  }
  return seen;
}

}  // namespace rbfn
