#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "rbfn/network/parameters.hpp"
#include "rbfn/selection/training_set.hpp"

namespace rbfn::internal {

/// A network before its weights are solved for. Nothing in it is left open, so it can be solved on
/// any rows with no search.
struct Recipe {
  /// Without weights. With all rows as centres, they have no centres either.
  std::vector<Term> terms{};
  PolynomialTail tail{};
  SolverKind solver = SolverKind::dense;
  Penalty penalty = Penalty::kernel;
  double lambda = 0;
  /// Of the iterative solver.
  std::optional<double> tolerance{};

  /// Of the solver by cells, whose shared centres are those of the first term.
  Partition partition{};

  /// Whether every row is a centre everywhere.
  [[nodiscard]] bool has_all_rows() const {
    return solver == SolverKind::dense || solver == SolverKind::iterative;
  }
  [[nodiscard]] Term& main() { return terms.front(); }
  [[nodiscard]] const Term& main() const { return terms.front(); }
};

/// The recipe's solver for distinct rows in memory, or for a training set. They must outlive it.
/// For lambda = 0 alone, `penalised = false` spares the factor of a kernel penalty.
[[nodiscard]] std::unique_ptr<PathSolver> make_solver(const Recipe& recipe, const Rows& rows,
                                                      bool penalised = true);
[[nodiscard]] std::unique_ptr<PathSolver> make_solver(const Recipe& recipe, const TrainingSet& set,
                                                      bool penalised);

/// The recipe with a solver's weights for these rows, from whose outputs `offset` was taken.
[[nodiscard]] Expansion with_weights(const Recipe& recipe, const Matrix& weights, const Rows& rows,
                                     const RowVector& offset);

/// The means of a solver's sums on a training set.
[[nodiscard]] PathScores path_scores(const TrainingSet& set, const Recipe& recipe,
                                     const Vector& lambdas, std::span<const ErrorSums> errors);

/// The sum of the squared leave-one-out residuals at this lambda, or else at the best one. It is
/// infinite where that is undefined or rounding would ruin the fit.
struct LooTrial {
  double error;
  double lambda;
};
[[nodiscard]] LooTrial try_recipe(const Recipe& recipe, const Rows& rows,
                                  std::optional<double> lambda);

}  // namespace rbfn::internal
