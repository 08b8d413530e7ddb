#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "rbfn/core/internal.hpp"
#include "rbfn/solvers/error_sums.hpp"

namespace rbfn::internal {

enum class SolverKind {
  dense,      ///< Every distinct row is a centre, with the kernel penalty.
  reduced,    ///< M centres, and rows that stream.
  iterative,  ///< As `dense`, for very many rows of up to three coordinates.
  cells,      ///< Every distinct row is a centre within its cell, and a few centres join the cells.
};

/// What a caller would like beside the weights. Each costs about as much as the weights do, and a
/// solver leaves out what it cannot give.
struct Extras {
  bool training_error = false;
  bool loo = false;
  /// With `loo`: keep the residuals of `kept_rows` rows. `slot_of` gives a row's position among
  /// those, or -1; if it is empty, they are all rows in order.
  Index kept_rows = 0;
  std::function<Index(Index)> slot_of{};
  bool leverage_factor = false;
};

struct Solution {
  double lambda = 0;
  /// The free (tail) coefficients, then the penalised weights; a column for each output.
  Matrix weights{};
  /// 0 where the solver has no estimate.
  Index rank = 0;
  double condition = 0;
  /// By how much the weights miss their equations, over the targets' size, where that is checked.
  std::optional<double> residual{};
  Index iterations = 0;
  /// False if an iteration stopped at its limit with usable weights.
  bool converged = true;

  ErrorSums errors{};
  LeftOut left_out{};
  /// With fewer columns than rows: F with H_ii = |a_i' F|^2.
  Matrix leverage_factor{};
};

/// A penalised least-squares problem.
class Solver {
 public:
  virtual ~Solver() = default;

  /// Throws NumericalError if rounding would ruin the answer.
  [[nodiscard]] virtual Solution solve(double lambda, const Extras& extras) = 0;
};

/// A solver that keeps a decomposition, so that further lambdas are cheap.
class PathSolver : public Solver {
 public:
  struct Path {
    Vector lambdas;
    std::vector<ErrorSums> errors;
  };

  /// The weights for each lambda, or nothing where rounding would ruin them.
  [[nodiscard]] virtual std::vector<std::optional<Matrix>> solve_each(const Vector& lambdas) = 0;

  /// Training and leave-one-out errors for each lambda.
  [[nodiscard]] virtual std::vector<ErrorSums> errors_each(const Vector& lambdas) = 0;

  /// The errors along a logarithmic grid that spans the problem's own spectrum: from almost no
  /// smoothing, as far as rounding allows, to almost a bare tail.
  [[nodiscard]] virtual Path natural_path() = 0;

 protected:
  /// For eigenvalues of the penalised part between `least` and `most`; never below `floor`.
  [[nodiscard]] static Vector natural_lambdas(double least, double most, double floor);
};

/// The index of the least leave-one-out error, or of the last lambda if none is defined.
[[nodiscard]] Index best_by_loo(const std::vector<ErrorSums>& errors);

}  // namespace rbfn::internal
