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

/// probabilities = softmax(inverse_temperature * outputs + bias).
struct Calibration {
  double inverse_temperature = 1;
  /// Empty for 0.
  Vector bias{};
};

/// The calibration that gives the sample's classes the greatest likelihood (Platt 1999; Guo et al.
/// 2017), by Newton's method. The targets are softened by one row in all, so that classes with no
/// error between them get a finite answer.
[[nodiscard]] Calibration calibrate(const ClassSample& sample, bool with_bias);

/// Minus the log likelihood of the classes so calibrated, with weights that average 1.
[[nodiscard]] double calibrated_loss(const ClassSample& sample);

}  // namespace rbfn::internal
