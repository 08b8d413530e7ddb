#include "rbfn/perceptron/perceptron.hpp"

#include <fmt/format.h>

#include <cmath>
#include <utility>

#include "rbfn/core/checks.hpp"
#include "rbfn/core/error.hpp"
#include "rbfn/perceptron/backpropagation.hpp"

namespace rbfn {
namespace {

constexpr Index kRowsPerPass = 1024;

bool is_usable(const Scaling& scaling, Index size) {
  return size > 0 && scaling.mean.size() == size && scaling.sd.size() == size &&
         scaling.mean.allFinite() && scaling.sd.allFinite() && scaling.sd.minCoeff() > 0;
}

/// Applies a function of scaled samples, which takes and gives columns, to the rows of x.
template <class Function>
Matrix map_rows(const MatrixView& x, const Scaling& inputs, Index columns,
                const Function& function) {
  return evaluate_in_blocks(x, inputs.mean.size(), columns, kRowsPerPass,
                            [&](const MatrixView& rows, MatrixSpan out) {
                              out = function(inputs.apply(rows).transpose()).transpose();
                            });
}

}  // namespace

Perceptron::Perceptron(PerceptronParameters parameters) : parameters_(std::move(parameters)) {
  const std::vector<Layer>& layers = parameters_.layers;
  if (layers.size() < 2) {
    throw DataError("a perceptron needs a hidden layer and an output layer");
  }
  Index width = inputs();
  for (std::size_t index = 0; index < layers.size(); ++index) {
    const auto& [weights, bias, activation] = layers[index];
    if (weights.size() == 0 || weights.rows() != width || weights.cols() != bias.size() ||
        !weights.allFinite() || !bias.allFinite()) {
      throw DataError(fmt::format(
          "layer {} has {} x {} weights and {} biases; it needs {} rows, a bias for each column, "
          "and finite values",
          index + 1, weights.rows(), weights.cols(), bias.size(), width));
    }
    width = weights.cols();
  }
  if (!is_usable(parameters_.inputs, inputs()) || !is_usable(parameters_.outputs, width)) {
    throw DataError("a perceptron needs a finite mean and a positive sd for each input and output");
  }
}

Index Perceptron::weight_count() const {
  Index count = 0;
  for (const Layer& layer : parameters_.layers) {
    count += layer.weights.size() + layer.bias.size();
  }
  return count;
}

Matrix Perceptron::predict(const MatrixView& x) const {
  const Scaling& targets = parameters_.outputs;
  return map_rows(x, parameters_.inputs, outputs(), [&](const Matrix& samples) -> Matrix {
    return (targets.sd.asDiagonal() * propagate(parameters_.layers, samples)).colwise() +
           targets.mean;
  });
}

Matrix Perceptron::gradient(const MatrixView& x, Index output) const {
  require_output(output, outputs());
  const Vector units = parameters_.outputs.sd(output) / parameters_.inputs.sd.array();
  return map_rows(x, parameters_.inputs, inputs(), [&](const Matrix& samples) -> Matrix {
    return units.asDiagonal() * propagate_derivatives(parameters_.layers, samples, output);
  });
}

void check_options(const PerceptronOptions& options) {
  constexpr Index kMostUnits = 1'000'000;
  constexpr Index kMostEpochs = 1'000'000'000;
  for (const Index units : options.hidden) {
    if (units < 1 || units > kMostUnits) {
      throw OptionError(fmt::format("hidden = {}; use 1 to {} units a layer", units, kMostUnits));
    }
  }
  if (const Index epochs = options.epochs.value_or(1); epochs < 1 || epochs > kMostEpochs) {
    throw OptionError(fmt::format("epochs = {}; use 1 to {}", epochs, kMostEpochs));
  }
  require_positive("learning rate", options.learning_rate.value_or(1));
  require_positive("initial range", options.initial_range.value_or(1));
  if (const double momentum = options.momentum.value_or(0); !(momentum >= 0 && momentum < 1)) {
    throw OptionError(fmt::format("momentum = {}; use at least 0 and less than 1", momentum));
  }
}

}  // namespace rbfn
