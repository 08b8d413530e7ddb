#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "rbfn/data/table.hpp"
#include "rbfn/tables/column_tally.hpp"
#include "rbfn/tables/table_options.hpp"

namespace rbfn::internal {

/// What is needed to read any part of one table.
struct BlockFormat {
  Separator separator = Separator::comma;
  std::vector<ColumnForm> forms{};
  std::vector<std::string> missing{};
  bool keep_text = false;
};

/// Whole records from anywhere in a table, parsed without regard to the others. Rows and lines
/// count from the start of the block.
struct TableBlock {
  /// A label is an index into this block's `labels` until the block is joined to its table.
  Cells cells{};
  std::vector<ColumnTally> tallies{};
  /// By column: each spelling and its number of cells.
  std::vector<std::vector<std::pair<std::string, Index>>> labels{};
  std::vector<std::pair<Index, Index>> line_jumps{};
  std::string last_row{};
  std::size_t bytes = 0;
  /// The number of lines, or of the lines before the fault if there is one.
  Index lines = 0;
  std::string fault{};

  /// Replaces the content, and keeps the memory.
  void parse(std::string_view text, const BlockFormat& format);
};

}  // namespace rbfn::internal
