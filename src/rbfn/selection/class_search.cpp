#include "rbfn/selection/class_search.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "rbfn/core/parallel.hpp"
#include "rbfn/linalg/products.hpp"
#include "rbfn/selection/competition.hpp"
#include "rbfn/selection/feasibility.hpp"
#include "rbfn/selection/pattern_search.hpp"
#include "rbfn/selection/term_learning.hpp"
#include "rbfn/selection/thresholds.hpp"

namespace rbfn::internal {
namespace {

SearchSpace with_one_width(SearchSpace space) {
  space.separate_widths = space.reshapes_inputs = space.learns_terms = false;
  space.degree = space.degree.value_or(0);
  return space;
}

Candidate best_by_evidence(const TrainingSet& set, const SearchSpace& space) {
  Competition competition(set, nullptr, space);
  competition.refine();
  return competition.best();
}

}  // namespace

Candidate rough_classifier(const TrainingSet& set, const SearchSpace& given) {
  SearchSpace space = with_one_width(given);
  space.kernels = {Kernel::matern32};
  space.level_effects = given.level_effects && has_many_levels(set, space);
  Candidate rough = Competition(set, nullptr, space).best();
  // The likelihood takes labels for exact values.
  const Rows rows = set.draw(kCoarseRows, space.seed);
  std::vector<Recipe> tried(kRoughLambdas.size(), rough.recipe);
  std::vector<double> losses(tried.size());
  parallel_for(std::ssize(tried), [&](Index k) {
    tried[k].lambda = kRoughLambdas.at(k) * rough.unit_lambda;
    losses[k] = left_out_loss(set, tried[k], rows);
  });
  rough.recipe = tried[std::ranges::min_element(losses) - losses.begin()];
  return rough;
}

Candidate choose_classifier(const TrainingSet& set, const SearchSpace& given) {
  SearchSpace space = with_one_width(given);
  Candidate best = best_by_evidence(set, space);

  const Rows rows = set.draw(kCoarseRows, space.seed);
  const RecipeError loss = [&](const Recipe& recipe) { return left_out_loss(set, recipe, rows); };
  double least = loss(best.recipe);
  const auto challenge = [&](Candidate& rival, double rival_loss, double margin, std::string what) {
    if (rival_loss < least - margin) {
      rival.decisions.push_back(
          {std::move(what),
           fmt::format("leave-one-out log loss lower by {:.0f} in all", least - rival_loss)});
      best = std::move(rival);
      least = rival_loss;
    }
  };

  const auto polished_loss = [&](Candidate& rival) {
    return given.lambda ? loss(rival.recipe) : polish(rival.recipe, true, kClassMargin / 2, loss);
  };

  // A rare class has too few rows to show more than a very wide kernel, or a direction.
  Candidate linear = best;
  if (Candidate polished = best; !given.lambda) {
    challenge(polished, polished_loss(polished), kClassMargin,
              "other widths and lambda than the likeliest");
  }
  linear.recipe.tail.degree = 1;
  linear.recipe.lambda = kLinearLambda * best.unit_lambda;
  if (const Index terms = linear.recipe.tail.terms(); !given.lambda && !given.degree && terms > 1 &&
                                                      rows.size() >= kRowsPerTrendTerm * terms &&
                                                      is_determined(linear.recipe.tail, rows.x)) {
    challenge(linear, polished_loss(linear),
              std::max(kClassMargin, kTrendTermMargin * static_cast<double>(terms)),
              "a linear trend");
  }
  // Separate widths are found with lambda held high, and must gain more than their number.
  const auto widths = static_cast<double>(std::min(std::ssize(space.inputs), kMostOwnWidths));
  if (given.separate_widths && widths > 1 && least > widths) {
    space.separate_widths = true;
    space.kernels.resize(1);
    space.lambda = given.lambda.value_or(kLabelNoise * best.unit_lambda);
    Candidate separate = best_by_evidence(set, space);
    challenge(separate, polished_loss(separate), widths, "a width for each input");
  }
  return best;
}

std::map<double, double> class_weight_factors(const TrainingSet& set) {
  const Rows& rows = set.distinct().rows;
  const Matrix shares = rows.y.rowwise() + set.offset();
  const Eigen::ArrayXd means = product(transposed(shares), rows.each_weight()).array() /
                               shares.colwise().sum().transpose().array();
  std::map<double, double> factors;
  for (Index k = 0;
       means.minCoeff() > 0 && means.maxCoeff() > kLeastClassWeightRatio * means.minCoeff() &&
       k < means.size();
       ++k) {
    factors[set.labels()(k)] = 1 / means(k);
  }
  return factors;
}

}  // namespace rbfn::internal
