#pragma once

#include "rbfn/solvers/path_scores.hpp"
#include "rbfn/validation/trial.hpp"

namespace rbfn::internal {

/// What the training rows say of each lambda, and what the test rows do.
struct LambdaCurve {
  PathScores scores{};
  /// As Metric::mse. NaN where rounding would ruin the fit.
  Vector test_mse{};
};

/// The networks of fit_each_lambda(), from one decomposition and one pass over the test rows.
[[nodiscard]] LambdaCurve lambda_curve(const FitOptions& options, const Trial& trial,
                                       const Vector& lambdas);

/// Rising, from almost no smoothing of the training rows to almost a bare tail.
[[nodiscard]] Vector lambdas_that_matter(const FitOptions& options, const Trial& trial);

}  // namespace rbfn::internal
