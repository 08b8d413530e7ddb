#include "rbfn/selection/competition.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "rbfn/core/parallel.hpp"
#include "rbfn/core/progress.hpp"
#include "rbfn/selection/likelihood_data.hpp"
#include "rbfn/selection/term_learning.hpp"
#include "rbfn/selection/thresholds.hpp"

namespace rbfn::internal {

Competition::Competition(const TrainingSet& set, const TrainingSet* logged,
                         const SearchSpace& space)
    : set_(set),
      logged_(logged),
      space_(space),
      neutral_(neutral_candidate(set, space)),
      best_(neutral_),
      limits_{kCoarseSteps, kCoarseTolerance} {
  take_blocks(false);
  if (data_.scatter.size() == 0 || best_.free.widths.empty()) {
    return;
  }
  report("choosing the model", 0);
  best_ = search_likelihood(data_, best_, limits_);
  challenge({narrower_starts, kStartMargin});
  try_kernels();
  is_abridged_ = may_learn_terms(set, space) && !has_many_levels(set, space) &&
                 set.features() > kFewFeatures && !is_smooth(best_.recipe.main().kernel);
  try_rivals();
}

void Competition::try_rivals() {
  // One change can make another worth its while, and a smoother kernel possible.
  bool changed = true;
  for (int round = 0; changed && round < (is_abridged_ ? 1 : kRounds); ++round) {
    report("choosing the model", (round + 1.0) / (kRounds + 2));
    changed = false;
    for (const Rival& rival : structural_rivals()) {
      if ((changed || rival.propose != narrower_starts) && (!is_abridged_ || rival.is_essential)) {
        changed = challenge(rival) || changed;
      }
    }
    if (changed) {
      try_kernels();
    }
  }
  report("choosing the model", 1);
}

void Competition::take_blocks(bool fine) {
  const InputMap& map = best_.recipe.main().map;
  const Index distinct = set_.distinct().rows.size();
  const Index fine_block = distinct <= kExactRows ? distinct : kFineBlock;
  const auto blocks =
      space_.is_spatial
          ? blocks_at_each_scale(set_, map, fine ? kFineScaleBlocks : kCoarseScaleBlocks)
          : neighbor_blocks(set_, map, fine ? distinct : kCoarseRows,
                            fine ? fine_block : kCoarseBlock, space_.seed);
  data_ = likelihood_data(set_, blocks);
  data_.interpolates =
      space_.lambda && *space_.lambda < kLeastLikelihoodLambda * neutral_.unit_lambda;
  if (logged_ != nullptr) {
    logged_data_ = likelihood_data(*logged_, blocks);
  }
}

bool Competition::challenge(const Rival& rival) {
  const bool may_take_logs =
      logged_ != nullptr && logged_data_.scatter.size() == data_.scatter.size();
  std::vector<Candidate> proposals = rival.propose(
      {space_, neutral_, best_, data_for(best_), set_.distinct().rows.x, may_take_logs});
  SearchLimits limits = limits_;
  limits.to_beat = best_.score - rival.margin;
  parallel_for(std::ssize(proposals), [&](Index k) {
    proposals[k] = search_likelihood(data_for(proposals[k]), proposals[k], limits);
  });
  const auto winner = std::ranges::min_element(proposals, {}, &Candidate::score);
  if (winner == proposals.end() || !(winner->score < limits.to_beat) ||
      (rival.margin >= kShapeMargin && predicts_worse(*winner))) {
    return false;
  }
  if (!winner->decisions.empty() && winner->decisions.back().why.empty()) {
    winner->decisions.back().why =
        fmt::format("log evidence higher by {:.0f}", best_.score - winner->score);
  }
  best_ = std::move(*winner);
  return true;
}

/// Each kernel starts from the best so far, and its neighbour in smoothness before it.
void Competition::try_kernels() {
  const Index count = std::ssize(space_.kernels);
  const Index own =
      std::ranges::find(space_.kernels, best_.recipe.main().kernel) - space_.kernels.begin();
  finalists_.assign(count, best_);
  for (const Index step : {-1, 1}) {
    for (Index k = own + step; k >= 0 && k < count; k += step) {
      Candidate start = finalists_[k - step];
      start.recipe.main().kernel = space_.kernels[k];
      finalists_[k] = search_likelihood(data_for(start), start, limits_);
    }
  }
  best_ = *std::ranges::min_element(finalists_, {}, &Candidate::score);
}

/// The evidence trusts the model's form, and under a logarithm weighs relative errors. So a change
/// of shape must not raise the squared leave-one-out errors: by a standard error if its evidence is
/// overwhelming, and else at all.
bool Competition::predicts_worse(const Candidate& rival) const {
  const Likelihood before(data_for(best_), best_.recipe);
  const Likelihood after(data_for(rival), rival.recipe);
  const bool is_first_log = rival.takes_logs && !best_.takes_logs;
  if (!std::isfinite(before.value()) ||
      (is_first_log && data_.scatter.size() != logged_->outputs())) {
    return false;
  }
  ColumnMoments excess;
  for (std::size_t b = 0; b < data_.blocks.size(); ++b) {
    Eigen::ArrayXXd errors = after.left_out(b).residuals;
    if (is_first_log) {
      errors = (logged_data_.blocks[b].y.rowwise() + logged_->offset()).array().exp() *
               (1 - (-errors).exp());
    }
    const Matrix more = errors.square() - before.left_out(b).residuals.array().square();
    excess.add(more * data_for(best_).variance.cwiseInverse(), data_.blocks[b].weights);
  }
  const auto rows = static_cast<double>(data_.blocks.size() * data_.blocks.front().size());
  const bool is_overwhelming = best_.score - rival.score > kOverwhelmingEvidence * rows;
  return !(excess.scaling().mean(0) <=
           (is_overwhelming ? std::sqrt(excess.variance()(0) / rows) : 0));
}

void Competition::rule_out(Kernel kernel) {
  if (finalists_.size() > 1) {
    std::erase_if(finalists_,
                  [&](const Candidate& one) { return one.recipe.main().kernel == kernel; });
    best_ = *std::ranges::min_element(finalists_, {}, &Candidate::score);
  }
}

void Competition::refine() {
  if (!std::isfinite(best_.score)) {
    return;
  }
  if (std::exchange(is_abridged_, false)) {
    try_rivals();
  }
  report("refining the widths", 0);
  const Index distinct = set_.distinct().rows.size();
  limits_ = {kFineSteps, distinct <= kCoarseBlock ? kExactTolerance : kFineTolerance};
  if (distinct > kCoarseBlock) {
    take_blocks(true);
    for (Candidate& one : finalists_) {
      const Likelihood likelihood(data_for(one), one.recipe);
      one.score = likelihood.value() + likelihood.tail_cost() + one.complexity;
    }
  }
  std::vector<Candidate> ranked = finalists_;
  std::ranges::stable_sort(ranked, {}, &Candidate::score);
  best_ = search_likelihood(data_for(ranked[0]), ranked[0], limits_);
  // Another kernel can only win if refining is likely to close its gap.
  for (const Candidate& other : std::span(ranked).subspan(1)) {
    if (other.score - ranked[0].score < ranked[0].score - best_.score) {
      if (Candidate refined = search_likelihood(data_for(other), other, limits_);
          refined.score < best_.score) {
        best_ = std::move(refined);
      }
    }
  }
  // More rows can resolve a scale at which the first ones saw only noise.
  if (distinct > kExactRows && !space_.is_spatial &&
      best_.recipe.lambda > kStartingLambda * best_.unit_lambda &&
      challenge({narrower_starts, kStartMargin})) {
    try_kernels();
  }
  report("refining the widths", 1);
}

}  // namespace rbfn::internal
