#include "rbfn/selection/calibration.hpp"

#include <algorithm>
#include <cmath>

namespace rbfn::internal {

ClassSample class_sample(const Rows& rows, const RowVector& offset, const LeftOut& left_out) {
  const Matrix targets = rows.y.rowwise() + offset;
  return {targets - left_out.residuals, targets, rows.each_weight()};
}

Matrix softmax(const MatrixView& logits) {
  const Eigen::ArrayXXd odds =
      (logits.colwise() - logits.rowwise().maxCoeff().eval()).array().exp();
  return odds.colwise() / odds.rowwise().sum().eval();
}

double calibrate_inverse_temperature(const ClassSample& sample) {
  constexpr double kLeast = 1e-2;
  constexpr double kMost = 1e3;
  const auto rows = static_cast<double>(sample.outputs.rows());
  const auto classes = static_cast<double>(sample.outputs.cols());
  const Eigen::ArrayXXd outputs = sample.outputs.array().isFinite().select(sample.outputs, 0);
  const Eigen::ArrayXXd targets = (rows * sample.targets.array() + 1 / classes) / (rows + 1);
  const Eigen::ArrayXd observed = (targets * outputs).rowwise().sum();
  // The loss is convex, so Newton's method is kept within a shrinking bracket.
  double low = kLeast;
  double high = kMost;
  double inverse_temperature = 4;
  for (int step = 0; step < 50; ++step) {
    const Eigen::ArrayXXd weighted =
        softmax(inverse_temperature * outputs.matrix()).array() * outputs;
    const Eigen::ArrayXd expected = weighted.rowwise().sum();
    const double slope = sample.weights.dot((expected - observed).matrix());
    const double curvature =
        sample.weights.dot(((weighted * outputs).rowwise().sum() - expected.square()).matrix());
    (slope > 0 ? high : low) = inverse_temperature;
    const double newton = inverse_temperature - slope / curvature;
    if (std::abs(newton - inverse_temperature) < 1e-9 * inverse_temperature ||
        high < 1.000001 * low) {
      break;
    }
    inverse_temperature = newton > low && newton < high ? newton : std::sqrt(low * high);
  }
  return inverse_temperature;
}

double calibrated_loss(const ClassSample& sample) {
  const Eigen::ArrayXXd chances = softmax(calibrate_inverse_temperature(sample) * sample.outputs);
  const Vector losses = -(sample.targets.array() * chances.max(1e-300).log()).rowwise().sum();
  return sample.weights.dot(losses) / sample.weights.mean();
}

double sample_accuracy(const ClassSample& sample) {
  double right = 0;
  for (Index i = 0; i < sample.outputs.rows(); ++i) {
    Index chosen = 0;
    sample.outputs.row(i).maxCoeff(&chosen);
    right += sample.weights(i) * sample.targets(i, chosen);
  }
  return std::clamp(right / sample.weights.sum(), 0.0, 1.0);
}

}  // namespace rbfn::internal
