#include "rbfn/solvers/gram_condition.hpp"

#include <algorithm>
#include <limits>

#include "rbfn/linalg/cholesky.hpp"
#include "rbfn/solvers/tolerances.hpp"

namespace rbfn::internal {

double balanced_condition(const MatrixView& factor, const VectorView& diagonal) {
  const Index n = factor.rows();
  const Vector lengths = diagonal.cwiseSqrt();
  const Vector probe = condition_probe(n);
  Vector solution = probe.cwiseProduct(lengths);
  cholesky_solve(factor, solution);
  // Two lower bounds on the largest eigenvalue: from the first column, and from the sum of all,
  // which is close where the design is positive.
  const Vector sums = factor.triangularView<Eigen::Lower>().transpose() * lengths.cwiseInverse();
  const double largest = std::max(factor.col(0).cwiseQuotient(lengths).squaredNorm(),
                                  sums.squaredNorm() / static_cast<double>(n));
  return largest / least_eigenvalue(probe, solution.cwiseProduct(lengths));
}

std::optional<double> factor_gram(MatrixSpan lower, Index rows) {
  // Products below this have lost digits to underflow.
  constexpr double kLeastDiagonal = 1e-280;
  const Vector diagonal = lower.diagonal();
  if (!cholesky(lower)) {
    return std::nullopt;
  }
  const double condition = balanced_condition(lower, diagonal);
  // A column of almost no length balances well, but falls under the cutoff of the least norm.
  const double cutoff =
      std::numeric_limits<double>::epsilon() * static_cast<double>(rows + lower.rows());
  const bool is_accurate =
      condition < kMostRefinedCondition &&
      diagonal.minCoeff() >
          std::max(condition * cutoff * cutoff * diagonal.maxCoeff(), kLeastDiagonal);
  return is_accurate ? std::optional(condition) : std::nullopt;
}

}  // namespace rbfn::internal
