#pragma once

#include <memory>
#include <vector>

#include "rbfn/selection/competition.hpp"
#include "rbfn/selection/survey.hpp"

namespace rbfn::internal {

/// The rows in which one of these targets holds a code, or an input a code or a stray value.
[[nodiscard]] std::vector<BadRow> rows_with_wild_values(const Survey& survey,
                                                        const std::vector<Index>& targets);

/// A competition, with the rows that it was held on.
class Contested {
 public:
  /// The logarithms of the targets compete if `may_take_logs` and the values allow it.
  Contested(const Survey& survey, const Request& request, const SearchSpace& space,
            std::vector<Index> targets, std::vector<BadRow> bad_rows, bool may_take_logs);

  /// The rows as a candidate has them.
  [[nodiscard]] const std::shared_ptr<const TrainingSet>& set_for(
      const Candidate& candidate) const {
    return candidate.takes_logs ? logged : set;
  }

  std::vector<Index> targets;
  std::vector<BadRow> bad_rows;
  std::shared_ptr<const TrainingSet> set;
  std::shared_ptr<const TrainingSet> logged;
  Competition competition;
};

/// The competition for one target, held again without the rows whose target proves wild.
[[nodiscard]] std::unique_ptr<Contested> compete_without_bad_rows(const Survey& survey,
                                                                  const Request& request,
                                                                  const SearchSpace& space,
                                                                  Index target);

}  // namespace rbfn::internal
