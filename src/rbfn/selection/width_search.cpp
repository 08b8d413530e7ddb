#include "rbfn/selection/width_search.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <numeric>

#include "rbfn/core/error.hpp"
#include "rbfn/core/progress.hpp"
#include "rbfn/selection/calibration.hpp"
#include "rbfn/selection/likelihood_search.hpp"
#include "rbfn/selection/recipe.hpp"

namespace rbfn::internal {
namespace {

constexpr Index kCoarseRows = 1024;
constexpr Index kCoarseBlock = 320;
/// Up to here the second search takes the exact likelihood.
constexpr Index kExactRows = 1500;
constexpr Index kFineBlock = 640;
constexpr Index kFineBlocks = 12;
constexpr Index kMostOutputs = 12;
constexpr std::size_t kMostSeparateWidths = 256;

/// Halves the rows along their widest coordinate until no part has more than `most`.
void split_neighbors(const Matrix& points, std::span<Index> rows, Index most,
                     std::vector<std::span<Index>>& parts) {
  if (std::ssize(rows) <= most) {
    parts.push_back(rows);
    return;
  }
  const Matrix part = points(std::vector(rows.begin(), rows.end()), Eigen::indexing::all);
  const Eigen::ArrayXd spreads =
      (part.rowwise() - part.colwise().mean().eval()).colwise().squaredNorm();
  // Standardised inputs tie, and rounding must not decide between them.
  Index widest = 0;
  while (spreads(widest) < 0.999 * spreads.maxCoeff()) {
    ++widest;
  }
  std::stable_sort(rows.begin(), rows.end(),
                   [&](Index a, Index b) { return points(a, widest) < points(b, widest); });
  split_neighbors(points, rows.first(rows.size() / 2), most, parts);
  split_neighbors(points, rows.subspan(rows.size() / 2), most, parts);
}

/// The outputs that say something about the widths. Two classes say the same.
std::vector<Index> informative_outputs(const TrainingSet& set, const std::vector<Rows>& blocks) {
  std::vector<Index> outputs;
  const Index stride = 1 + (set.outputs() - 1) / kMostOutputs;
  for (Index k = set.labels().size() == 2 ? 1 : 0; k < set.outputs(); ++k) {
    const auto varies = [&](const Rows& rows) {
      return rows.y.col(k).minCoeff() < rows.y.col(k).maxCoeff();
    };
    if (set.output_variance()(k) > 0 && (outputs.empty() || k >= outputs.back() + stride) &&
        std::any_of(blocks.begin(), blocks.end(), varies)) {
      outputs.push_back(k);
    }
  }
  return outputs;
}

/// Blocks of rows that are neighbours under `map`. Unlike a random subset, they show the detail
/// that the whole data set can resolve. If they cannot cover it, one random block adds the outline.
LikelihoodData likelihood_data(const TrainingSet& set, const WidthSearch& search,
                               const InputMap& map, Index rows_drawn, Index block_rows) {
  const Rows rows = set.draw(rows_drawn, search.seed);
  std::vector<Index> order(rows.size());
  std::iota(order.begin(), order.end(), 0);
  std::vector<std::span<Index>> parts;
  split_neighbors(map.apply(rows.x), order, block_rows, parts);

  LikelihoodData data{
      .has_mean = search.has_mean,
      .interpolates =
          search.lambda && *search.lambda < kLeastLikelihoodLambda * set.distinct().typical_weight};
  const Index count = std::ssize(parts);
  const Index taken = count <= kFineBlocks ? count : kFineBlocks - 1;
  double share = 0;
  for (Index b = 0; b < taken; ++b) {
    data.blocks.push_back(rows.select(parts[(2 * b + 1) * count / (2 * taken)]));
    share += static_cast<double>(data.blocks.back().size()) /
             static_cast<double>(set.distinct().rows.size());
  }
  if (taken < count) {
    data.blocks.push_back(set.draw(block_rows, search.seed));
  }
  const std::vector<Index> outputs = informative_outputs(set, data.blocks);
  for (Rows& block : data.blocks) {
    block.y = block.y(Eigen::indexing::all, outputs).eval();
  }
  data.scatter = share * set.distinct().scatter(outputs);
  data.replicates = share * static_cast<double>(set.distinct().replicates);
  return data;
}

SearchState neutral_start(const TrainingSet& set, const WidthSearch& search) {
  SearchState state{.at = {search.kernels[0], search.map, 0}};
  std::vector<Index> varying;
  const Vector variances = set.feature_moments().variance();
  for (Index k = 0; k < set.features(); ++k) {
    if (variances(k) > 0) {
      varying.push_back(k);
    }
  }
  if (search.width_per_input && varying.size() <= kMostSeparateWidths) {
    for (const Index k : varying) {
      state.free.widths.push_back({k});
    }
  } else if (!varying.empty()) {
    state.free.widths.push_back(varying);
  }
  // Two typical rows are then at s = 1.
  const double total = (variances.array() / search.map.scale.array().square()).sum();
  state.neutral_width = total > 0 ? -0.5 * std::log(2 * total) : 0;
  state.at.map.epsilon.setZero();
  state.at.map.epsilon(varying).setConstant(std::exp(state.neutral_width));
  state.free.lambda = !search.lambda;
  state.unit_lambda = set.distinct().typical_weight;
  state.at.lambda = std::max(search.lambda.value_or(0.05 * state.unit_lambda),
                             kLeastLikelihoodLambda * state.unit_lambda);
  return state;
}

/// Gives a warp to each input with a long tail on one side and more than two values.
SearchState with_warps(SearchState state, const TrainingSet& set) {
  constexpr double kLeastSkewness = 0.75;
  const ColumnMoments& moments = set.feature_moments();
  InputMap& map = state.at.map;
  for (const auto& inputs : state.free.widths) {
    const Index k = inputs[0];
    const auto x = set.sample().x.col(k).array();
    const double skewness = ((x - map.origin(k)) / map.scale(k)).cube().mean();
    if (inputs.size() == 1 && std::abs(skewness) > kLeastSkewness &&
        (x > moments.least()(k) && x < moments.most()(k)).any()) {
      map.origin(k) = skewness > 0 ? moments.least()(k) : moments.most()(k);
      map.warp(k) = 1;
      map.epsilon(k) *= std::numbers::sqrt2;
      state.free.warps.push_back(k);
    }
  }
  return state;
}

bool by_score(const SearchState& a, const SearchState& b) { return a.score < b.score; }

/// Each kernel starts from the one before it.
std::vector<SearchState> search_each_kernel(const LikelihoodData& data, SearchState state,
                                            const WidthSearch& search, double tolerance) {
  constexpr int kSteps = 40;
  std::vector<SearchState> found;
  for (const Kernel kernel : search.kernels) {
    state.at.kernel = kernel;
    state = search_likelihood(data, std::move(state), kSteps, tolerance);
    found.push_back(state);
  }
  return found;
}

}  // namespace

ChosenWidths choose_widths(const TrainingSet& set, const WidthSearch& search) {
  const Index distinct = set.distinct().rows.size();
  const SearchState start = neutral_start(set, search);
  const LikelihoodData coarse =
      likelihood_data(set, search, start.at.map, kCoarseRows, kCoarseBlock);
  if (coarse.scatter.size() == 0 || start.free.widths.empty()) {
    return {start.at};
  }
  report("choosing the widths", 0);
  const bool final = distinct <= kCoarseBlock;
  const double tolerance = final ? 0.01 : 0.3;
  std::vector<SearchState> found = search_each_kernel(coarse, start, search, tolerance);
  SearchState best = *std::min_element(found.begin(), found.end(), by_score);

  if (SearchState warped = search.warps ? with_warps(best, set) : best;
      !warped.free.warps.empty()) {
    // A warp must earn its place clearly, since it makes the model harder to read.
    constexpr double kLeastGain = 5;
    std::vector<SearchState> warped_found = search_each_kernel(coarse, warped, search, tolerance);
    warped = *std::min_element(warped_found.begin(), warped_found.end(), by_score);
    if (warped.score < best.score - kLeastGain) {
      found = std::move(warped_found);
      best = std::move(warped);
    }
  }

  if (!final) {
    report("choosing the widths", 0.3);
    const LikelihoodData fine = likelihood_data(set, search, best.at.map, distinct,
                                                distinct <= kExactRows ? distinct : kFineBlock);
    for (SearchState& state : found) {
      state.score = Likelihood(fine, state.at).value() + state.complexity;
    }
    std::stable_sort(found.begin(), found.end(), by_score);
    const double first_score = found[0].score;
    best = search_likelihood(fine, found[0], 20, 0.5);
    // Another kernel can only win if refining is likely to close its gap.
    for (std::size_t i = 1; i < found.size(); ++i) {
      if (found[i].score - first_score < first_score - best.score) {
        best = std::min(best, search_likelihood(fine, found[i], 20, 0.5), by_score);
      }
    }
  }
  report("choosing the widths", 1);
  return {best.at, best.converged, !search.lambda};
}

ChosenWidths choose_class_widths(const TrainingSet& set, const WidthSearch& given) {
  WidthSearch search = given;
  constexpr double kLabelNoise = 0.3;
  const bool may_separate = search.width_per_input && set.features() > 1;
  search.width_per_input = search.warps = false;
  ChosenWidths shared = choose_widths(set, search);
  if (!may_separate) {
    return shared;
  }
  const Rows rows = set.draw(kCoarseRows, search.seed);
  const auto loss = [&](const Hyperparameters& at) {
    const Recipe recipe{{{at.kernel, at.map}}, {search.has_mean ? 0 : -1}};
    try {
      return calibrated_loss(class_sample(
          rows, set.offset(),
          make_solver(recipe, rows)->solve(at.lambda, {true, true, rows.size()}).left_out));
    } catch (const NumericalError&) {
      return std::numeric_limits<double>::infinity();
    }
  };
  const double to_beat = loss(shared.best) - static_cast<double>(set.features());
  if (!(to_beat > 0)) {
    return shared;
  }
  search.width_per_input = true;
  search.kernels.resize(1);
  search.lambda = search.lambda.value_or(kLabelNoise * set.distinct().typical_weight);
  ChosenWidths separate = choose_widths(set, search);
  return loss(separate.best) < to_beat ? separate : shared;
}

}  // namespace rbfn::internal
