#pragma once

#include <span>
#include <vector>

#include "rbfn/core/matrix.hpp"
#include "rbfn/data/row_source.hpp"
#include "rbfn/data/schema.hpp"
#include "rbfn/data/table.hpp"

namespace rbfn {

/// Rows of a table as a fit takes them.
struct Dataset {
  Matrix x{};
  /// A text target is one column of indices into its categories.
  Matrix y{};
  /// Empty unless a column gives them. Rows of one group have the same number.
  Vector weights{};
  Vector groups{};
  /// For each row, its row in the table. Rows that lack a needed cell are left out.
  std::vector<Index> rows{};
};

/// A dataset as a fit's source, so that the fit knows its columns as the command does. Both must
/// outlive it. The schema may be empty.
class DatasetRows final : public RowSource {
 public:
  DatasetRows(const Dataset& data, const Schema& schema) : data_(data), schema_(schema) {}

  void read(const BlockVisitor& visit) const override { visit({data_.x, data_.y, data_.weights}); }
  [[nodiscard]] const Schema* schema() const override {
    return schema_.inputs.empty() ? nullptr : &schema_;
  }

 private:
  const Dataset& data_;
  const Schema& schema_;
};

/// Encodes `count` rows of the cells, from their row `first`. Throws DataError at a label that the
/// schema neither knows nor admits, and at a negative weight.
[[nodiscard]] Dataset encode(const Table& table, const Selection& selection, const Cells& cells,
                             Index first, Index count);

[[nodiscard]] inline Dataset encode(const Table& table, const Selection& selection) {
  return encode(table, selection, table.cells, 0, table.cells.rows);
}

/// The number of rows of x that have a missing cell.
[[nodiscard]] inline Index incomplete_rows(const MatrixView& x) {
  return x.rowwise().sum().array().isNaN().count();
}

/// How many rows to encode at a time so that x stays small, however many categories there are.
[[nodiscard]] Index rows_per_block(const Schema& schema);

/// The columns of x that remain if categories are learned from the given rows alone. With only
/// these, a row whose category those rows lack is 0 in all of that input's columns.
[[nodiscard]] std::vector<Index> columns_seen_in(const Schema& schema, const MatrixView& x,
                                                 std::span<const Index> rows);

}  // namespace rbfn
