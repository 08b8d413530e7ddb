#pragma once

#include <cstdint>
#include <vector>

#include "rbfn/selection/likelihood.hpp"

namespace rbfn::internal {

/// Blocks of the set's distinct rows that are neighbours under `map`. Unlike a random subset, they
/// show the detail that the whole set can resolve. If they cannot cover it, a random block adds the
/// outline.
[[nodiscard]] std::vector<std::vector<Index>> neighbor_blocks(const TrainingSet& set,
                                                              const InputMap& map, Index rows_drawn,
                                                              Index block_rows, std::uint32_t seed);

/// Those blocks, with the outputs that say something about the widths; there may be none.
[[nodiscard]] LikelihoodData likelihood_data(const TrainingSet& set,
                                             const std::vector<std::vector<Index>>& blocks);

/// For very many rows in space: `count` small blocks of neighbours, and fewer from the rows thinned
/// again and again, so that every scale has its say.
[[nodiscard]] std::vector<std::vector<Index>> blocks_at_each_scale(const TrainingSet& set,
                                                                   const InputMap& map,
                                                                   Index count);

}  // namespace rbfn::internal
