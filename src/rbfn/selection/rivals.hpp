#pragma once

#include <span>
#include <vector>

#include "rbfn/selection/search_space.hpp"

namespace rbfn::internal {

/// What a rival may look at.
struct Contest {
  const SearchSpace& space;
  const Candidate& neutral;
  const Candidate& best;
  /// The rows as the best candidate has them.
  const LikelihoodData& data;
  /// All their distinct features.
  const Matrix& features;
  bool may_take_logs;
};

/// One way in which a model might be better. It proposes starting points, each with a decision that
/// says what it changed, and the evidence judges them.
struct Rival {
  std::vector<Candidate> (*propose)(const Contest&);
  /// By how much it must raise the log evidence, since it makes the model harder to read.
  double margin;
  /// Whether learned terms take its verdict, or cannot stand in for it.
  bool is_essential = false;
};

/// In the order in which they are tried.
[[nodiscard]] std::span<const Rival> structural_rivals();

/// Narrower widths, down to the spacing of the rows. The likelihood has an optimum for each scale
/// at which the data vary.
[[nodiscard]] std::vector<Candidate> narrower_starts(const Contest& contest);

}  // namespace rbfn::internal
