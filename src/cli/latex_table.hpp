#pragma once

#include <string>
#include <vector>

namespace rbfn::cli {

/// A column's name and its cells, as a file has them. An empty cell is missing.
struct TextColumn {
  std::string name{};
  std::vector<std::string> cells{};
};

/// A tabular that needs only the package booktabs. Numbers that are not whole get `digits`
/// significant digits. A table that is wider than `inches`, or longer than a page, becomes several.
[[nodiscard]] std::string latex_table(const std::vector<TextColumn>& columns, int digits,
                                      double inches);

}  // namespace rbfn::cli
