#include "rbfn/selection/likelihood_search.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "rbfn/linalg/cholesky.hpp"
#include "rbfn/linalg/products.hpp"
#include "rbfn/selection/thresholds.hpp"

namespace rbfn::internal {
namespace {

/// A normal prior on the free parameters, and their bounds.
struct Prior {
  Vector mean;
  Matrix precision;
  Vector least;
  Vector most;
  /// Minus the logarithm of its normalising constant.
  double log_volume = 0;

  explicit Prior(const Candidate& state)
      : mean(Vector::Zero(state.free.size())), precision(Matrix::Zero(mean.size(), mean.size())) {
    const Index widths = std::ssize(state.free.widths);
    const Index warps = std::ssize(state.free.warps);
    const auto count = static_cast<double>(widths);
    const double apart = 1 / (state.width_spread * state.width_spread);
    mean.head(widths).setConstant(state.neutral_width);
    precision.topLeftCorner(widths, widths)
        .setConstant((1 / (kMeanWidthSpread * kMeanWidthSpread * count) - apart) / count);
    precision.diagonal().head(widths).array() += apart;
    log_volume = (count - 1) * std::log(state.width_spread);
    Index first = widths;
    for (const auto& [size, spread] : {std::pair{warps, kWarpSpread},
                                       {std::ssize(state.free.shears), kShearSpread},
                                       {state.free.amplitudes, kAmplitudeSpread}}) {
      precision.diagonal()
          .segment(std::exchange(first, first + size), size)
          .setConstant(1 / (spread * spread));
      log_volume += static_cast<double>(size) * std::log(spread);
    }
    mean.segment(state.free.of_map(), state.free.amplitudes).setConstant(std::log(kUsualAmplitude));
    least = mean.array() - kParameterReach;
    most = mean.array() + kParameterReach;
    if (const Index last = mean.size() - 1; state.free.lambda) {
      mean(last) = std::log(kUsualLambda * state.unit_lambda);
      precision(last, last) = 1 / (kLambdaSpread * kLambdaSpread);
      least(last) = std::log(kLeastLikelihoodLambda * state.unit_lambda);
      most(last) += std::log(state.unit_lambda);
    }
  }

  [[nodiscard]] Vector gradient(const Vector& logs) const {
    return product(precision, logs - mean);
  }
  [[nodiscard]] double value(const Vector& logs) const {
    return 0.5 * (logs - mean).dot(gradient(logs));
  }
};

/// The factor of the posterior's precision. Rounding can leave the information indefinite.
Matrix posterior_factor(const Matrix& information, const Prior& prior) {
  Matrix factor = information + prior.precision;
  if (!cholesky(factor)) {
    factor = information.diagonal().cwiseAbs().asDiagonal();
    factor.diagonal() = (factor.diagonal() + prior.precision.diagonal()).cwiseSqrt();
  }
  return factor;
}

/// MacKay's update: the squared deviations over the number of them that the data determine.
double reestimated_spread(const Candidate& state, const Vector& logs, const Matrix& factor) {
  const Index widths = std::ssize(state.free.widths);
  const Matrix covariance = cholesky_inverse(factor).topLeftCorner(widths, widths);
  const auto count = static_cast<double>(widths);
  const double uncertain =
      (covariance.trace() - covariance.sum() / count) / (state.width_spread * state.width_spread);
  const double squares = (logs.head(widths).array() - logs.head(widths).mean()).square().sum();
  return std::clamp(std::sqrt(squares / std::max(count - 1 - uncertain, 1e-3)), kLeastWidthSpread,
                    kMostWidthSpread);
}

/// The Newton step, with the parameters that press against a bound held there.
Vector newton_step(const LikelihoodDerivatives& derivatives, const Prior& prior,
                   const Vector& logs) {
  const Vector gradient = derivatives.gradient + prior.gradient(logs);
  Matrix information = derivatives.information;
  for (Index i = 0; i < logs.size(); ++i) {
    if (gradient(i) > 0 ? logs(i) < prior.least(i) + 1e-9 : logs(i) > prior.most(i) - 1e-9) {
      information(i, i) += 1e12;
    }
  }
  // Damping shortens the poorly determined directions and leaves the others.
  for (double damping = 0.01;; damping *= 2) {
    Vector step = -gradient;
    cholesky_solve(posterior_factor(information, prior), step);
    if (!(step.lpNorm<Eigen::Infinity>() > kLongestStep)) {
      return step;
    }
    information.diagonal().array() += damping;
  }
}

}  // namespace

Candidate search_likelihood(const LikelihoodData& data, Candidate start,
                            const SearchLimits& limits) {
  const double tolerance = limits.tolerance;
  Candidate state = std::move(start);
  Likelihood current(data, state.recipe);
  for (int narrowings = 0; narrowings < 12 && !std::isfinite(current.value()); ++narrowings) {
    state.recipe.main().map.epsilon *= 2;
    current = Likelihood(data, state.recipe);
  }
  Vector logs = state.free.read(state.recipe);
  state.converged = !std::isfinite(current.value());
  Matrix information = Matrix::Zero(logs.size(), logs.size());
  for (int steps = 0; !state.converged && steps < limits.most_steps; ++steps) {
    const LikelihoodDerivatives derivatives = current.derivatives(state.free);
    information = derivatives.information;
    if (state.free.widths.size() > 1 && steps > 0) {
      const Prior before(state);
      state.width_spread = reestimated_spread(state, logs + newton_step(derivatives, before, logs),
                                              posterior_factor(information, before));
    }
    const Prior prior(state);
    const Vector step = newton_step(derivatives, prior, logs);
    const double promise = -0.5 * step.dot(derivatives.gradient + prior.gradient(logs));
    const double before = current.value() + prior.value(logs);
    state.converged = true;
    if (steps > 1 &&
        before - kHopefulSteps * promise + current.tail_cost() > limits.to_beat + kHopefulGap) {
      break;
    }
    for (double length = 1; length > 0.02 && promise * length > tolerance / 4; length /= 3) {
      const Vector tried = (logs + length * step).cwiseMax(prior.least).cwiseMin(prior.most);
      Likelihood next(data, state.free.write(tried, state.recipe));
      if (const double gain = before - next.value() - prior.value(tried); gain > 0) {
        state.converged = gain < tolerance && length * promise < 2 * tolerance;
        current = std::move(next);
        logs = tried;
        break;
      }
    }
  }
  const Prior prior(state);
  state.recipe = current.at();
  state.complexity = prior.value(logs) + prior.log_volume +
                     posterior_factor(information, prior).diagonal().array().log().sum();
  state.score = current.value() + current.tail_cost() + state.complexity;
  return state;
}

}  // namespace rbfn::internal
