#pragma once

#include <filesystem>
#include <vector>

#include "rbfn/core/internal.hpp"
#include "rbfn/core/matrix.hpp"

namespace rbfn::internal {

/// Reads the test rows of one split from each line. Rows count from 0 to `rows` - 1, and spaces,
/// tabs, commas or semicolons stand between them. Brackets and quotes are skipped, as is whatever
/// follows a '#'. Throws a DataError that names the line of a mistake.
[[nodiscard]] std::vector<std::vector<Index>> read_split_file(const std::filesystem::path& path,
                                                              Index rows);

}  // namespace rbfn::internal
