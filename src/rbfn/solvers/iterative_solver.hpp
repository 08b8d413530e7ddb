#pragma once

#include <optional>
#include <vector>

#include "rbfn/solvers/dense_solver.hpp"

namespace rbfn::internal {

struct IterativeSettings {
  /// By how much a row may miss its equation, over the size of the targets. If it is unset, a
  /// solution that rounding keeps from the usual tolerance may miss by more.
  std::optional<double> tolerance{};
  /// These are off only to be compared.
  bool preconditions = true;
  bool sums_fast = true;
};

/// Solves the equations of a KernelSystem for points of one to three coordinates, in time and
/// memory close to linear: conjugate gradients with a FastProduct and a SparseInverse. A solution
/// is put back into a sample of the equations by direct sums, and refused if it misses them.
///
/// Leave-one-out residuals take their diagonal from the SparseInverse, and are good to some per
/// cent. The errors along a path of lambdas are those of dense fits to a few blocks of neighbours.
class IterativeSolver final : public PathSolver {
 public:
  /// As for a KernelSystem with one kernel. `tail` starts with the constant and the linear terms,
  /// of which there are `linear_terms`.
  IterativeSolver(const KernelOnPoints& kernel, Matrix tail, Index linear_terms,
                  const Vector& weights, Matrix y, IterativeSettings settings);

  [[nodiscard]] Solution solve(double lambda, const Extras& extras) override;
  [[nodiscard]] std::vector<std::optional<Matrix>> solve_each(const Vector& lambdas) override;
  [[nodiscard]] std::vector<ErrorSums> errors_each(const Vector& lambdas) override;
  [[nodiscard]] Path natural_path() override;

 private:
  [[nodiscard]] ErrorSums errors_of(double lambda, const Matrix& weights,
                                    const Vector& inverse_diagonal) const;

  void take_blocks(const std::vector<Index>& order);
  [[nodiscard]] std::vector<ErrorSums> block_errors(const Vector& lambdas);

  Kernel kernel_;
  Matrix points_;
  Matrix tail_;
  Index linear_terms_;
  Vector weights_;
  Matrix y_;
  IterativeSettings settings_;
  std::vector<DenseSolver> blocks_;
  Index block_rows_ = 0;
};

/// Throws DataError unless there is memory for a solution on so many points.
void require_memory_for_iteration(Index points, Index dimensions, Index outputs);

}  // namespace rbfn::internal
