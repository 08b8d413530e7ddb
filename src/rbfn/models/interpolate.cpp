#include "rbfn/models/interpolate.hpp"

#include <fmt/format.h>

#include "rbfn/core/checks.hpp"
#include "rbfn/core/error.hpp"
#include "rbfn/core/large_matrix.hpp"
#include "rbfn/core/memory.hpp"
#include "rbfn/linalg/indefinite_solve.hpp"
#include "rbfn/models/describe.hpp"
#include "rbfn/models/resolve.hpp"
#include "rbfn/network/expansion.hpp"
#include "rbfn/selection/select.hpp"
#include "rbfn/selection/thresholds.hpp"
#include "rbfn/solvers/tolerances.hpp"

namespace rbfn {
namespace {

/// The dense solver scales each row by the root of its weight, so those must be within this ratio.
constexpr double kMostSmoothingRatio = 1e6;
/// The iterative solver does not, and takes this share of the greatest smoothing for 0.
constexpr double kLeastSmoothingShare = 1e-14;

/// For what is not positive definite once the tail is projected out, or has no row weights.
Model solve_saddle_point(Recipe recipe, const MatrixView& x, const MatrixView& y,
                         const Vector& smoothing) {
  const Index n = x.rows();
  const Index q = recipe.tail.terms();
  require_memory(n + q, n + q, 1,
                 "use the kernel's usual degree, and a smoothing that is not negative");
  Matrix system = large_zeros(n + q, n + q);
  fill_kernels_lower(kernels_on(recipe.terms, x), system.bottomRightCorner(n, n));
  system.diagonal().tail(n) += smoothing;
  system.bottomLeftCorner(n, q) = recipe.tail.evaluate(x);
  Matrix weights = Matrix::Zero(n + q, y.cols());
  weights.bottomRows(n) = y;
  if (solve_indefinite(system, weights) && weights.allFinite()) {
    recipe.solver = SolverKind::dense;
    Model model(Network({{x.cols()},
                         {with_weights(recipe, weights, {x, y, {}}, RowVector::Zero(y.cols()))},
                         std::vector<Link>(y.cols())}));
    const Matrix misfit = model.predict(x) + smoothing.asDiagonal() * weights.bottomRows(n) - y;
    if ((misfit.cwiseAbs().colwise().maxCoeff().array() <=
         kMostMisfit * y.cwiseAbs().colwise().maxCoeff().array())
            .all()) {
      return model;
    }
  }
  throw NumericalError(
      "the equations are singular, or too ill-conditioned; use the kernel's usual degree, a larger "
      "epsilon or more smoothing");
}

}  // namespace

Model interpolate(const MatrixView& x, const MatrixView& y, const Interpolation& how) {
  if (how.degree < -1 || how.degree > PolynomialTail::kMostDegree) {
    throw OptionError(OptionName{"degree"},
                      fmt::format(" = {}; use -1 to {}", how.degree, PolynomialTail::kMostDegree));
  }
  if (x.rows() == 0 || (how.smoothing.size() > 0 && how.smoothing.size() != x.rows())) {
    throw DataError(
        fmt::format("there are {} points and {} values of smoothing; give at least one "
                    "point, and a value for each",
                    x.rows(), how.smoothing.size()));
  }
  const Vector smoothing = how.smoothing.size() > 0 ? how.smoothing : Vector::Zero(x.rows());
  require_finite("smoothing", smoothing);
  const double least = smoothing.minCoeff();
  const double most = smoothing.maxCoeff();
  const bool is_iterative = x.rows() > kFewRowsGivenLambda && x.cols() <= kSpaceDimensions;
  const bool is_a_fit = how.degree >= least_degree(how.kernel) && least >= 0 &&
                        (most <= kMostSmoothingRatio * least || is_iterative);

  Request request = resolve({.kernel = how.kernel,
                             .epsilon = how.epsilon,
                             .centers = Centers::all(),
                             .lambda = is_a_fit ? most : 1,
                             .loo = false});
  request.degree = how.degree;
  const Vector weights = is_a_fit && least < most
                             ? Vector(most / smoothing.array().max(kLeastSmoothingShare * most))
                             : Vector();
  const MatrixSource source(x, y, weights);
  std::vector<Plan> plans = select(survey_rows(source, request), request);
  if (!is_a_fit) {
    return solve_saddle_point(plans.front().recipe, x, y, smoothing);
  }
  const std::array solved{solve(plans.front(), request)};
  return assemble(plans, solved);
}

}  // namespace rbfn
