#pragma once

#include <vector>

#include "rbfn/selection/rivals.hpp"

namespace rbfn::internal {

/// Chooses the kernel, the widths, lambda and the shape of a model by their evidence. The cost does
/// not grow beyond a few thousand rows.
class Competition {
 public:
  /// Lets the rivals and the kernels compete on small blocks of neighbouring rows. `logged` are the
  /// same rows with the logarithms of the targets, if those may compete. All must outlive this.
  Competition(const TrainingSet& set, const TrainingSet* logged, const SearchSpace& space);

  /// The best so far. Its score is infinite if the rows say nothing.
  [[nodiscard]] const Candidate& best() const { return best_; }
  /// The best with each kernel.
  [[nodiscard]] const std::vector<Candidate>& finalists() const { return finalists_; }

  /// Takes a kernel out of the finalists, if others are left.
  void rule_out(Kernel kernel);

  /// Refines the finalists on all rows, or on larger blocks.
  void refine();

 private:
  void take_blocks(bool fine);
  [[nodiscard]] const LikelihoodData& data_for(const Candidate& candidate) const {
    return candidate.takes_logs ? logged_data_ : data_;
  }
  /// Returns whether one of its proposals became the best.
  bool challenge(const Rival& rival);
  void try_kernels();
  void try_rivals();
  [[nodiscard]] bool predicts_worse(const Candidate& rival) const;

  const TrainingSet& set_;
  const TrainingSet* logged_;
  const SearchSpace& space_;
  Candidate neutral_;
  Candidate best_;
  std::vector<Candidate> finalists_;
  LikelihoodData data_;
  LikelihoodData logged_data_;
  SearchLimits limits_;
  /// On rough targets with many features, learned terms nearly always win. The rivals that only
  /// reshape the inputs then wait for refine().
  bool is_abridged_ = false;
};

}  // namespace rbfn::internal
