#pragma once

#include <array>
#include <functional>
#include <span>
#include <vector>

#include "rbfn/selection/columns.hpp"
#include "rbfn/selection/recipe.hpp"

namespace rbfn::internal {

/// A covariance for real tables, as a function of a vector of parameters:
///
///   share * matern32(|[v, v R]|) + (1 - share) * laplacian(|v'|_1) + lambda / weights,
///
/// where v and v' are the features through monotone maps of their own, and the few columns of R are
/// directions across the features. The first term follows what is smooth or oblique, and the second
/// steps and sums over single inputs.
///
/// The height of a map's piece is its start times the exponential of three parameters: its own, its
/// input's and its term's. So a few rows move whole inputs, and only many reshape one.
class LearnedTerms {
 public:
  /// Given a covariance, the derivatives of a loss with respect to its entries, a symmetric matrix.
  using LossDerivatives = std::function<Matrix(Matrix covariance)>;

  /// The knots follow these rows of features. Lambda starts at `noise` times `unit_lambda`.
  LearnedTerms(const Matrix& features, std::span<const InputColumn> inputs, double unit_lambda,
               double noise);

  /// The parameters have independent normal priors around 0, with these standard deviations.
  [[nodiscard]] const Vector& prior_spreads() const { return spreads_; }
  /// 0 but for the share, and for R, whose gradient would vanish there.
  [[nodiscard]] Vector start(std::uint32_t seed) const;
  /// How far each should move in a step, relative to the others.
  [[nodiscard]] Vector step_sizes() const;

  /// With a constant tail.
  [[nodiscard]] Recipe recipe(const Vector& parameters) const;
  /// That of its second term, without the cost of the first one's metric.
  [[nodiscard]] InputMap rough_map(const Vector& parameters) const { return map_of(1, parameters); }
  /// Of a loss of the covariance of these rows, with respect to the parameters.
  [[nodiscard]] Vector gradient(const Vector& parameters, const Rows& rows,
                                const LossDerivatives& loss) const;

 private:
  static constexpr std::array kKernels{Kernel::matern32, Kernel::laplacian};

  [[nodiscard]] Index of_map() const { return pieces_ + inputs_ + 1; }
  [[nodiscard]] Index of_directions() const;
  [[nodiscard]] InputMap map_of(Index term, const Vector& parameters) const;
  [[nodiscard]] Matrix directions_of(const Vector& parameters) const;
  [[nodiscard]] double lambda_of(const Vector& parameters) const;
  /// From the gradient with respect to v to that with respect to the map's parameters.
  [[nodiscard]] Vector map_gradient(const InputMap& map, const Matrix& features,
                                    const Matrix& d_v) const;

  /// The parameters are, for each term: those of the pieces, of the inputs, and its own. Then come
  /// R, the logit of the share and the logarithm of lambda.
  std::array<InputMap, 2> starts_;
  /// For each feature of the maps.
  std::vector<Index> input_of_;
  Index pieces_ = 0;
  Index inputs_;
  double unit_lambda_;
  double noise_;
  Vector spreads_;
};

}  // namespace rbfn::internal
