#pragma once

#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "rbfn/core/internal.hpp"
#include "rbfn/core/matrix.hpp"
#include "rbfn/data/row_source.hpp"

namespace rbfn::internal {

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

  Rows() = default;
  Rows(Matrix inputs, Matrix targets, Vector row_weights)
      : x(std::move(inputs)), y(std::move(targets)), weights(std::move(row_weights)) {}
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
  /// For each original row, the merged one.
  std::vector<Index> merged_into{};
};

[[nodiscard]] MergedRows merge_repeated_rows(const Rows& rows);

/// For each row, the first row that equals it.
[[nodiscard]] std::vector<Index> first_equal_rows(const Matrix& rows);

/// Visits the source in blocks of exactly `rows` rows, the last excepted, so that sums over blocks
/// do not depend on how the source cuts its rows. Blocks of wide rows are shorter, to bound their
/// size.
void read_in_blocks(const RowSource& source, Index rows, const BlockVisitor& visit);

/// Throws DataError unless the block's parts have the same rows, and columns.
void check_shapes(const RowBlock& block);

}  // namespace rbfn::internal
