#include "rbfn/core/checks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "rbfn/core/error.hpp"

namespace rbfn {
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
  const bool finite = (values.array() * 0.0).sum() == 0;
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

}  // namespace rbfn
