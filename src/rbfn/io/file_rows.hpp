#pragma once

#include <functional>
#include <vector>

#include "rbfn/data/dataset.hpp"
#include "rbfn/data/row_source.hpp"
#include "rbfn/tables/table_file.hpp"

namespace rbfn {

/// The selected columns of a surveyed file, for a fit. Rows that lack a needed cell are left out.
/// The file must outlive it.
class FileRows final : public RowSource {
 public:
  FileRows(TableFile& file, Selection selection) : file_(file), selection_(std::move(selection)) {
    file.read_only(selection_.columns());
  }

  void read(const BlockVisitor& visit) const override;
  [[nodiscard]] const Schema* schema() const override { return &selection_.schema; }

  struct Sample {
    Dataset data{};
    /// All rows that read() visits, and those of them that have a missing input.
    Index used_rows = 0;
    Index incomplete_rows = 0;
  };
  /// At most this many rows, drawn evenly at random.
  [[nodiscard]] Sample sample(Index most_rows) const;

  /// For rows that are counted as read() visits them, their rows in the table.
  [[nodiscard]] std::vector<Index> table_rows(std::vector<Index> visited) const;

  /// Visits the same rows, with their rows in the table.
  void read_datasets(const std::function<void(const Dataset&)>& visit) const;

 private:
  TableFile& file_;
  Selection selection_;
};

/// Removes what the schema knows of the inputs from dropped rows alone, so that a model fitted to
/// the others does not claim it: categories, missing cells, and whole columns.
void forget_dropped_rows(TableFile& file, Selection& selection);

/// The options with what a model's schema settles of a table of new rows.
[[nodiscard]] TableOptions for_inputs_of(const Schema& schema, TableOptions options);

/// Finds the schema's inputs in the file and surveys them, with its categories read as labels.
[[nodiscard]] Selection survey_inputs(TableFile& file, const Schema& schema, SurveyPlan plan);

}  // namespace rbfn
