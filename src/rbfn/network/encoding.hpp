#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "rbfn/core/matrix.hpp"

namespace rbfn {

/// How one of a table's columns, or a pair of them, becomes features.
struct ColumnEncoding {
  enum class Kind {
    number,    ///< Itself.
    category,  ///< Its 0/1 columns times `table`, which has a row for each level.
    angle,     ///< r cos(x / r) and r sin(x / r) with r = period / 2 pi, so near values keep their
               ///< distance.
    globe,     ///< The unit vector of a longitude and latitude in degrees, times the 3 x 3 `table`.
    missing,   ///< 1 where the column is NaN, and else 0. The other encodings then see `fill`.
  };

  Kind kind = Kind::number;
  /// The first of its columns of x, and for the globe that of the latitude.
  Index column = 0;
  Index latitude = 0;
  double period = 0;
  Matrix table{};
  double fill = 0;

  [[nodiscard]] Index features() const;
};

constexpr auto names_of(ColumnEncoding::Kind /*tag*/) {
  return std::to_array<std::string_view>({"number", "category", "angle", "globe", "missing"});
}

/// From a row x of inputs to its features u: those of each column in turn. With no columns, u = x.
struct Encoding {
  Index inputs = 0;
  std::vector<ColumnEncoding> columns{};

  [[nodiscard]] bool is_identity() const { return columns.empty(); }
  [[nodiscard]] Index features() const;
  /// The first column of x on which a feature depends.
  [[nodiscard]] Index input_of(Index feature) const;
  /// Whether some column of x may hold NaN, and x with those cells filled.
  [[nodiscard]] bool admits_missing() const;
  [[nodiscard]] Matrix filled(Matrix x) const;
  [[nodiscard]] Matrix apply(const MatrixView& given) const;
  /// The gradient with respect to x of a function whose gradient with respect to u is `d_u`. It is
  /// 0 for a missing cell.
  [[nodiscard]] Matrix gradient(const MatrixView& given, const MatrixView& d_u) const;
};

}  // namespace rbfn
