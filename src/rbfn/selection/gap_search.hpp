#pragma once

#include <vector>

#include "rbfn/selection/gap_trial.hpp"
#include "rbfn/selection/search_space.hpp"

namespace rbfn::internal {

/// For rows in neighbourhoods. The likelihood is ruled by the shortest distances, so there it only
/// proposes, and the error of leaving out whole neighbourhoods decides. `groups` are for the set's
/// distinct rows.
[[nodiscard]] Candidate choose_across_gaps(const TrainingSet& set, const Request& request,
                                           const SearchSpace& space,
                                           const std::vector<Index>& groups,
                                           const Candidate& likeliest);

/// The same for very many rows in space, starting from the likeliest model with each kernel.
[[nodiscard]] Candidate choose_across_gaps(const TrainingSet& set, const SearchSpace& space,
                                           const GapTrial& trial,
                                           std::vector<Candidate> candidates);

}  // namespace rbfn::internal
