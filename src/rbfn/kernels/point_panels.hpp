#pragma once

#include <algorithm>

#include "rbfn/core/internal.hpp"
#include "rbfn/core/matrix.hpp"

namespace rbfn::internal {

/// Points laid out for SIMD: in panels of kWidth points, and within a panel input by input. The
/// last panel is padded, so no loop has a tail.
class PointPanels {
 public:
  static constexpr Index kWidth = 32;

  /// `points` holds a row each.
  explicit PointPanels(const MatrixView& points, double padding = 0)
      : values_(kWidth, padded(points.rows()) / kWidth * points.cols()),
        count_(points.rows()),
        inputs_(points.cols()) {
    values_.rightCols(count_ > 0 ? inputs_ : 0).setConstant(padding);
    for (Index first = 0; first < count_; first += kWidth) {
      const Index size = std::min(kWidth, count_ - first);
      values_.block(0, first / kWidth * inputs_, size, inputs_) = points.middleRows(first, size);
    }
  }

  [[nodiscard]] static constexpr Index padded(Index count) {
    return (count + kWidth - 1) / kWidth * kWidth;
  }

  [[nodiscard]] Index count() const { return count_; }
  [[nodiscard]] Index inputs() const { return inputs_; }
  /// The panels from point `first` on, which is a multiple of kWidth.
  [[nodiscard]] const double* from(Index first) const { return values_.data() + first * inputs_; }

 private:
  Matrix values_;
  Index count_;
  Index inputs_;
};

}  // namespace rbfn::internal
