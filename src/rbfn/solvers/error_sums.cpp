#include "rbfn/solvers/error_sums.hpp"

#include <limits>

namespace rbfn::internal {

ErrorSums& ErrorSums::operator+=(const ErrorSums& other) {
  training += other.training;
  loo += other.loo;
  standardized += other.standardized;
  leverage += other.leverage;
  return *this;
}

PathScores path_scores(const VectorView& lambdas, std::span<const ErrorSums> sums, Index rows,
                       double total_weight, double scatter) {
  constexpr double kLeastSlack = 1e-12;
  PathScores scores{lambdas, lambdas, lambdas, lambdas, lambdas};
  for (Index i = 0; i < lambdas.size(); ++i) {
    const double count = total_weight * static_cast<double>(sums[i].training.size());
    const double slack = 1 - sums[i].leverage / static_cast<double>(rows);
    scores.degrees_of_freedom(i) = sums[i].leverage;
    scores.training_mse(i) = (sums[i].training.sum() + scatter) / count;
    scores.loo_mse(i) = (sums[i].loo.sum() + scatter) / count;
    scores.gcv(i) = slack > kLeastSlack
                        ? (sums[i].training.sum() / (slack * slack) + scatter) / count
                        : std::numeric_limits<double>::infinity();
  }
  return scores;
}

}  // namespace rbfn::internal
