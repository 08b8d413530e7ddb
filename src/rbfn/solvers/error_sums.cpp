#include "rbfn/solvers/error_sums.hpp"

#include <cmath>
#include <limits>

namespace rbfn::internal {

ErrorSums& ErrorSums::operator+=(const ErrorSums& other) {
  training += other.training;
  loo += other.loo;
  standardized += other.standardized;
  leverage += other.leverage;
  penalty += other.penalty;
  log_determinant += other.log_determinant;
  return *this;
}

ErrorSums& ErrorSums::operator*=(double factor) {
  training *= factor;
  loo *= factor;
  standardized *= factor;
  leverage *= factor;
  penalty *= factor;
  log_determinant *= factor;
  return *this;
}

PathScores path_scores(const VectorView& lambdas, std::span<const ErrorSums> sums, Index rows,
                       double total_weight, double scatter, Index freedom) {
  constexpr double kLeastSlack = 1e-12;
  PathScores scores{lambdas, lambdas, lambdas, lambdas, lambdas, lambdas};
  for (Index i = 0; i < lambdas.size(); ++i) {
    const double count = total_weight * static_cast<double>(sums[i].training.size());
    const double slack = 1 - sums[i].leverage / static_cast<double>(rows);
    scores.degrees_of_freedom(i) = sums[i].leverage;
    scores.training_mse(i) = (sums[i].training.sum() + scatter) / count;
    scores.loo_mse(i) = (sums[i].loo.sum() + scatter) / count;
    scores.gcv(i) = slack > kLeastSlack
                        ? (sums[i].training.sum() / (slack * slack) + scatter) / count
                        : std::numeric_limits<double>::infinity();
    const double objective = sums[i].training.sum() + scatter + sums[i].penalty;
    scores.deviance(i) =
        lambdas(i) > 0
            ? static_cast<double>(sums[i].training.size()) *
                  (static_cast<double>(freedom) * std::log(objective) + sums[i].log_determinant)
            : std::numeric_limits<double>::infinity();
  }
  return scores;
}

double log_determinant_ratio(const VectorView& eigenvalues, double lambda) {
  // One logarithm for many factors, taken before their product can overflow.
  constexpr double kLargeProduct = 1e100;
  double sum = 0;
  double product = 1;
  for (const double value : eigenvalues) {
    product *= 1 + value / lambda;
    if (product > kLargeProduct) {
      sum += std::log(product);
      product = 1;
    }
  }
  return sum + std::log(product);
}

}  // namespace rbfn::internal
