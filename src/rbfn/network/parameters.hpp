#pragma once

#include <optional>
#include <span>
#include <vector>

#include "rbfn/kernels/input_map.hpp"
#include "rbfn/kernels/kernel.hpp"
#include "rbfn/kernels/polynomial_tail.hpp"
#include "rbfn/network/encoding.hpp"
#include "rbfn/network/link.hpp"
#include "rbfn/spatial/partition.hpp"

namespace rbfn {

// Everything that defines a fitted network, and so everything that a model file holds of it:
//
//   x --encoding--> u --sum of terms--> f --links--> targets

/// sum_j weights_j phi(|map(u) - map(center_j)|).
struct Term {
  Kernel kernel = Kernel::gaussian;
  InputMap map{};
  /// Its variance beside the first term of its expansion, which has 1. The weights include it.
  double amplitude = 1;
  /// centres x features.
  Matrix centers{};
  /// centres x outputs.
  Matrix weights{};
  /// Above 0, a term of up to three coordinates is summed fast, to this share of its range.
  double tolerance = 0;
};

[[nodiscard]] Index center_count(std::span<const Term> terms);

/// The predictive variance of an output is
///
///   variance * exp(log_scale(u))
///     * (noise + u . feature_noise + process * posterior(u) + |[tail(u), phi(u)] factor|^2),
///
/// where `posterior` is the variance of the Gaussian process that has the terms as its covariance
/// and was observed at the first term's centres, with the noise lambda / row_weights.
struct DeviationParameters {
  /// One for each output.
  Vector variance{};
  double noise = 0;
  double process = 0;
  double lambda = 0;
  /// Empty for all 1.
  Vector row_weights{};
  /// Empty for 0.
  Matrix factor{};
  std::optional<Term> log_scale{};
  /// Whether `posterior` comes from the centres around each point alone, as it must for very many.
  bool local = false;
  /// What each feature that marks a missing cell adds, and 0 for the others. Empty for all 0.
  Vector feature_noise{};
};

/// What an expansion adds at the points of one cell: for each of its terms, amplitude times a sum
/// over the terms' common centres and then the cell's own.
struct CellTerms {
  Matrix centers{};
  /// (common + own centres) x outputs.
  Matrix weights{};
};

/// Terms and a polynomial tail that were solved together, for some consecutive outputs.
struct Expansion {
  Index first_output = 0;
  std::vector<Term> terms{};
  PolynomialTail tail{};
  /// tail terms x outputs.
  Matrix coefficients{};
  std::optional<DeviationParameters> deviation{};
  /// Of the first term's mapped space, with terms for each of its cells; or no cells at all.
  Partition partition{};
  std::vector<CellTerms> cells{};

  [[nodiscard]] Index outputs() const { return terms.front().weights.cols(); }
  /// Those of the cells, all together.
  [[nodiscard]] Index own_centers() const;
  /// As a summary counts them: those of the cells, or else of the first term.
  [[nodiscard]] Index main_centers() const {
    return cells.empty() ? terms.front().centers.rows() : own_centers();
  }
};

/// Targets that share nothing have an expansion each.
struct NetworkParameters {
  Encoding encoding{};
  std::vector<Expansion> expansions{};
  /// One for each target or class.
  std::vector<Link> links{};
};

/// Throws DataError if the parts do not fit together or are not finite.
void check_parameters(const NetworkParameters& network);

}  // namespace rbfn
