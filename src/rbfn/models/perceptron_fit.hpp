#pragma once

#include <span>

#include "rbfn/models/fit.hpp"
#include "rbfn/perceptron/backpropagation.hpp"
#include "rbfn/selection/request.hpp"

namespace rbfn::internal {

/// One perceptron on its way from rows to a model, in steps, so that many can train together.
///
/// Inputs are standardised unless the scale is `none`, and targets always. A classifier has a tanh
/// output for each class, or one for two classes, with the targets +1 and -1.
class PerceptronTraining {
 public:
  /// Reads the rows into memory, and draws the starting weights. Throws an Error on bad input.
  PerceptronTraining(const RowSource& rows, const Request& request);

  /// Asks for the errors after each epoch, on the training rows and on these.
  void record_curves(const MatrixView& test_x, const MatrixView& test_y);

  /// They must have the same options, apart from the seed and the row weights.
  static void train(std::span<PerceptronTraining> trainings);

  /// Once trained. These throw NumericalError if the descent diverged. Only result() calibrates a
  /// classifier's probabilities.
  [[nodiscard]] Model model() const;
  [[nodiscard]] FitResult result() const;

  /// Recorded epochs x 2: the unweighted training and test MSE, as validation defines it.
  [[nodiscard]] Matrix curves() const;

 private:
  [[nodiscard]] bool classifies() const { return labels_.size() > 0; }
  void require_convergence() const;

  FitSummary summary_;
  DescentSchedule schedule_;
  Scaling inputs_;
  /// Of the model's outputs, which for a classifier are 0/1 indicators.
  Scaling outputs_;
  Vector labels_;
  Vector weights_;
  TrainingRun run_;
};

[[nodiscard]] FitResult fit_perceptron(const RowSource& rows, const Request& request);

/// How many fits with these options, on rows of one shape, take the time of one if they are trained
/// together.
[[nodiscard]] Index fits_per_batch(const FitOptions& options);

}  // namespace rbfn::internal
