#pragma once

#include <array>
#include <optional>
#include <string_view>
#include <vector>

#include "rbfn/core/matrix.hpp"
#include "rbfn/data/scaling.hpp"

namespace rbfn {

enum class Activation { tanh, logistic, relu, identity };
constexpr auto names_of(Activation /*tag*/) {
  return std::to_array<std::string_view>({"tanh", "logistic", "relu", "identity"});
}

/// How a perceptron is built and trained. Whatever is left unset is chosen from the data's size.
struct PerceptronOptions {
  /// The units of each hidden layer. The default is one layer of 32.
  std::vector<Index> hidden{};
  /// Of the hidden layers; tanh by default. The output is linear, and tanh for a classifier.
  std::optional<Activation> activation{};
  /// An epoch is n draws with replacement from the n training rows, each followed by a step.
  std::optional<Index> epochs{};
  /// A given rate is constant. The default follows the network's size and falls linearly to 0.
  std::optional<double> learning_rate{};
  /// From 0 up to, but not including, 1. The default is 0.5.
  std::optional<double> momentum{};
  /// Weights and biases start uniform within this of 0. The default is Glorot's range for each
  /// layer, sqrt(6 / (inputs + units)).
  std::optional<double> initial_range{};

  bool operator==(const PerceptronOptions&) const = default;
};

/// Throws OptionError for a setting that is out of its range.
void check_options(const PerceptronOptions& options);

/// out = activation(in * weights + bias), for a row `in`.
struct Layer {
  /// inputs x units.
  Matrix weights{};
  Vector bias{};
  Activation activation = Activation::identity;
};

/// Everything that defines a fitted perceptron, and so everything that a model file holds of it.
struct PerceptronParameters {
  /// The first layer takes (x - inputs.mean) / inputs.sd.
  Scaling inputs{};
  /// At least one hidden layer, then the output layer.
  std::vector<Layer> layers{};
  /// The prediction is outputs.mean + outputs.sd * (the last layer's values).
  Scaling outputs{};
};

/// A multilayer perceptron. It is immutable, and safe to use from several threads.
class Perceptron {
 public:
  /// Throws DataError if the parts do not fit together or are not finite.
  explicit Perceptron(PerceptronParameters parameters);

  [[nodiscard]] const PerceptronParameters& parameters() const { return parameters_; }
  [[nodiscard]] Index inputs() const { return parameters_.inputs.mean.size(); }
  [[nodiscard]] Index outputs() const { return parameters_.outputs.mean.size(); }
  /// Biases included.
  [[nodiscard]] Index weight_count() const;

  /// rows x outputs.
  [[nodiscard]] Matrix predict(const MatrixView& x) const;

  /// rows x inputs: the derivatives of one output. At its kink, ReLU has the slope 0.
  [[nodiscard]] Matrix gradient(const MatrixView& x, Index output = 0) const;

 private:
  PerceptronParameters parameters_;
};

}  // namespace rbfn
