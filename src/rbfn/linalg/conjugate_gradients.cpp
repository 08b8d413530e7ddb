#include "rbfn/linalg/conjugate_gradients.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "rbfn/core/progress.hpp"

namespace rbfn::internal {

Index ConjugateGradients::run(Matrix& x, Matrix& residual) const {
  // It gives up when the residual has not halved in this share of the steps that it may take.
  constexpr Index kPatienceShare = 10;
  Matrix direction = Matrix::Zero(x.rows(), x.cols());
  Eigen::ArrayXd energies = Eigen::ArrayXd::Ones(x.cols());
  double first_excess = 0;
  double milestone = HUGE_VAL;
  Index milestone_step = 0;
  Index step = 0;
  for (;; ++step) {
    if (project) {
      project(residual);
    }
    const Eigen::ArrayXd excesses =
        residual.cwiseAbs().colwise().maxCoeff().cwiseQuotient(enough).transpose();
    const double excess = excesses.maxCoeff<Eigen::PropagateNaN>();
    if (excess < milestone / 2) {
      milestone = excess;
      milestone_step = step;
    }
    if (!(excess > 1) || step == most_steps ||
        step - milestone_step > most_steps / kPatienceShare) {
      break;
    }
    first_excess = std::max(first_excess, excess);
    report("iterating", 1 - std::log(excess) / std::log(first_excess));

    const Matrix descent = precondition(residual);
    for (Index k = 0; k < x.cols(); ++k) {
      const double energy = descent.col(k).dot(residual.col(k));
      direction.col(k) =
          descent.col(k) + (energies(k) > 0 ? energy / energies(k) : 0) * direction.col(k);
      energies(k) = excesses(k) > 1 ? energy : 0;
    }
    const Matrix image = multiply(direction);
    const Eigen::ArrayXd curvatures = direction.cwiseProduct(image).colwise().sum();
    if ((excesses > 1 && !(curvatures > 0 && energies > 0)).any()) {
      break;
    }
    const Vector lengths = (excesses > 1).select(energies / curvatures, 0);
    x += direction * lengths.asDiagonal();
    residual -= image * lengths.asDiagonal();
  }
  report("iterating", 1);
  return step;
}

}  // namespace rbfn::internal
