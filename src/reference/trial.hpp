#pragma once

#include <cstdint>
#include <optional>

#include "rbfn/core/matrix.hpp"
#include "rbfn/core/random.hpp"

namespace rbfn::reference {

/// The defaults are the study's.
struct Settings {
  double noise = 0.3;
  /// The number of k-means centres.
  Index centers = 15;
  /// Unset means 0.1 for interpolation, and d / sqrt(2 M) for k-means centres.
  std::optional<double> sigma{};
};

/// Gaussians exp(-(x - c)^2 / (2 sigma^2)), after a column of ones if there is a bias. The bias is
/// a column like any other, so ridge regression penalises it, as the study does.
struct Basis {
  Vector centers{};
  double sigma = 1;
  bool bias = false;

  [[nodiscard]] Matrix design(const VectorView& x) const;
};

/// One draw of the training targets, and the basis to fit them with.
struct Trial {
  Trial(Vector targets, Basis functions);

  Vector y;
  Basis basis;
  Matrix design;
  Matrix test_design;
};

/// Every training input is a centre, and there is no bias.
[[nodiscard]] Trial interpolation_trial(std::uint32_t seed, const Settings& settings);

/// The centres are the x of the means of k-means on the (x, y) pairs, and there is a bias. One
/// stream draws the noise and then the starts.
[[nodiscard]] Trial clustered_trial(std::uint32_t seed, const Settings& settings);

/// The same for given targets, with the starts from a stream of their own.
[[nodiscard]] Trial clustered_trial(Vector y, RandomStream& starts, const Settings& settings);

/// The MSE of `phi` times each column of weights against `f`; and that on the study's test points.
[[nodiscard]] Vector test_errors(const MatrixView& phi, const VectorView& f,
                                 const MatrixView& weights);
[[nodiscard]] Vector test_errors(const Trial& trial, const MatrixView& weights);

}  // namespace rbfn::reference
