#include "rbfn/selection/gap_search.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <set>

#include "rbfn/core/names.hpp"
#include "rbfn/core/progress.hpp"
#include "rbfn/selection/competition.hpp"
#include "rbfn/selection/likelihood_data.hpp"
#include "rbfn/selection/neighborhoods.hpp"
#include "rbfn/selection/pattern_search.hpp"
#include "rbfn/selection/thresholds.hpp"

namespace rbfn::internal {
namespace {

/// The logarithm of the squared errors on some large blocks, with each group left out in turn.
class GroupError {
 public:
  GroupError(const TrainingSet& set, const std::vector<Index>& groups, const InputMap& map,
             std::uint32_t seed)
      : least_lambda_(0.99 * kLeastLikelihoodLambda * set.distinct().typical_weight) {
    auto blocks = neighbor_blocks(set, map, set.distinct().rows.size(), kGapBlock, seed);
    blocks.resize(std::min(blocks.size(), kMostGapBlocks));
    data_ = likelihood_data(set, blocks);
    for (const std::vector<Index>& block : blocks) {
      std::ranges::transform(block, std::back_inserter(groups_.emplace_back()),
                             [&](Index row) { return groups[row]; });
    }
  }

  double operator()(const Recipe& recipe) const {
    if (recipe.lambda < least_lambda_) {
      return HUGE_VAL;
    }
    const Likelihood likelihood(data_, recipe);
    double squares = std::isfinite(likelihood.value()) ? 0 : HUGE_VAL;
    for (std::size_t b = 0; std::isfinite(squares) && b < groups_.size(); ++b) {
      squares +=
          (likelihood.left_out(b, groups_[b]).residuals.cwiseAbs2() * data_.variance.cwiseInverse())
              .sum();
    }
    return std::isfinite(squares) ? std::log(squares) : HUGE_VAL;
  }

 private:
  double least_lambda_;
  LikelihoodData data_;
  std::vector<std::vector<Index>> groups_;
};

/// The likeliest model with each kernel for one row of each group. Lambda grows with the rows that
/// each then stands for.
std::vector<Candidate> finalists_on_thinned_rows(const TrainingSet& set, const Request& request,
                                                 const SearchSpace& space,
                                                 const std::vector<Index>& groups) {
  const std::set<Index> leaders(groups.begin(), groups.end());
  const Rows rows = set.distinct().rows.select(std::vector(leaders.begin(), leaders.end()));
  const TrainingSet thinned(rows, request);
  std::vector<Candidate> finalists = Competition(thinned, nullptr, space).finalists();
  for (Candidate& one : finalists) {
    one.recipe.lambda *=
        space.lambda ? 1 : static_cast<double>(groups.size()) / static_cast<double>(leaders.size());
  }
  return finalists;
}

double narrowest(const Candidate& candidate) {
  const InputMap& map = candidate.recipe.main().map;
  return map.epsilon.cwiseQuotient(map.scale).maxCoeff();
}

}  // namespace

Candidate choose_across_gaps(const TrainingSet& set, const Request& request,
                             const SearchSpace& space, const std::vector<Index>& groups,
                             const Candidate& likeliest) {
  const InputMap map = neutral_candidate(set, space).recipe.main().map;
  const GroupError error_of(set, groups, map, space.seed);
  const auto best_of = [&](std::vector<Candidate> candidates) {
    for (Candidate& one : candidates) {
      one.score = error_of(one.recipe);
    }
    Candidate best = *std::ranges::min_element(candidates, {}, &Candidate::score);
    best.score = polish(best.recipe, !space.lambda, kGapMargin, error_of);
    return best;
  };
  report("judging across the gaps", 0);
  std::vector<Candidate> candidates = finalists_on_thinned_rows(set, request, space, groups);
  candidates.push_back(likeliest);
  Candidate best = best_of(candidates);

  const bool are_coordinates =
      map.size() <= kMostCoordinates && could_share_unit(map.scale) &&
      std::ranges::count(space.inputs, ColumnEncoding::Kind::category, &InputColumn::kind) == 0;
  if (are_coordinates && map.size() > 1) {
    SearchSpace isotropic = space;
    isotropic.standardizes = isotropic.separate_widths = isotropic.reshapes_inputs = false;
    candidates = finalists_on_thinned_rows(set, request, isotropic, groups);
    std::ranges::copy(Competition(set, nullptr, isotropic).finalists(),
                      std::back_inserter(candidates));
    if (!candidates.empty()) {
      Candidate one_width = best_of(candidates);
      // A gap within a line says little of the gaps between lines, where a narrower width
      // collapses.
      const bool may_collapse = narrowest(best) > kCollapseRatio * narrowest(one_width);
      if (!(best.score <
            one_width.score - (may_collapse ? kCollapseMargin : kSeparateWidthsMargin))) {
        best = std::move(one_width);
        best.decisions.push_back(
            {"one width for the coordinates", "separate ones did no better across the gaps"});
      }
    }
  }
  report("judging across the gaps", 1);
  best.takes_logs = likeliest.takes_logs;
  best.decisions.push_back(
      {"the kernel, the widths and lambda", "least error with whole neighbourhoods left out"});
  return best;
}

Candidate choose_across_gaps(const TrainingSet& set, const SearchSpace& space,
                             const GapTrial& trial, std::vector<Candidate> candidates) {
  const Vector units = set.output_variance().cwiseMax(1e-300).cwiseInverse();
  const auto error_of = [&](const Recipe& recipe) {
    if (recipe.lambda < kLeastIterativeLambda * set.distinct().typical_weight && !space.lambda) {
      return HUGE_VAL;
    }
    const double squares = (trial.left_out(recipe).residuals.cwiseAbs2() * units).sum();
    return std::isfinite(squares) ? std::log(squares) : HUGE_VAL;
  };
  report("judging across the gaps", 0);
  const Candidate neutral = neutral_candidate(set, space);
  const InputMap& plain = neutral.recipe.main().map;
  for (Index k = std::ssize(candidates) - 1; k >= 0 && could_share_unit(plain.scale); --k) {
    // The rows near each other say little of the direction in which there are none.
    Candidate one_width = candidates[k];
    InputMap& map = one_width.recipe.main().map;
    const double epsilon = narrowest(one_width);
    map = plain;
    map.epsilon = (plain.epsilon.array() > 0).select(epsilon * plain.scale, 0);
    one_width.recipe.tail = neutral.recipe.tail;
    one_width.decisions = {
        {"one width for the coordinates", "separate ones did no better across the gaps"}};
    candidates.push_back(std::move(one_width));
  }
  // Near the rows, an exponential kernel is the same when it and lambda shrink together, so only
  // the gaps can tell how far it reaches.
  for (Index k = std::ssize(candidates) - 1; k >= 0 && !space.lambda; --k) {
    Candidate wider = candidates[k];
    for (int step = 0; step < kWidenings && wider.recipe.main().kernel == Kernel::exponential;
         ++step) {
      wider.recipe.main().map.epsilon /= kWidening;
      wider.recipe.lambda /= kWidening;
      candidates.push_back(wider);
    }
  }
  for (Candidate& one : candidates) {
    one.recipe.lambda =
        std::max(one.recipe.lambda, space.lambda ? 0 : kLeastIterativeLambda * one.unit_lambda);
    one.score = error_of(one.recipe);
  }
  Candidate best = *std::ranges::min_element(candidates, {}, &Candidate::score);
  polish(best.recipe, !space.lambda, kGapMargin, error_of);
  report("judging across the gaps", 1);
  best.decisions.push_back(
      {"the kernel, the widths and lambda", "least error in holes as wide as the gaps"});
  return best;
}

}  // namespace rbfn::internal
