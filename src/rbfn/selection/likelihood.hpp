#pragma once

#include <vector>

#include "rbfn/data/rows.hpp"
#include "rbfn/kernels/input_map.hpp"
#include "rbfn/kernels/kernel.hpp"

namespace rbfn::internal {

/// Read as a Gaussian process, the targets have the covariance
/// variance * (K + lambda / weights), with a variance for each output.
struct Hyperparameters {
  Kernel kernel = Kernel::gaussian;
  InputMap map{};
  double lambda = 0;
};

/// The logarithms that a search varies, in this order.
struct FreeParameters {
  /// Each entry scales the epsilon of some inputs together.
  std::vector<std::vector<Index>> widths{};
  std::vector<Index> warps{};
  bool lambda = true;

  [[nodiscard]] Index size() const {
    return std::ssize(widths) + std::ssize(warps) + (lambda ? 1 : 0);
  }
  [[nodiscard]] Vector read(const Hyperparameters& from) const;
  [[nodiscard]] Hyperparameters write(const Vector& logs, Hyperparameters into) const;
};

struct LikelihoodData {
  /// Taken as independent of each other, which costs far less than one block of all their rows.
  std::vector<Rows> blocks{};
  /// As in MergedRows.
  Vector scatter{};
  double replicates = 0;
  /// Whether each block has an unknown constant mean.
  bool has_mean = true;
  /// Lambda only stands in for 0, so widths that let it absorb part of the targets are ruled out.
  bool interpolates = false;
};

struct LikelihoodDerivatives {
  Vector gradient;
  /// The average information: a positive semi-definite stand-in for the Hessian, at the cost of a
  /// few matrix-vector products.
  Matrix information;
};

/// Minus the logarithm of the restricted marginal likelihood, up to a constant, with each output's
/// variance at its best value.
class Likelihood {
 public:
  /// Cost: one Cholesky factor for each block.
  Likelihood(const LikelihoodData& data, Hyperparameters at);

  /// Infinite if rounding leaves a covariance indefinite.
  [[nodiscard]] double value() const { return value_; }
  [[nodiscard]] const Hyperparameters& at() const { return at_; }
  /// Cost: a little over twice that of the value.
  [[nodiscard]] LikelihoodDerivatives derivatives(const FreeParameters& free) const;

 private:
  struct Block {
    Matrix points;
    Matrix factor;
    /// A^-1 1 / sqrt(1'A^-1 1), or 0 without a mean. P = A^-1 - mean mean'.
    Vector mean;
    /// P y.
    Matrix alpha;
    double log_determinant = 0;
  };
  struct BlockDerivatives;

  [[nodiscard]] Block factor_block(const Rows& rows) const;
  [[nodiscard]] BlockDerivatives block_derivatives(const Rows& rows, const Block& block,
                                                   const FreeParameters& free) const;

  const LikelihoodData* data_;
  Hyperparameters at_;
  std::vector<Block> blocks_;
  /// The degrees of freedom, and y'Py for each output.
  double count_ = 0;
  Vector squares_;
  double value_ = 0;
};

}  // namespace rbfn::internal
