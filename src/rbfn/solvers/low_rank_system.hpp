#pragma once

#include <optional>

#include "rbfn/solvers/kernel_system.hpp"

namespace rbfn::internal {

/// A KernelSystem whose kernel matrix is F F' for all that lambda lets show, with far fewer columns
/// in F than rows. That holds for a smooth kernel in a few dimensions. The system is then a ridge
/// regression on F, at a cost of rows x rank^2. F comes from a pivoted Cholesky factorisation
/// (Fine and Scheinberg 2001), a block of pivots at a time.
class LowRankSystem {
 public:
  /// Nothing if the kernel matrix does not allow it, or only with a rank well above `most_rank`.
  [[nodiscard]] static std::optional<LowRankSystem> of(const KernelSystem& system, double lambda,
                                                       Index most_rank);

  /// [c; w] for these targets.
  [[nodiscard]] Matrix solve(const MatrixView& y) const;
  /// As KernelSystem has them.
  [[nodiscard]] Vector inverse_diagonal() const;
  [[nodiscard]] double norm() const { return norm_; }

 private:
  [[nodiscard]] MatrixView design() const { return columns_.leftCols(factor_.cols()); }

  double lambda_ = 0;
  double norm_ = 0;
  /// R of D P = Q R.
  Matrix tail_triangle_;
  Vector root_weights_;
  /// [Q, D F], and room that F did not need.
  Matrix columns_;
  /// Of their Gram matrix, with lambda on F's part of the diagonal.
  Matrix factor_;
};

}  // namespace rbfn::internal
