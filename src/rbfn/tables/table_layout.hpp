#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "rbfn/core/internal.hpp"
#include "rbfn/tables/table_options.hpp"
#include "rbfn/tables/text_input.hpp"

namespace rbfn::internal {

/// How a table is set out in its file.
struct TableLayout {
  Separator separator = Separator::comma;
  bool has_header = false;
  /// One for each column; empty where the file gives none.
  std::vector<std::string> names{};
  /// The bytes and lines before the first row.
  std::size_t data_offset = 0;
  Index lines_before_data = 0;
  /// Each line that was skipped, other than comments and empty ones.
  std::vector<std::string> notes{};
};

/// Finds the layout from the first few hundred rows. Throws DataError if there is no table, or if
/// its first row could be names as well as data.
[[nodiscard]] TableLayout find_layout(TextInput& input, const TableOptions& options);

}  // namespace rbfn::internal
