#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "rbfn/selection/columns.hpp"
#include "rbfn/selection/likelihood_search.hpp"

namespace rbfn::internal {

/// What a search may vary, given what the request has settled.
struct SearchSpace {
  /// In the order of the first term's coordinates.
  std::span<const InputColumn> inputs{};
  /// Positive definite, from smooth to rough.
  std::vector<Kernel> kernels{};
  /// Held, if given.
  std::optional<double> lambda{};
  std::optional<int> degree{};
  bool standardizes = true;
  bool separate_widths = true;
  /// Logarithms and warps of inputs, and a rotated metric.
  bool reshapes_inputs = true;
  bool level_effects = true;
  std::uint32_t seed = 1;
  /// Whether the rows are very many, in up to three dimensions.
  bool is_spatial = false;
  /// Whether LearnedTerms may take the place of all that.
  bool learns_terms = false;
};

[[nodiscard]] SearchSpace search_space(const Request& request, std::span<const InputColumn> inputs,
                                       bool takes_all_rows);

/// One term on all the inputs, with epsilon = 1, and a tail on the numeric ones.
[[nodiscard]] Recipe plain_recipe(std::span<const InputColumn> inputs, const ColumnMoments& moments,
                                  Kernel kernel, int degree, Scale scale);

/// The coordinates of a plain recipe's map that belong to an input.
[[nodiscard]] std::vector<Index> coordinates_of(const InputColumn& input, const InputMap& map);

/// Where a search starts: two typical rows are at s = 1.
[[nodiscard]] Candidate neutral_candidate(const TrainingSet& set, const SearchSpace& space);

}  // namespace rbfn::internal
