#pragma once

#include <functional>
#include <optional>
#include <string_view>
#include <utility>

#include "rbfn/core/internal.hpp"
#include "rbfn/core/matrix.hpp"

namespace rbfn::internal {

/// Throws OptionError unless the value is finite and > 0.
void require_positive(std::string_view name, double value);

/// Throws OptionError unless the value is finite and >= 0.
void require_non_negative(std::string_view name, double value);

/// The row and column of the first NaN or infinity.
[[nodiscard]] std::optional<std::pair<Index, Index>> first_not_finite(const MatrixView& values);

/// Throws DataError, with the row and column counted from 1, at the first NaN or infinity.
/// `rows_before` is the number of rows that came before this block.
void require_finite(std::string_view name, const MatrixView& values, Index rows_before = 0);

/// The result for rows of x, filled block by block in parallel. Throws unless x has `inputs`
/// columns, and it and the result are finite. If there is a `complete`, it first fills the cells of
/// x that may be missing.
[[nodiscard]] Matrix evaluate_in_blocks(
    const MatrixView& x, Index inputs, Index columns, Index block,
    const std::function<void(const MatrixView& rows, MatrixSpan zeros)>& fill,
    const std::function<Matrix(const MatrixView& rows)>& complete = {});

/// Throws OptionError unless the output is one of 0 ... outputs - 1.
void require_output(Index output, Index outputs);

}  // namespace rbfn::internal
