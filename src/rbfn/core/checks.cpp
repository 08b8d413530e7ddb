#include "rbfn/core/checks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "rbfn/core/error.hpp"
#include "rbfn/core/parallel.hpp"

namespace rbfn::internal {
void require_positive(std::string_view name, double value) {
  if (!std::isfinite(value) || value <= 0) {
    throw OptionError(OptionName{std::string(name)},
                      fmt::format(" = {}; it must be finite and greater than 0", value));
  }
}

void require_non_negative(std::string_view name, double value) {
  if (!std::isfinite(value) || value < 0) {
    throw OptionError(OptionName{std::string(name)},
                      fmt::format(" = {}; it must be finite and at least 0", value));
  }
}

std::optional<std::pair<Index, Index>> first_not_finite(const MatrixView& values) {
  // 0 * x is NaN for exactly the values that are not finite, and a sum vectorises.
  const auto is_finite = [](const VectorView& run) { return (run.array() * 0.0).sum() == 0; };
  const bool finite =
      values.outerStride() == values.rows()
          ? is_finite(Vector::Map(values.data(), values.size()))
          : std::all_of(values.colwise().begin(), values.colwise().end(), is_finite);
  for (Index row = 0; !finite && row < values.rows(); ++row) {
    for (Index column = 0; column < values.cols(); ++column) {
      if (!std::isfinite(values(row, column))) {
        return std::pair{row, column};
      }
    }
  }
  return std::nullopt;
}

void require_finite(std::string_view name, const MatrixView& values, Index rows_before) {
  if (const auto place = first_not_finite(values)) {
    const auto [row, column] = *place;
    throw DataError(MatrixPart{std::string(name)}, fmt::format(" has {} in ", values(row, column)),
                    RowList{{rows_before + row}}, ", ", MatrixPart{"", column},
                    "; values must be finite, so drop or impute that row");
  }
}

Matrix evaluate_in_blocks(const MatrixView& x, Index inputs, Index columns, Index block,
                          const std::function<void(const MatrixView& rows, MatrixSpan zeros)>& fill,
                          const std::function<Matrix(const MatrixView& rows)>& complete) {
  if (x.cols() != inputs) {
    throw DataError(
        fmt::format("x has {} columns, and the model takes {} inputs; give a row for each point, "
                    "with the columns that the model was fitted to",
                    x.cols(), inputs));
  }
  Matrix out(x.rows(), columns);
  parallel_blocks(x.rows(), block, [&](Index first, Index size) {
    auto part = out.middleRows(first, size).setZero();
    const MatrixView rows = x.middleRows(first, size);
    complete ? require_finite("x", complete(rows), first) : require_finite("x", rows, first);
    fill(rows, part);
    if (const auto overflow = first_not_finite(part)) {
      throw NumericalError(
          RowList{{first + overflow->first}},
          " of x is so far from the training rows that its result overflows; check its values");
    }
  });
  return out;
}

void require_output(Index output, Index outputs) {
  if (output < 0 || output >= outputs) {
    throw OptionError(
        fmt::format("output = {}; the model has outputs 0 to {}", output, outputs - 1));
  }
}

}  // namespace rbfn::internal
