#pragma once

#include <optional>
#include <vector>

#include "rbfn/solvers/kernel_system.hpp"
#include "rbfn/solvers/tolerances.hpp"

namespace rbfn::internal {

/// A KernelSystem whose kernel matrix is nearly F F' beside lambda, with far fewer columns in F
/// than rows. That holds for a smooth kernel in a few dimensions. A ridge regression on F, at a
/// cost of rows x rank^2, then nearly solves the system, and as the preconditioner of conjugate
/// gradients it leaves a few steps to do. F comes from a pivoted Cholesky factorisation (Fine and
/// Scheinberg 2001), a block of pivots at a time.
class LowRankSystem {
 public:
  /// For each lambda side by side.
  struct Solutions {
    /// [c; w].
    Matrix weights;
    /// From before their last correction, so it errs on the safe side.
    Matrix misfit;
  };

  /// Nothing if the kernel matrix does not allow it, or only with too high a rank. The system must
  /// outlive the result.
  [[nodiscard]] static std::optional<LowRankSystem> of(const KernelSystem& system,
                                                       const Vector& lambdas, LowRankUse use);

  [[nodiscard]] Solutions solve(const MatrixView& y) const;
  /// As KernelSystem has them, for the first lambda.
  [[nodiscard]] Vector inverse_diagonal() const;
  [[nodiscard]] double norm() const { return norm_; }

 private:
  LowRankSystem(const KernelSystem& system, Vector lambdas, Index most_rank);

  /// [c; w] with F F' as the kernel matrix. Each lambda has its own columns of y.
  [[nodiscard]] Matrix solve_roughly(const MatrixView& y) const;

  const KernelSystem* system_;
  Vector lambdas_;
  double norm_ = 0;
  /// [Q, D F] with Q from D P = Q R, and then room that F did not need.
  Matrix columns_;
  Index used_columns_ = 0;
  /// For each lambda, the factor of the Gram matrix of as many leading columns as it needs, with
  /// lambda on F's part of the diagonal.
  std::vector<Matrix> factors_;
};

}  // namespace rbfn::internal
