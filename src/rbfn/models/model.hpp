#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "rbfn/core/matrix.hpp"
#include "rbfn/network/network.hpp"
#include "rbfn/perceptron/perceptron.hpp"

namespace rbfn {

/// How a model's outputs, one for each class, become labels and probabilities.
struct Classes {
  /// The label of each output, ascending.
  Vector labels{};
  /// The text of each label, or empty if the labels were given as numbers.
  std::vector<std::string> names{};
  /// The inverse temperature: probabilities = softmax(sharpness * outputs + bias).
  double sharpness = 1;
  /// One for each class, or empty for 0.
  Vector bias{};

  /// Above 0, the probabilities are in proportion to log(1 + exp(sharpness * outputs + bias))^power
  /// instead.
  double power = 0;

  /// rows x classes: the logarithms of the probabilities, up to a constant. The largest in a row is
  /// the prediction.
  [[nodiscard]] Matrix logits(const MatrixView& outputs) const;
};

/// A fitted model. It is immutable, and there is no untrained one.
class Model {
 public:
  using Function = std::variant<Network, Perceptron>;

  /// Throws DataError if the classes do not match the function's outputs.
  explicit Model(Function function, std::optional<Classes> classes = std::nullopt);

  [[nodiscard]] const Function& function() const { return function_; }
  [[nodiscard]] const std::optional<Classes>& classes() const { return classes_; }
  /// Throws DataError if the model is no RBF network.
  [[nodiscard]] const Network& network() const;
  [[nodiscard]] Index inputs() const;
  /// The number of targets, or of classes.
  [[nodiscard]] Index outputs() const;

  /// rows x targets; for a classifier, one column of labels.
  [[nodiscard]] Matrix predict(const MatrixView& x) const;
  /// The function's own outputs: the predictions, or for a classifier a score for each class.
  [[nodiscard]] Matrix scores(const MatrixView& x) const;

  /// For a classifier: rows x classes, and the predicted labels as text.
  [[nodiscard]] Matrix probabilities(const MatrixView& x) const;
  [[nodiscard]] std::vector<std::string> predict_names(const MatrixView& x) const;

  /// As in Network. A perceptron has no deviation.
  [[nodiscard]] Matrix gradient(const MatrixView& x, Index output = 0) const;
  [[nodiscard]] Matrix deviation(const MatrixView& x) const;
  [[nodiscard]] Interval interval(const MatrixView& x) const;
  [[nodiscard]] bool has_deviation() const;

 private:
  Function function_;
  std::optional<Classes> classes_;
};

}  // namespace rbfn
