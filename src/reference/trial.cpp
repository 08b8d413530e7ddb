#include "reference/trial.hpp"

#include <fmt/format.h>

#include <numbers>
#include <utility>

#include "rbfn/centers/kmeans.hpp"
#include "rbfn/centers/width_rules.hpp"
#include "rbfn/core/checks.hpp"
#include "rbfn/core/error.hpp"
#include "rbfn/kernels/kernel_matrix.hpp"
#include "rbfn/linalg/products.hpp"
#include "reference/problem.hpp"

namespace rbfn::reference {

Matrix Basis::design(const VectorView& x) const {
  require_positive("sigma", sigma);
  const double epsilon = 1 / (std::numbers::sqrt2 * sigma);
  Matrix phi(x.size(), centers.size() + (bias ? 1 : 0));
  phi.col(0).setOnes();
  fill_kernel(Kernel::gaussian, Vector(epsilon * x), Vector(epsilon * centers),
              phi.rightCols(centers.size()));
  return phi;
}

Trial::Trial(Vector targets, Basis functions)
    : y(std::move(targets)),
      basis(std::move(functions)),
      design(basis.design(training_inputs())),
      test_design(basis.design(test_inputs())) {}

Trial interpolation_trial(std::uint32_t seed, const Settings& settings) {
  RandomStream random(seed);
  return {noisy_targets(settings.noise, random),
          {.centers = training_inputs(), .sigma = settings.sigma.value_or(0.1)}};
}

Trial clustered_trial(std::uint32_t seed, const Settings& settings) {
  RandomStream random(seed);
  Vector y = noisy_targets(settings.noise, random);
  return clustered_trial(std::move(y), random, settings);
}

Trial clustered_trial(Vector y, RandomStream& starts, const Settings& settings) {
  if (settings.centers < 1 || settings.centers > y.size()) {
    throw OptionError(fmt::format("centers = {}; use 1 to {}, the number of training points",
                                  settings.centers, y.size()));
  }
  Matrix pairs(y.size(), 2);
  pairs << training_inputs(), y;
  const KMeansOptions matlab{
      .clusters = settings.centers, .candidates = 1, .max_iterations = 100, .tolerance = 0};
  Vector centers = kmeans(pairs, matlab, starts).centers.col(0);

  const double sigma = settings.sigma ? *settings.sigma : max_distance_sigma(centers);
  if (!settings.sigma && sigma == 0) {
    throw OptionError(fmt::format(
        "centers = {} leaves no distance to take a width from; give sigma", settings.centers));
  }
  return {std::move(y), {.centers = std::move(centers), .sigma = sigma, .bias = true}};
}

Vector test_errors(const Trial& trial, const MatrixView& weights) {
  return test_errors(trial.test_design, test_targets(), weights);
}

Vector test_errors(const MatrixView& phi, const VectorView& f, const MatrixView& weights) {
  // |f - Phi w|^2 = f'f + w'(Phi'Phi w - 2 Phi'f) costs a tenth of the residuals. Its terms cancel
  // when the weights are large, and then only the residuals will do.
  constexpr double kMostCancellation = 1e5;
  Matrix gram = Matrix::Zero(phi.cols(), phi.cols());
  add_gram(phi, gram);
  gram.triangularView<Eigen::StrictlyUpper>() = gram.transpose();
  const Matrix gram_weights = product(gram, weights);
  const Vector twice_projected = 2 * product(transposed(phi), f);

  const double total = f.squaredNorm();
  const double largest = gram.diagonal().maxCoeff();
  Vector sse(weights.cols());
  for (Index k = 0; k < sse.size(); ++k) {
    const auto w = weights.col(k);
    sse(k) = total + w.dot(gram_weights.col(k) - twice_projected);
    if (total + largest * w.squaredNorm() > kMostCancellation * sse(k)) {
      sse(k) = (product(phi, w) - f).squaredNorm();
    }
  }
  return sse / static_cast<double>(f.size());
}

}  // namespace rbfn::reference
