#pragma once

#include <Eigen/Core>
#include <numeric>
#include <vector>

namespace rbfn {

// Checked here, because Eigen's CMake package takes one major version only.
static_assert(EIGEN_VERSION_AT_LEAST(3, 4, 0), "rbfn needs Eigen 3.4 or later");

/// Data matrices hold a row per sample.
using Index = Eigen::Index;
using Matrix = Eigen::MatrixXd;
using Vector = Eigen::VectorXd;
using RowVector = Eigen::RowVectorXd;

/// Views that read or write the caller's memory in place.
using MatrixView = Eigen::Ref<const Matrix>;
using VectorView = Eigen::Ref<const Vector>;
using MatrixSpan = Eigen::Ref<Matrix>;

/// Throughout the library, empty row weights are all 1.
[[nodiscard]] inline double weight_of(const VectorView& weights, Index row) {
  return weights.size() > 0 ? weights(row) : 1;
}

[[nodiscard]] inline Vector all_weights(const VectorView& weights, Index rows) {
  return weights.size() > 0 ? Vector(weights) : Vector(Vector::Ones(rows));
}

/// 0, 1 ... count - 1.
[[nodiscard]] inline std::vector<Index> indices_below(Index count) {
  std::vector<Index> indices(count);
  std::ranges::iota(indices, 0);
  return indices;
}

}  // namespace rbfn
