#pragma once

#include <map>

#include "rbfn/data/rows.hpp"
#include "rbfn/selection/request.hpp"

namespace rbfn::internal {

struct MissingCells {
  /// For each column of x that may hold NaN, what stands in for it: the median, or 0 in a category.
  std::map<Index, double> fills{};
  /// Some of the rows, if the source had to be read.
  Rows sample{};
};

/// Finds none unless the request or the source's schema asks for it, and the request takes them.
/// The fit then refuses a NaN as it does any value that is not finite.
[[nodiscard]] MissingCells find_missing_cells(const RowSource& source, const Request& request);

}  // namespace rbfn::internal
