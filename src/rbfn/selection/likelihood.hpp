#pragma once

#include <span>
#include <utility>
#include <vector>

#include "rbfn/kernels/kernel_matrix.hpp"
#include "rbfn/selection/recipe.hpp"

namespace rbfn::internal {

// Read as a Gaussian process, a recipe gives each output the covariance
//
//   variance * (sum over terms of amplitude * K + lambda / weights)
//
// around a polynomial tail with unknown coefficients. Its likelihood is the restricted one
// (Patterson and Thompson 1971), with each output's variance at its best value.

/// The derivatives below are those of squared distances.
[[nodiscard]] constexpr bool has_likelihood(Kernel kernel) {
  return is_positive_definite(kernel) && norm_of(kernel) == Norm::euclidean;
}

[[nodiscard]] constexpr bool is_smooth(Kernel kernel) { return traits_of(kernel).smoothness > 2; }

/// What a search varies, in this order. All but the shears are logarithms.
struct FreeParameters {
  /// Each entry is the common epsilon of some coordinates of the first term's map.
  std::vector<std::vector<Index>> widths{};
  std::vector<Index> warps{};
  /// The row and column of each. Warps are not free beside shears.
  std::vector<std::pair<Index, Index>> shears{};
  /// Of this many terms after the first.
  Index amplitudes = 0;
  bool lambda = true;

  [[nodiscard]] Index of_map() const {
    return std::ssize(widths) + std::ssize(warps) + std::ssize(shears);
  }
  [[nodiscard]] Index size() const { return of_map() + amplitudes + (lambda ? 1 : 0); }
  [[nodiscard]] Vector read(const Recipe& from) const;
  [[nodiscard]] Recipe write(const Vector& values, Recipe into) const;
};

struct LikelihoodData {
  /// Taken as independent of each other, which costs far less than one block of all their rows.
  /// Each has a mean of its own. They share the rest of the tail, since a trend for each would
  /// explain what one trend cannot.
  std::vector<Rows> blocks{};
  /// As in MergedRows.
  Vector scatter{};
  double replicates = 0;
  /// Of each output. It is also the prior variance of the tail's coefficients.
  Vector variance{};
  /// The sum of log(d target / d output), which makes the evidence of different links comparable.
  double log_jacobian = 0;
  /// Lambda only stands in for 0, so widths that let it absorb part of the targets are ruled out.
  bool interpolates = false;
};

struct LikelihoodDerivatives {
  Vector gradient;
  /// The average information (Gilmour, Thompson and Cullis 1995): a positive semi-definite stand-in
  /// for the Hessian, at the cost of a few matrix-vector products.
  Matrix information;
};

class Likelihood {
 public:
  /// The data must outlive this. Cost: one Cholesky factor for each block.
  Likelihood(const LikelihoodData& data, Recipe at);

  /// Minus its logarithm. Infinite if rounding leaves a covariance indefinite.
  [[nodiscard]] double value() const { return value_; }
  [[nodiscard]] const Recipe& at() const { return at_; }

  /// What a normal prior on the tail's coefficients adds to value(). With it, recipes with
  /// different tails can be compared.
  [[nodiscard]] double tail_cost() const;

  /// Cost: a little over twice that of the value. The information of many parameters costs more.
  [[nodiscard]] LikelihoodDerivatives derivatives(const FreeParameters& free,
                                                  bool with_information = true) const;

  /// For one block: the residuals when each row is left out, or each group if there are groups.
  [[nodiscard]] LeftOut left_out(std::size_t block, std::span<const Index> groups = {}) const;

 private:
  struct Block {
    std::vector<KernelOnPoints> kernels;
    /// Of the covariance A. Empty if that is not positive definite.
    Matrix factor;
    /// H'A^-1 H for the tail's design H.
    Matrix tail_gram;
    /// T with P = A^-1 - T T', the block's part of the precision once the tail is projected out.
    Matrix tail_part;
    /// P y.
    Matrix alpha;
  };
  struct BlockDerivatives;

  [[nodiscard]] Block factor_block(const Rows& rows) const;
  [[nodiscard]] bool project_out_tail();
  [[nodiscard]] BlockDerivatives block_derivatives(const Rows& rows, const Block& block,
                                                   const FreeParameters& free,
                                                   Index informing) const;

  const LikelihoodData* data_;
  Recipe at_;
  std::vector<Block> blocks_;
  /// Of all blocks' H'A^-1 H: the blocks' means first, then the shared terms.
  Matrix tail_factor_;
  /// The degrees of freedom, and y'Py for each output.
  double count_ = 0;
  Vector squares_;
  double value_ = 0;
};

}  // namespace rbfn::internal
