#pragma once

#include <optional>
#include <vector>

#include "rbfn/core/internal.hpp"
#include "rbfn/core/matrix.hpp"

namespace rbfn::internal {

struct ForwardOptions {
  Index most_columns = 1;
  /// Stop at this sum of squared residuals. Unset, the selection ends at its least GCV.
  std::optional<double> squared_error_goal{};
};

struct ForwardSelection {
  /// In the order they were chosen; at least one.
  std::vector<Index> columns;
  bool reached_goal = true;
};

/// Orthogonal least squares (Chen, Cowan and Grant 1991): adds, one at a time, the column of
/// `candidates` that lowers the squared error of y the most. The `fixed` columns are in the model
/// from the start.
///
/// Cost: one pass over the candidates for each column. They are orthogonalised in place, which
/// stays accurate where updating their Gram matrix would not.
[[nodiscard]] ForwardSelection forward_selection(Matrix candidates, const MatrixView& fixed,
                                                 Matrix y, const ForwardOptions& options);

}  // namespace rbfn::internal
