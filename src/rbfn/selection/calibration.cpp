#include "rbfn/selection/calibration.hpp"

#include <algorithm>

#include "rbfn/core/parallel.hpp"
#include "rbfn/kernels/point_panels.hpp"
#include "rbfn/kernels/tile_simd.hpp"
#include "rbfn/linalg/cholesky.hpp"
#include "rbfn/linalg/products.hpp"
#include "rbfn/selection/thresholds.hpp"

namespace rbfn::internal {
namespace {

/// Below minus this, the softplus is exp(t) to rounding.
constexpr double kSoftplusReach = 40;
/// No class gets a probability of exactly 0.
constexpr double kMostLogOdds = 340;

Eigen::ArrayXXd softplus(const Eigen::ArrayXXd& t) {
  return t.max(0) + (-t.abs().min(kSoftplusReach)).exp().log1p();
}

Eigen::ArrayXXd log_softplus(const Eigen::ArrayXXd& t) {
  return (t < -kSoftplusReach).select(t, softplus(t).log());
}

/// The loss as a function of [log a; log power; shifts] with t = a (outputs + shifts), or of the
/// first alone. Beside shifts the outputs are centred, or their prior would hold back the
/// temperature that a rare class needs.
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
    prior_ = prior_precision();
  }

  [[nodiscard]] Vector start() const {
    Vector at = Vector::Zero(biases() > 0 ? 2 + biases() : 1);
    at(0) = std::log(biases() > 0 ? kStartingSoftplusSharpness : kStartingSharpness);
    return at;
  }

  /// For outputs that are not centred.
  [[nodiscard]] Calibration calibration(const Vector& at) const {
    Calibration result = centered(at);
    result.bias -= result.inverse_temperature * center_;
    return result;
  }

  [[nodiscard]] double value(const Vector& at) const {
    const Eigen::ArrayXXd chances = softmax(centered(at).logits(outputs_.matrix()));
    return 0.5 * (at - start()).dot(prior_ * (at - start())) -
           (weights_ * (targets_ * chances.log()).rowwise().sum()).sum();
  }

  [[nodiscard]] Vector scoring_step(const Vector& at) const {
    const Calibration now = centered(at);
    const Eigen::ArrayXXd logits = now.logits(outputs_.matrix());
    const Eigen::ArrayXXd p = softmax(logits.matrix());

    // The logits' derivatives: with respect to their own shifts, and to each other parameter.
    Eigen::ArrayXXd d_shift;
    std::vector<Eigen::ArrayXXd> d_common{logits};
    if (biases() > 0) {
      const Eigen::ArrayXXd t =
          (now.inverse_temperature * outputs_).rowwise() + now.bias.array().transpose();
      const Eigen::ArrayXXd d_t = now.power * t.max(-kSoftplusReach).logistic() / softplus(t);
      d_shift = now.inverse_temperature * d_t;
      d_common.insert(d_common.begin(), d_t * t);
    }

    const Eigen::ArrayXXd weighted = p.colwise() * weights_;
    const Eigen::ArrayXXd misses = (p - targets_).colwise() * weights_;
    Matrix information = prior_;
    Vector step = information * (start() - at);
    for (Index j = 0; j < std::ssize(d_common); ++j) {
      step(j) -= (misses * d_common[j]).sum();
      const Eigen::ArrayXXd deviations =
          weighted * (d_common[j].colwise() - (p * d_common[j]).rowwise().sum().eval());
      for (Index k = j; k < std::ssize(d_common); ++k) {
        information(k, j) += (deviations * d_common[k]).sum();
      }
      if (biases() > 0) {
        information.col(j).tail(biases()) +=
            (deviations * d_shift).colwise().sum().matrix().transpose();
      }
    }
    if (biases() > 0) {
      step.tail(biases()) -= (misses * d_shift).colwise().sum().matrix().transpose();
      multiply_into(information.bottomRightCorner(biases(), biases()), 1, -1,
                    transposed((weighted * d_shift).matrix()), (p * d_shift).matrix());
      information.diagonal().tail(biases()).array() +=
          (weighted * d_shift.square()).colwise().sum().transpose();
    }
    cholesky(information) ? cholesky_solve(information, step) : static_cast<void>(step.setZero());
    return step;
  }

 private:
  [[nodiscard]] Index biases() const { return center_.size(); }

  [[nodiscard]] Calibration centered(const Vector& at) const {
    const double a = std::exp(at(0));
    return {a, a * at.tail(biases()), biases() > 0 ? std::exp(at(1)) : 0};
  }

  /// The shifts lie near their mean, which has more room.
  [[nodiscard]] Matrix prior_precision() const {
    const Index size = start().size();
    Matrix precision = 1e-12 * Matrix::Identity(size, size);
    if (biases() > 0) {
      const double apart = std::pow(kShiftSpread, -2);
      precision(0, 0) = std::pow(kTemperatureSpread, -2);
      precision(1, 1) = std::pow(kPowerSpread, -2);
      auto corner = precision.bottomRightCorner(biases(), biases());
      corner.setConstant((1 / static_cast<double>(biases()) - apart) /
                         static_cast<double>(biases()));
      corner.diagonal().array() += apart;
    }
    return precision;
  }

  Vector center_;
  Matrix prior_;
  Eigen::ArrayXXd outputs_;
  Eigen::ArrayXXd targets_;
  Eigen::ArrayXd weights_;
};

Vector minimize(const CalibrationLoss& loss) {
  constexpr double kLeast = 1e-2;
  constexpr double kMost = 1e3;
  Vector at = loss.start();
  double least = loss.value(at);
  for (int steps = 0; steps < 50; ++steps) {
    const double before = least;
    for (Vector step = loss.scoring_step(at); least == before && step.norm() > 1e-7 * at.norm();
         step /= 4) {
      Vector tried = at + step / std::max(1.0, step.lpNorm<Eigen::Infinity>());
      tried(0) = std::clamp(tried(0), std::log(kLeast), std::log(kMost));
      if (const double value = loss.value(tried); value < least) {
        least = value;
        at = tried;
      }
    }

    if (before - least < (at.size() > 1 ? kCalibrationTolerance : 1e-9 * least)) {
      break;
    }
  }
  return at;
}

}  // namespace

Matrix Calibration::logits(const MatrixView& outputs) const {
  Matrix t = inverse_temperature * outputs;
  if (bias.size() > 0) {
    t.rowwise() += bias.transpose();
  }
  return power > 0 ? Matrix(power * log_softplus(t.array())) : t;
}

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
  // Column by column, because Eigen does not vectorise across rows.
  Vector largest = logits.col(0);
  for (const auto& column : logits.colwise()) {
    largest = largest.cwiseMax(column);
  }
  Matrix chances(logits.rows(), logits.cols());
  Vector totals = Vector::Zero(logits.rows());
  Vector odds = Vector::Zero(PointPanels::padded(logits.rows()));
  for (Index k = 0; k < logits.cols(); ++k) {
    odds.head(logits.rows()) = (largest - logits.col(k)).cwiseMin(kMostLogOdds);
    simd::apply_kernel(Kernel::gaussian, odds.data(), logits.rows());  // exp(-x), in wide vectors.
    totals += chances.col(k) = odds.head(logits.rows());
  }
  for (auto column : chances.colwise()) {
    column = column.cwiseQuotient(totals);
  }
  return chances;
}

Calibration calibrate(const ClassSample& sample, bool with_bias) {
  const CalibrationLoss loss(sample, with_bias);
  return loss.calibration(minimize(loss));
}

double calibrated_loss(const ClassSample& sample) {
  const CalibrationLoss loss(sample, true);
  return loss.value(minimize(loss));
}

}  // namespace rbfn::internal
