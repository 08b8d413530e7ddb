#include "rbfn/selection/calibration.hpp"

#include <algorithm>

#include "rbfn/core/parallel.hpp"
#include "rbfn/linalg/cholesky.hpp"
#include "rbfn/linalg/products.hpp"
#include "rbfn/selection/thresholds.hpp"

namespace rbfn::internal {
namespace {

/// The loss as a function of [inverse temperature; bias]. It is convex. Beside a bias the outputs
/// are centred, or its prior would hold back the temperature that a rare class needs.
class CalibrationLoss {
 public:
  CalibrationLoss(const ClassSample& sample, bool with_bias) {
    const auto chosen = Eigen::seq(0, Eigen::indexing::last,
                                   block_count(sample.outputs.size(), kCalibrationValues));
    const Eigen::ArrayXXd outputs = sample.outputs(chosen, Eigen::indexing::all);
    const auto rows = static_cast<double>(outputs.rows());
    outputs_ = outputs.isFinite().select(outputs, 0);
    if (with_bias) {
      center_ = outputs_.colwise().mean();
      outputs_.rowwise() -= center_.array().transpose();
    }
    targets_ = (rows * sample.targets(chosen, Eigen::indexing::all).array() +
                1 / static_cast<double>(outputs.cols())) /
               (rows + 1);
    weights_ = sample.weights(chosen) / sample.weights(chosen).mean();
  }

  [[nodiscard]] const Vector& center() const { return center_; }

  [[nodiscard]] Eigen::ArrayXXd chances(const Vector& at) const {
    Matrix logits = at(0) * outputs_;
    if (at.size() > 1) {
      logits.rowwise() += at.tail(at.size() - 1).transpose();
    }
    return softmax(logits);
  }

  [[nodiscard]] double value(const Vector& at) const {
    return 0.5 * kBiasPrecision * at.tail(at.size() - 1).squaredNorm() -
           (weights_ * (targets_ * chances(at).max(1e-300).log()).rowwise().sum()).sum();
  }

  [[nodiscard]] Vector newton_step(const Vector& at) const {
    const Index biases = at.size() - 1;
    const Eigen::ArrayXXd p = chances(at);
    const Eigen::ArrayXXd deviations = outputs_.colwise() - (p * outputs_).rowwise().sum().eval();
    const Eigen::ArrayXXd weighted = p.colwise() * weights_;
    const Eigen::ArrayXXd misses = (p - targets_).colwise() * weights_;
    Vector step(at.size());
    Matrix hessian(at.size(), at.size());
    step(0) = -(misses * outputs_).sum();
    hessian(0, 0) = (weighted * deviations.square()).sum() + 1e-12;
    if (biases > 0) {
      step.tail(biases) =
          -misses.colwise().sum().matrix().transpose() - kBiasPrecision * at.tail(biases);
      hessian.col(0).tail(biases) = (weighted * deviations).colwise().sum();
      hessian.bottomRightCorner(biases, biases) =
          -product(transposed(weighted.matrix()), p.matrix());
      hessian.diagonal().tail(biases).array() +=
          weighted.colwise().sum().transpose() + kBiasPrecision;
    }
    cholesky(hessian) ? cholesky_solve(hessian, step) : static_cast<void>(step.setZero());
    return step;
  }

 private:
  /// A common shift of the biases changes nothing, so they need a prior.
  static constexpr double kBiasPrecision = 0.2;

  Vector center_;
  Eigen::ArrayXXd outputs_;
  Eigen::ArrayXXd targets_;
  Eigen::ArrayXd weights_;
};

Vector minimize(const CalibrationLoss& loss) {
  constexpr double kLeast = 1e-2;
  constexpr double kMost = 1e3;
  Vector at = 4 * Vector::Unit(1 + loss.center().size(), 0);
  double least = loss.value(at);
  for (int steps = 0; steps < 50; ++steps) {
    const double before = least;
    for (Vector step = loss.newton_step(at); least == before && step.norm() > 1e-7 * at.norm();
         step /= 4) {
      Vector tried = at + step;
      tried(0) = std::clamp(tried(0), kLeast, kMost);
      if (const double value = loss.value(tried); value < least) {
        least = value;
        at = tried;
      }
    }
    if (before - least < 1e-9 * least) {
      break;
    }
  }
  return at;
}

}  // namespace

ClassSample class_sample(const TrainingSet& set, const Rows& rows, const LeftOut& left_out) {
  ClassSample sample{{}, rows.y.rowwise() + set.offset(), rows.each_weight()};
  sample.outputs = sample.targets - left_out.residuals;
  if (!set.preparation().class_factors.empty()) {
    for (Index k = 0; const auto& [label, factor] : set.preparation().class_factors) {
      sample.targets.col(k++) /= factor;
    }
    const Eigen::ArrayXd totals = sample.targets.rowwise().sum();
    sample.targets.array().colwise() /= totals;
    sample.weights.array() *= totals;
  }
  return sample;
}

Matrix softmax(const MatrixView& logits) {
  const Eigen::ArrayXXd odds =
      (logits.colwise() - logits.rowwise().maxCoeff().eval()).array().exp();
  return odds.colwise() / odds.rowwise().sum().eval();
}

Calibration calibrate(const ClassSample& sample, bool with_bias) {
  const CalibrationLoss loss(sample, with_bias);
  const Vector at = minimize(loss);
  return {at(0), at.tail(at.size() - 1) - at(0) * loss.center()};
}

double calibrated_loss(const ClassSample& sample) {
  const CalibrationLoss loss(sample, true);
  return loss.value(minimize(loss));
}

}  // namespace rbfn::internal
