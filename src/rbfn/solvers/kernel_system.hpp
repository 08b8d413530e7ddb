#pragma once

#include <span>
#include <vector>

#include "rbfn/core/matrix.hpp"
#include "rbfn/kernels/kernel.hpp"
#include "rbfn/kernels/kernel_matrix.hpp"
#include "rbfn/linalg/qr.hpp"

namespace rbfn::internal {

/// The left side of (K + lambda / weights) w + P c = y, P'w = 0, with all rows as centres.
///
/// With D the roots of the weights and D P = Q [R; 0], the last columns Z of Q span the allowed w.
/// The null-space projection B = Z'DKDZ is positive definite for every kernel with its least tail,
/// so Cholesky serves where the saddle-point form needs LU (Wahba 1990, chapter 1). Cost: n^3 / 3
/// for the factor.
class KernelSystem {
 public:
  /// Distinct points, already multiplied by epsilon; P of full column rank; weights or empty.
  KernelSystem(std::vector<KernelOnPoints> kernels, Matrix tail, const Vector& weights);

  [[nodiscard]] Kernel kernel() const { return kernels_.front().kernel; }
  [[nodiscard]] const std::vector<KernelOnPoints>& kernels() const { return kernels_; }
  [[nodiscard]] const ThinQr& tail_qr() const { return qr_; }
  [[nodiscard]] Index size() const { return tail_.rows(); }
  [[nodiscard]] Index tail_size() const { return tail_.cols(); }
  [[nodiscard]] Index projected_size() const { return size() - tail_.cols(); }
  [[nodiscard]] const Vector& root_weights() const { return root_weights_; }

  /// Builds the lower triangle of the projected matrix plus shift * I, and returns it.
  MatrixSpan build_projected(double shift);
  /// The size of the weighted kernel matrix's largest eigenvalue, after build_projected().
  [[nodiscard]] double norm() const { return norm_; }

  /// Makes the projected matrix L with L L' = B + lambda I. Where rounding leaves that indefinite
  /// it adds a little more, so check the misfit. Returns false if that fails too.
  [[nodiscard]] bool factor(double lambda);
  [[nodiscard]] MatrixView projected() const;

  /// Z'D y, the right side for the projected matrix, and Z g.
  [[nodiscard]] Matrix reduce(const MatrixView& y) const;
  [[nodiscard]] Matrix expand(const MatrixView& g) const;
  /// [c; w] from solutions g for the projected matrix, for one or several lambdas side by side.
  [[nodiscard]] Matrix complete(const MatrixView& y, const MatrixView& g) const;
  /// P c + (K + lambda / weights) w, from the kernel itself, for each lambda side by side.
  [[nodiscard]] Matrix left_side(const MatrixView& solutions, const VectorView& lambdas) const;

  /// After factor(): the diagonal of Z (L L')^-1 Z'. Cost: that of the factor.
  [[nodiscard]] Vector inverse_diagonal() const;
  /// After factor(): the variance of the Gaussian process at new points, in units of the first
  /// kernel's.
  [[nodiscard]] Vector posterior_variance(std::span<const KernelOnPoints> points,
                                          const MatrixView& tail) const;

 private:
  std::vector<KernelOnPoints> kernels_;
  Matrix tail_;
  Vector root_weights_;
  bool weighted_;
  ThinQr qr_;
  /// Q'DKDQ.
  Matrix matrix_;
  double norm_ = 0;
};

}  // namespace rbfn::internal
