#pragma once

#include <optional>

#include "rbfn/core/internal.hpp"
#include "rbfn/core/matrix.hpp"

namespace rbfn::internal {

/// A ridge problem in a basis that makes the design's columns orthogonal. For every lambda,
///
///   weights = basis * diag(gains(lambda)) * projections,
///   H_ii    = sum_j (a_i' basis)_j^2 gains(lambda)_j.
///
/// The first `free_columns` directions are unpenalised and have the gain 1. The others have the
/// gain 1 / (s_j^2 + lambda).
struct RidgeSpectrum {
  Index free_columns = 0;
  /// Of the penalised columns with the free ones projected out, descending. Those at or below
  /// `cutoff` are rounding, and count as 0.
  Vector singular_values{};
  double cutoff = 0;
  Matrix basis{};
  /// basis' A' y.
  Matrix projections{};

  [[nodiscard]] Vector gains(double lambda) const;
  /// columns x (lambdas * outputs): the weights in the basis, each lambda's side by side.
  [[nodiscard]] Matrix coordinates(const VectorView& lambdas) const;
  [[nodiscard]] Index rank() const;
  /// Of the regularised design, over the directions that count.
  [[nodiscard]] double condition(double lambda) const;
};

/// From the SVD of a design of `rows` rows, or of the triangle of its QR. `norm` is the size of
/// whatever was projected out of it, which sets the cutoff if it exceeds the largest singular
/// value.
[[nodiscard]] RidgeSpectrum spectrum_by_svd(const MatrixView& a, const MatrixView& y, Index rows,
                                            double norm = 0);

/// From design_triangle().
[[nodiscard]] RidgeSpectrum spectrum_of_triangle(const Matrix& triangle, Index columns,
                                                 Index free_columns, Index rows);

/// From design_gram(). The squares of its singular values are only good to eps * |A|^2.
[[nodiscard]] std::optional<RidgeSpectrum> spectrum_of_gram(const Matrix& gram, Index columns,
                                                            Index free_columns);

}  // namespace rbfn::internal
