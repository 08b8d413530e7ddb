#pragma once

#include "rbfn/selection/search_space.hpp"

namespace rbfn::internal {

/// LearnedTerms at their learned parameters, and how some rows fare when each is left out.
struct Learned {
  Recipe recipe{};
  Rows judged{};
  /// Under terms that were learned without the row, and under the final ones, which flatter it.
  double unseen_loss = HUGE_VAL;
  double seen_loss = HUGE_VAL;
};

/// Whether the rows and the space leave room for such terms.
[[nodiscard]] bool may_learn_terms(const TrainingSet& set, const SearchSpace& space);

/// Neither maps nor the centres that cells share can tell hundreds of levels apart. Whether a
/// category has so many, and whether the recipe gives such a category an effect that matters.
[[nodiscard]] bool has_many_levels(const TrainingSet& set, const SearchSpace& space);
[[nodiscard]] bool leans_on_many_levels(const TrainingSet& set, const Recipe& recipe);

/// Several learners each leave out one fold of the rows, and descend by Adam (Kingma and Ba 2015)
/// on small blocks of the others. Their parameters are averaged. The plain recipe gives the tail
/// and a start for lambda. The cost does not grow with the rows. The losses are infinite if
/// rounding stops the descent.
[[nodiscard]] Learned learn_terms(const TrainingSet& set, const SearchSpace& space,
                                  const Recipe& plain);

/// Of some of the set's rows: the square of the summed absolute errors, each output's in its own
/// standard deviations, or the calibrated log loss of classes. Infinite where rounding ruins the
/// fit.
[[nodiscard]] double left_out_loss(const TrainingSet& set, const Recipe& recipe, const Rows& rows);

}  // namespace rbfn::internal
