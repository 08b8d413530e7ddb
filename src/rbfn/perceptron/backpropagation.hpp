#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "rbfn/core/internal.hpp"
#include "rbfn/core/matrix.hpp"
#include "rbfn/perceptron/perceptron.hpp"

namespace rbfn::internal {

/// Scaled rows in the order that training reads them: a *column* per sample.
struct SampleColumns {
  Matrix x{};
  Matrix y{};
};

struct DescentSchedule {
  Index epochs = 0;
  double learning_rate = 0;
  double momentum = 0;
  /// Lower the rate after each epoch, in equal steps towards 0.
  bool decay = false;
  /// Measure the errors after every epoch, not only the last.
  bool curves = false;
};

struct TrainingRun {
  /// The starting weights, which become the trained ones.
  std::vector<Layer> layers{};
  SampleColumns train{};
  /// Only measured. It may have no samples.
  SampleColumns test{};
  /// The running sum of the training rows' weights, by which they are drawn; empty for equal ones.
  Vector cumulative_weights{};
  std::uint64_t seed = 0;

  /// Results: the training MSE before the first step, and both errors as measured epochs x outputs.
  double starting_mse = 0;
  Matrix train_mse{};
  Matrix test_mse{};
};

inline constexpr Index kMostRunsPerBatch = 4;

/// Whether networks with these hidden layers are narrow enough to take one SIMD lane each.
[[nodiscard]] inline bool shares_batches(std::span<const Index> hidden) {
  return !hidden.empty() && std::ranges::max(hidden) <= 10;
}

/// Stochastic gradient descent with momentum on the loss e^2 / 2, one sample at a time:
///
///   v <- momentum * v - learning_rate * gradient,   w <- w + v
///
/// The runs must have the same layer sizes and numbers of samples. Narrow networks take a SIMD lane
/// each, and wide ones spread their units over the lanes. The layer sizes alone decide which, so a
/// run's bits do not depend on the other runs.
void backpropagate(std::span<TrainingRun* const> runs, const DescentSchedule& schedule);

/// The last layer's values for each column of x, as columns.
[[nodiscard]] Matrix propagate(std::span<const Layer> layers, const Matrix& x);

/// The derivatives of one unit of the last layer for each column of x, as columns.
[[nodiscard]] Matrix propagate_derivatives(std::span<const Layer> layers, const Matrix& x,
                                           Index output);

}  // namespace rbfn::internal
