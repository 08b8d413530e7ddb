#pragma once

#include <optional>
#include <vector>

#include "rbfn/kernels/kernel_matrix.hpp"
#include "rbfn/solvers/solver.hpp"

namespace rbfn::internal {

/// Solves (A + lambda / weights) w + P c = y, P'w = 0, with all rows as centres. Between two rows
/// of one cell A is the kernel. Between cells it is the part of the kernel that M shared centres
/// carry, K_xs K_ss^-1 K_sx. This is the partially independent conditional of Snelson and
/// Ghahramani (2007), and the leave-one-out errors are exact for it.
///
/// Cost for cells of c rows: O(n (M + c)^2), and n M values of memory.
///
/// The solution's weights are: c; those of the shared centres; and for each cell in turn, what it
/// adds to those, then the weights of its own rows.
class CellSolver final : public PathSolver {
 public:
  struct Problem {
    std::vector<KernelOnPoints> rows;
    std::vector<KernelOnPoints> shared;
    /// The rows of each.
    std::vector<std::vector<Index>> cells;
    Matrix tail;
    Vector weights;
    Matrix y;
  };

  explicit CellSolver(Problem problem);

  [[nodiscard]] Solution solve(double lambda, const Extras& extras) override;
  [[nodiscard]] std::vector<std::optional<Matrix>> solve_each(const Vector& lambdas) override;
  [[nodiscard]] std::vector<ErrorSums> errors_each(const Vector& lambdas) override;
  /// Each lambda takes a solve of its own, so the path has few.
  [[nodiscard]] Path natural_path() override;

 private:
  struct CellPart;

  [[nodiscard]] std::vector<KernelOnPoints> kernels_in(const std::vector<Index>& cell) const;
  [[nodiscard]] CellPart eliminate(const std::vector<Index>& cell, double lambda,
                                   MatrixSpan gram) const;

  Problem problem_;
  /// L with L L' = K_ss.
  Matrix shared_factor_;
};

}  // namespace rbfn::internal
