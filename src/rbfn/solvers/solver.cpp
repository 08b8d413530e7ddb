#include "rbfn/solvers/solver.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "rbfn/solvers/tolerances.hpp"

namespace rbfn::internal {

Vector PathSolver::natural_lambdas(double least, double most, double floor) {
  if (!(most > floor)) {
    return Vector::Constant(1, floor > 0 ? floor : 1);
  }
  return Eigen::ArrayXd::LinSpaced(kPathLambdas, std::log(std::max(least / kPathMargin, floor)),
                                   std::log(most * kPathMargin))
      .exp();
}

Index best_by_loo(const std::vector<ErrorSums>& errors) {
  Index best = std::ssize(errors) - 1;
  double least = std::numeric_limits<double>::infinity();
  for (Index i = best; i >= 0; --i) {
    if (errors[i].loo.sum() < least) {
      least = errors[i].loo.sum();
      best = i;
    }
  }
  return best;
}

}  // namespace rbfn::internal
