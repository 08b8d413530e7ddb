#pragma once

#include <string>
#include <vector>

#include "rbfn/core/internal.hpp"
#include "rbfn/data/table.hpp"

namespace rbfn::internal {

/// A column that another program has parsed already.
struct GivenColumn {
  std::string name{};
  ColumnType type = ColumnType::number;
  /// As in Cells. For text they are indices into `spellings`.
  Vector values{};
  std::vector<std::string> spellings{};
};

/// The table that a file with these cells would give. Throws DataError unless the columns are of
/// one length.
[[nodiscard]] Table table_of(const std::vector<GivenColumn>& columns, bool has_header,
                             bool exact_labels);

}  // namespace rbfn::internal
