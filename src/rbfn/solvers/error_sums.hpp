#pragma once

#include <span>

#include "rbfn/core/internal.hpp"
#include "rbfn/core/matrix.hpp"
#include "rbfn/solvers/path_scores.hpp"

namespace rbfn::internal {

/// Weighted sums over the rows for one solution, with an entry for each output.
struct ErrorSums {
  /// Of squared residuals, and of squared leave-one-out residuals. A row that alone determines
  /// some part of the fit cannot be left out, and makes the second infinite.
  Vector training{};
  Vector loo{};
  /// Of squared leave-one-out residuals, each over the spread that the model predicts for it.
  Vector standardized{};
  /// trace(H).
  double leverage = 0;
  /// Along a path only: the penalty of all outputs, and sum_i log(1 + s_i^2 / lambda).
  double penalty = 0;
  double log_determinant = 0;

  explicit ErrorSums(Index outputs = 0)
      : training(Vector::Zero(outputs)), loo(training), standardized(training) {}

  ErrorSums& operator+=(const ErrorSums& other);
  ErrorSums& operator*=(double factor);
};

/// For rows that were each left out of the fit: the target minus the prediction, and the variance
/// that the model gives that difference, up to a factor for each output.
struct LeftOut {
  Matrix residuals{};
  Vector spreads{};
};

/// Turns sums into means. `rows` are those that the solver saw, and `total_weight` is theirs.
/// `scatter` is the squared error within groups of repeated rows, which no fit can remove.
/// `freedom` is the number of rows, repeated ones too, less the unpenalised coefficients.
[[nodiscard]] PathScores path_scores(const VectorView& lambdas, std::span<const ErrorSums> sums,
                                     Index rows, double total_weight, double scatter,
                                     Index freedom);

/// sum_i log(1 + eigenvalues_i / lambda).
[[nodiscard]] double log_determinant_ratio(const VectorView& eigenvalues, double lambda);

}  // namespace rbfn::internal
