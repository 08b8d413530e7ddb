#pragma once

#include <filesystem>

#include "rbfn/data/table.hpp"
#include "rbfn/tables/table_options.hpp"

namespace rbfn {

/// Reads a whole table of delimited text into memory, in parallel; "-" is standard input.
///
/// Throws DataError for a file that is no table. What is wrong with one column alone is that
/// column's `problem`, so that the others stay usable.
[[nodiscard]] Table read_table(const std::filesystem::path& path, const TableOptions& options = {});

}  // namespace rbfn
