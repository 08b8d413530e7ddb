#pragma once

#include <memory>

#include "rbfn/network/parameters.hpp"

namespace rbfn {

/// The ends of a predictive interval, each rows x targets.
struct Interval {
  Matrix low{};
  Matrix high{};
};

/// A fitted RBF network: an encoding of the inputs, a sum of terms, and a link to each target.
///
/// It is immutable, cheap to copy, and safe to use from several threads.
class Network {
 public:
  /// Throws DataError if the parts do not fit together or are not finite.
  explicit Network(NetworkParameters parameters);

  [[nodiscard]] const NetworkParameters& parameters() const;
  [[nodiscard]] Index inputs() const { return parameters().encoding.inputs; }
  /// The number of targets, or of classes.
  [[nodiscard]] Index outputs() const { return std::ssize(parameters().links); }
  [[nodiscard]] bool has_deviation() const;
  /// The tails' coefficients included.
  [[nodiscard]] Index weight_count() const;

  /// rows x outputs. It takes memory for the result only.
  [[nodiscard]] Matrix predict(const MatrixView& x) const;

  /// rows x inputs: the derivatives of one output. At the tip of a kernel that has no derivative
  /// there (exponential, linear), that centre adds 0.
  [[nodiscard]] Matrix gradient(const MatrixView& x, Index output = 0) const;

  /// rows x outputs: the predictive standard deviation, noise included. The first call factors the
  /// centres' kernel matrix. Throws DataError unless has_deviation().
  [[nodiscard]] Matrix deviation(const MatrixView& x) const;

  /// The 95% interval. It passes through the link, so under a logarithm it is not symmetric. That
  /// of an angle does not wrap.
  [[nodiscard]] Interval interval(const MatrixView& x) const;

 private:
  struct State;
  std::shared_ptr<const State> state_;
};

}  // namespace rbfn
