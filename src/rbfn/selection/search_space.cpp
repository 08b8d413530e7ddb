#include "rbfn/selection/search_space.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "rbfn/selection/thresholds.hpp"

namespace rbfn::internal {

SearchSpace search_space(const Request& request, std::span<const InputColumn> inputs,
                         bool takes_all_rows) {
  const bool is_definite = has_likelihood(request.kernel.value_or(Kernel::gaussian));
  SearchSpace space{
      .inputs = inputs,
      .kernels = {Kernel::gaussian, Kernel::matern52, Kernel::matern32, Kernel::exponential},
      .lambda = takes_all_rows && is_definite ? request.lambda : std::nullopt,
      .degree = request.degree,
      .standardizes = request.scale != Scale::none,
      .separate_widths = request.scale != Scale::none,
      .reshapes_inputs = !request.scale,
      .level_effects =
          is_definite && (takes_all_rows || (request.centers == Request::Centers::automatic &&
                                             request.penalty == Penalty::kernel)),
      .seed = request.seed,
      .learns_terms = request.learns_terms && request.is_automatic() && !request.kernel &&
                      !request.scale && request.penalty == Penalty::kernel &&
                      (request.centers == Request::Centers::automatic ||
                       request.centers == Request::Centers::all_rows) &&
                      request.solver != SolverChoice::iterative};
  if (request.kernel) {
    // A kernel with no likelihood borrows the widths' proportions from one that has.
    space.kernels = {is_definite ? *request.kernel : Kernel::matern32};
  }
  return space;
}

Recipe plain_recipe(std::span<const InputColumn> inputs, const ColumnMoments& moments,
                    Kernel kernel, int degree, Scale scale) {
  const Vector spreads = input_spreads(inputs, moments.variance());
  Scaling scaling = moments.scaling();
  InputMap map;
  PolynomialTail tail{degree};
  for (Index k = 0; k < spreads.size(); ++k) {
    const InputColumn& input = inputs[k];
    scaling.sd(input.features).setConstant(spreads(k) > 0 ? spreads(k) : 1);
    map.features.append_range(input.features);
    // A category's levels have no order, and within a region "up" only repeats "east" and "north".
    if (input.kind != ColumnEncoding::Kind::category && !input.marks_missing()) {
      tail.features.insert(tail.features.end(), input.features.begin(),
                           input.features.end() - (input.is_regional ? 1 : 0));
    }
  }
  map.origin = scaling.mean(map.features);
  map.scale =
      scale == Scale::standard ? Vector(scaling.sd(map.features)) : Vector::Ones(map.size());
  map.epsilon.setOnes(map.size());
  map.warp.setZero(map.size());
  tail.origin = scaling.mean(tail.features);
  tail.scale = scaling.sd(tail.features);
  return {{Term{kernel, std::move(map)}}, std::move(tail)};
}

std::vector<Index> coordinates_of(const InputColumn& input, const InputMap& map) {
  std::vector<Index> coordinates(input.features.size());
  std::ranges::iota(coordinates, std::ranges::lower_bound(map.features, input.features.front()) -
                                     map.features.begin());
  return coordinates;
}

Candidate neutral_candidate(const TrainingSet& set, const SearchSpace& space) {
  // A weight says how far to trust a row, not where the rows lie, so it has no part in the scales.
  ColumnMoments moments;
  moments.add(set.distinct().rows.x, Vector());
  Candidate start{plain_recipe(space.inputs, moments, space.kernels.front(),
                               space.degree.value_or(0),
                               space.standardizes ? Scale::standard : Scale::none)};
  InputMap& map = start.recipe.main().map;
  const Vector variances = moments.variance();
  const double total = (variances(map.features).array() / map.scale.array().square()).sum();
  start.neutral_width = total > 0 ? -0.5 * std::log(2 * total) : 0;

  // Too many inputs start with one width, and a rival picks those that get their own.
  const bool separate = space.separate_widths && std::ssize(space.inputs) <= kMostOwnWidths;
  map.epsilon.setZero();
  for (const InputColumn& input : space.inputs) {
    if (variances(input.features).sum() > 0) {
      const std::vector<Index> own = coordinates_of(input, map);
      map.epsilon(own).setConstant(std::exp(start.neutral_width));
      auto& width = separate || start.free.widths.empty() ? start.free.widths.emplace_back()
                                                          : start.free.widths.back();
      width.append_range(own);
    }
  }
  start.free.lambda = !space.lambda;
  start.unit_lambda = set.distinct().typical_weight;
  start.recipe.lambda = std::max(space.lambda.value_or(kStartingLambda * start.unit_lambda),
                                 kLeastLikelihoodLambda * start.unit_lambda);
  return start;
}

}  // namespace rbfn::internal
