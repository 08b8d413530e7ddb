#pragma once

#include <vector>

#include "rbfn/core/matrix.hpp"
#include "rbfn/kernels/monotone_map.hpp"

namespace rbfn {

/// Takes some of a row's features to the space where a kernel measures distance. For each,
///
///   t = (feature - origin) / scale,   v = asinh(warp * t) / warp,
///
/// which is v = t where warp = 0. The asinh warp is linear near the origin and logarithmic far from
/// it. With curves, v = curve(t) instead. Then z_k = epsilon_k (v_k + sum_j shear_kj v_j), where
/// epsilon = 0 leaves a coordinate out.
struct InputMap {
  /// Their columns. Each vector below has a value for each.
  std::vector<Index> features{};
  Vector origin{};
  Vector scale{};
  Vector epsilon{};
  Vector warp{};
  /// Strictly lower triangular, or empty for 0. It gives a metric whose axes are not the features'.
  Matrix shear{};
  /// One for each feature, or none.
  std::vector<MonotoneMap> curves{};

  [[nodiscard]] Index size() const { return std::ssize(features); }
  /// z, and v, for rows of all the features.
  [[nodiscard]] Matrix apply(const MatrixView& u) const;
  [[nodiscard]] Matrix warped(const MatrixView& u) const;
  /// Sets this map's features of u to those that give z.
  void invert(const MatrixView& z, MatrixSpan u) const;
  /// dv / d feature, element by element.
  [[nodiscard]] Matrix warp_derivatives(const MatrixView& u) const;
  /// Adds to `d_u` the gradient of a function whose gradient with respect to z is `d_z`.
  void add_gradient(const MatrixView& u, const MatrixView& d_z, MatrixSpan d_u) const;
};

}  // namespace rbfn
