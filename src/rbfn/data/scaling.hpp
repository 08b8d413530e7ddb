#pragma once

#include <vector>

#include "rbfn/core/matrix.hpp"

namespace rbfn {

/// Standardises columns: (x - mean) / sd.
struct Scaling {
  Vector mean{};
  /// The population standard deviation, or 1 for a constant column.
  Vector sd{};

  [[nodiscard]] Matrix apply(const MatrixView& x) const;
};

/// Weighted moments of columns, updated block by block without cancellation.
class ColumnMoments {
 public:
  /// Empty weights are all 1. Every weight is positive.
  void add(const MatrixView& block, const VectorView& weights);

  [[nodiscard]] double total_weight() const { return total_weight_; }
  [[nodiscard]] const Vector& least() const { return least_; }
  [[nodiscard]] const Vector& most() const { return most_; }
  /// True if the values differ by rounding at most, whatever their size.
  [[nodiscard]] bool is_constant(Index column) const;
  [[nodiscard]] std::vector<Index> constant_columns() const;
  /// Exactly 0 for a constant column.
  [[nodiscard]] Vector variance() const;
  [[nodiscard]] Scaling scaling() const;

 private:
  double total_weight_ = 0;
  Vector mean_;
  Vector squares_;
  Vector least_;
  Vector most_;
};

}  // namespace rbfn
