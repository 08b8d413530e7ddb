#pragma once

#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "rbfn/core/matrix.hpp"
#include "rbfn/data/row_source.hpp"

namespace rbfn {

/// Rows in memory. Empty weights are all 1.
struct Rows final : RowSource {
  Matrix x;
  Matrix y;
  Vector weights;

  [[nodiscard]] Index size() const { return x.rows(); }
  [[nodiscard]] double weight(Index row) const { return weight_of(weights, row); }
  [[nodiscard]] Vector each_weight() const { return all_weights(weights, size()); }
  [[nodiscard]] Rows select(std::span<const Index> rows) const;
  void read(const BlockVisitor& visit) const override { visit({x, y, weights}); }
};

/// Rows with equal inputs, merged into one with their total weight and mean target. Least squares
/// is the same on both, but leaving a merged row out leaves no copy of it behind.
struct MergedRows {
  /// In the order of first appearance.
  Rows rows;
  /// The merged rows sorted by their inputs, which does not depend on the order they came in.
  std::vector<Index> sorted;
  /// For each output, the weighted squared differences between the targets and their groups' means.
  Vector scatter;
  /// The degrees of freedom in the scatter. Exact copies of a row have none.
  Index replicates = 0;
  /// Two of the original rows with equal inputs and different targets.
  std::optional<std::pair<Index, Index>> conflict;
  /// The weight of a typical independent observation, as a harmonic mean. Exact copies of a row are
  /// one observation between them.
  double typical_weight = 1;
};

[[nodiscard]] MergedRows merge_repeated_rows(const Rows& rows);

/// For each row, the first row that equals it.
[[nodiscard]] std::vector<Index> first_equal_rows(const Matrix& rows);

}  // namespace rbfn
