#pragma once

#include "rbfn/selection/training_set.hpp"

namespace rbfn::internal {

/// A classifier's outputs for rows that it has not seen, beside the share of each class in those
/// rows and their weights.
struct ClassSample {
  Matrix outputs{};
  Matrix targets{};
  Vector weights{};
};

/// For some of a set's rows, with the weights that the source gave them.
[[nodiscard]] ClassSample class_sample(const TrainingSet& set, const Rows& rows,
                                       const LeftOut& left_out);

/// Row by row.
[[nodiscard]] Matrix softmax(const MatrixView& logits);

/// The logarithms of the probabilities, up to a constant in each row. With t = inverse_temperature
/// * outputs + bias they are t or, with a power above 0, power * log(log(1 + exp(t))). The softplus
/// spares a small second output the exponential's doubt, which matters with many classes.
struct Calibration {
  double inverse_temperature = 1;
  /// Empty for 0.
  Vector bias{};
  double power = 0;

  [[nodiscard]] Matrix logits(const MatrixView& outputs) const;
};

/// The calibration that gives the sample's classes the greatest likelihood (Platt 1999; Guo et al.
/// 2017), by Fisher scoring. `with_bias` also frees the power. The targets are softened by one row
/// in all, so that classes with no error between them get a finite answer.
[[nodiscard]] Calibration calibrate(const ClassSample& sample, bool with_bias);

/// Minus the log likelihood of the classes so calibrated, with weights that average 1.
[[nodiscard]] double calibrated_loss(const ClassSample& sample);

}  // namespace rbfn::internal
