#pragma once
#include <filesystem>
#include <string_view>
#include <unordered_map>

#include "rbfn/io/file_rows.hpp"
#include "rbfn/models/fit.hpp"

namespace rbfn::cli {

/// What a fit says of its own rows. The summary's rows are counted as in the table.
class RowVerdicts {
 public:
  explicit RowVerdicts(const FitSummary& summary);

  /// The name of the row's wild column, or nothing.
  [[nodiscard]] std::string_view wild_column(Index row) const;

  /// Each row's prediction by a fit that did not see it, or NaN. `fitted` are the model's own
  /// predictions, which serve for a bad row.
  [[nodiscard]] Matrix left_out(const Dataset& data, const Matrix& fitted) const;

 private:
  const FitSummary& summary_;
  std::unordered_map<Index, Index> positions_;
};

/// A row of CSV for each row that was fitted.
void write_residuals(const std::filesystem::path& path, const Table& table, const FileRows& rows,
                     const FitResult& result);

}  // namespace rbfn::cli
