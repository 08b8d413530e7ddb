#pragma once

#include <array>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "rbfn/data/table.hpp"
#include "rbfn/tables/column_tally.hpp"
#include "rbfn/tables/label_book.hpp"
#include "rbfn/tables/table_options.hpp"

namespace rbfn::internal {

/// Decides from a table's tallies what each of its columns holds.
class ColumnJudge {
 public:
  /// `categorical` marks the columns that hold labels whatever they look like.
  ColumnJudge(std::span<const ColumnTally> tallies, const std::vector<bool>& categorical,
              const TableOptions& options, Separator separator);

  [[nodiscard]] ColumnForm form(std::size_t column) const;

  /// Fills in the column's type, statistics, problem and note. It must have been read in its form.
  void describe(Table& table, std::size_t column, const LabelBook& book) const;

 private:
  enum class Reading { first, assumed_first, second, ambiguous, mixed };

  [[nodiscard]] bool holds_labels(std::size_t column) const;
  [[nodiscard]] Reading reading(const ColumnTally& tally) const;
  [[nodiscard]] Reading number_reading(const ColumnTally& tally) const;
  [[nodiscard]] std::string problem_of_values(const Table& table, std::size_t column) const;
  [[nodiscard]] std::string problem_of_labels(const Table& table, std::size_t column) const;

  std::span<const ColumnTally> tallies_;
  const std::vector<bool>& categorical_;
  const TableOptions& options_;
  Separator separator_;
  /// Whether some column proves a decimal point, and a decimal comma.
  std::array<bool, 2> proven_{};
};

/// Each fills in what a column's labels, or its values, say of it.
void describe_labels(Column& column, const LabelBook& book);
void describe_values(Column& column, const Statistics& values);

/// Throws DataError if the last row is labelled as a total or a mean and holds one.
void refuse_totals_row(const Table& table, std::span<const ColumnTally> tallies,
                       std::span<const LabelBook> books,
                       std::span<const std::string_view> last_row);

}  // namespace rbfn::internal
