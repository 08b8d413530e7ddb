#include "rbfn/selection/center_choice.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <map>

#include "rbfn/centers/forward_selection.hpp"
#include "rbfn/centers/kmeans.hpp"
#include "rbfn/core/memory.hpp"
#include "rbfn/core/progress.hpp"
#include "rbfn/kernels/kernel_matrix.hpp"
#include "rbfn/selection/likelihood_data.hpp"
#include "rbfn/selection/solver_choice.hpp"
#include "rbfn/selection/term_learning.hpp"
#include "rbfn/selection/thresholds.hpp"

namespace rbfn::internal {
namespace {

Matrix place_by_kmeans(const Rows& rows, const InputMap& map, KMeansOptions settings,
                       std::uint32_t seed, Status& status) {
  RandomStream random(seed);
  settings.weights = rows.weights;
  const Clustering clustering = kmeans(map.apply(rows.x), settings, random);
  status = std::max(status, clustering.converged ? Status::converged : Status::iteration_limit);
  Matrix centers = Matrix::Zero(settings.clusters, rows.x.cols());
  map.invert(clustering.centers, centers);
  return centers;
}

Matrix place_at_random(const TrainingSet& set, Index count, std::uint32_t seed) {
  return set.draw(count, derive_seed(seed, {1})).x;
}

Matrix place_given_count(Plan& plan, const Request& request) {
  const Rows& all = plan.set->distinct().rows;
  const InputMap& map = plan.recipe.main().map;
  KMeansOptions settings{.clusters = request.center_count.value(), .restarts = request.restarts};
  const Index enough = std::max(kLeastRowsPerCenter * settings.clusters, kLeastKMeansRows);
  if (all.size() <= enough) {
    return place_by_kmeans(all, map, settings, request.seed, plan.status);
  }
  settings.candidates = 1;
  return place_by_kmeans(plan.set->draw(enough, request.seed), map, settings, request.seed,
                         plan.status);
}

/// The effect of a category has a centre for each of its commonest levels.
void place_on_levels(const TrainingSet& set, Term& effect) {
  const Index feature = effect.map.features.front();
  std::map<double, Index> counts;
  for (const double level : set.distinct().rows.x.col(feature)) {
    ++counts[level];
  }
  std::vector<std::pair<double, Index>> levels(counts.begin(), counts.end());
  std::ranges::stable_sort(levels, std::greater(), &std::pair<double, Index>::second);
  effect.centers.setZero(std::min(std::ssize(levels), kMostEffectCenters), set.features());
  for (Index k = 0; k < effect.centers.rows(); ++k) {
    effect.centers(k, feature) = levels[k].first;
  }
}

void select_forward(Plan& plan, const Request& request) {
  const TrainingSet& set = *plan.set;
  Term& term = plan.recipe.main();
  const Index most = request.center_count.value_or(kForwardCandidates);
  const Rows rows = set.draw(std::max(kForwardRows, 2 * most), request.seed);
  // A goal may need every row as a centre, if that is affordable.
  const Matrix candidates = place_at_random(
      set, std::max(most, request.error_goal ? kFewRows : kForwardCandidates), request.seed);
  require_memory(rows.size(), candidates.rows(), 1, "use fewer centres");
  Matrix design = kernel_matrix(term.kernel, term.map.apply(rows.x), term.map.apply(candidates));
  const Vector roots = rows.each_weight().cwiseSqrt();
  design.array().colwise() *= roots.array();

  ForwardOptions settings{request.center_count.value_or(candidates.rows())};
  if (request.error_goal) {
    const double floor = set.hidden_scatter().sum() / set.feature_moments().total_weight();
    settings.squared_error_goal =
        (*request.error_goal * static_cast<double>(set.outputs()) - floor) * roots.squaredNorm();
  }
  const ForwardSelection selection =
      forward_selection(std::move(design), roots.asDiagonal() * plan.recipe.tail.evaluate(rows.x),
                        roots.asDiagonal() * rows.y, settings);
  term.centers = candidates(selection.columns, Eigen::indexing::all);
  plan.status = selection.reached_goal ? plan.status : Status::goal_not_reached;
}

void take_cells(Plan& plan, std::uint32_t seed) {
  const MergedRows& distinct = plan.set->distinct();
  Recipe& recipe = plan.recipe;
  if (const double least = kLeastNoisyLambda * distinct.typical_weight; recipe.lambda < least) {
    // Cells need some smoothing, and a block of neighbours shows how much.
    recipe.solver = SolverKind::dense;
    const auto blocks =
        neighbor_blocks(*plan.set, recipe.main().map, distinct.rows.size(), kJudgedRows, seed);
    recipe.lambda = std::max(
        least,
        try_recipe(recipe, distinct.rows.select(blocks[blocks.size() / 2]), std::nullopt).lambda);
  }
  recipe.solver = SolverKind::cells;
  recipe.main().centers = place_at_random(*plan.set, kSharedCenters, seed);
  recipe.partition = principal_partition(
      recipe.main().map.apply(distinct.rows.x(distinct.sorted, Eigen::indexing::all)),
      std::clamp(kCellWork / distinct.rows.size(), kLeastCellRows, kMostCellRows));
  plan.decide(fmt::format("every row as a centre, in {} cells that share {} centres",
                          recipe.partition.cells(), kSharedCenters),
              "there are many rows, and a few centres would miss their detail");
}

bool leaves_all_open(const Request& request) {
  return request.is_automatic() && request.centers == Request::Centers::automatic &&
         request.penalty == Penalty::kernel;
}

/// Whether the likelihood has found noise in the targets.
bool is_noisy(const Plan& plan) {
  return plan.has_lambda &&
         plan.recipe.lambda > kLeastNoisyLambda * plan.set->distinct().typical_weight;
}

/// The exponential kernel can take noise for roughness.
bool may_take_cells(const Plan& plan, const Request& request) {
  const TrainingSet& set = *plan.set;
  return leaves_all_open(request) &&
         (is_noisy(plan) || plan.recipe.main().kernel == Kernel::exponential) &&
         !plan.crosses_gaps() && set.complete() && set.features() > kMostCoordinates &&
         !leans_on_many_levels(set, plan.recipe);
}

/// Doubles the centres on a sample while the leave-one-out error falls by enough. The last
/// doublings would cost as much as the fit, so they are judged by the one before.
void search_center_count(Plan& plan, const Request& request) {
  const TrainingSet& set = *plan.set;
  Recipe& recipe = plan.recipe;
  const Rows rows = set.draw(kTrialRows, request.seed);
  const bool is_open = request.centers == Request::Centers::automatic;
  if (is_open && !set.complete() && rows.size() <= kMostTrialCenters) {
    recipe.main().centers = rows.x;
    plan.decide("a centre on each distinct input", "the rows repeat only a few");
    return;
  }
  const auto place = [&](Index count) {
    if (request.center_method == CenterMethod::random) {
      return place_at_random(set, count, request.seed);
    }
    Status ignored{};
    return place_by_kmeans(set.draw(kLeastRowsPerCenter * count, request.seed), recipe.main().map,
                           {.clusters = count,
                            .restarts = request.restarts,
                            .candidates = 1,
                            .max_iterations = kTrialKMeansSteps},
                           request.seed, ignored);
  };
  const bool may_take_all = is_open && request.penalty == Penalty::kernel && set.complete() &&
                            set.solver_rows() <= kMostDenseRows;
  const double total = set.output_variance().sum() * rows.each_weight().sum();

  Recipe tried = recipe;
  LooTrial best{std::numeric_limits<double>::infinity(), 0};
  double gain = 0;
  for (Index count = std::clamp<Index>(rows.size() / kLeastRowsPerCenter, 1, kFirstTrialCenters);;
       count *= 2) {
    report("choosing the centres", static_cast<double>(count) / (4 * kMostTrialCenters + 1));
    if (count > kCentersAsDearAsCells && may_take_cells(plan, request)) {
      take_cells(plan, request.seed);
      return;
    }
    if (may_take_all &&
        static_cast<double>(count) > kShareWorthAllRows * static_cast<double>(rows.size())) {
      recipe.solver = SolverKind::dense;
      plan.decide("every row as a centre",
                  "the leave-one-out error kept falling with more centres");
      return;
    }
    if (count > kMostTrialCenters) {
      // These have too many centres for a path, and keep the last trial's lambda.
      if (recipe.penalty == Penalty::kernel && request.lambda_grid.size() == 0) {
        const bool twice =
            gain > kWorthSecondDoubling * total && 4 * count <= set.distinct().rows.size();
        recipe.main().centers = place(twice ? 2 * count : count);
        recipe.lambda = best.lambda;
        plan.has_lambda = true;
      }
      plan.decide(fmt::format("{} centres", recipe.main().centers.rows()),
                  "more would take too long");
      return;
    }
    tried.main().centers = place(count);
    const LooTrial trial =
        try_recipe(tried, rows, plan.has_lambda ? recipe.lambda : request.lambda);
    gain = best.error - trial.error;
    if (recipe.main().centers.size() == 0 || gain > 0) {
      recipe.main().centers = tried.main().centers;
      best = trial;
    }
    if (!(gain > kWorthDoubling * best.error) || best.error < kNegligibleError * total ||
        2 * count > rows.size() / 2) {
      plan.decide(fmt::format("{} centres", recipe.main().centers.rows()),
                  "more did not lower the leave-one-out error");
      return;
    }
  }
}

}  // namespace

bool takes_all_rows(const TrainingSet& set, const Request& request) {
  const Index few = request.lambda ? kFewRowsGivenLambda : kFewRows;
  return request.penalty == Penalty::kernel &&
         (request.centers == Request::Centers::all_rows ||
          (request.centers == Request::Centers::automatic && set.solver_rows() <= few));
}

void choose_centers(Plan& plan, const Request& request) {
  const TrainingSet& set = *plan.set;
  Recipe& recipe = plan.recipe;
  if (takes_all_rows(set, request)) {
    return;
  }
  if (plan.has_learned_terms() ||
      (may_take_cells(plan, request) && !needs_few_centers(set, recipe))) {
    take_cells(plan, request.seed);
    return;
  }
  recipe.solver = SolverKind::reduced;
  recipe.penalty = is_positive_definite(recipe.main().kernel) ? request.penalty : Penalty::weights;
  // The likeliest lambda is that of all rows as centres, and serves fewer only where the targets
  // are noisy. And a path's leave-one-out error cannot improve on one that was chosen across gaps.
  const bool had_lambda = plan.has_lambda;
  plan.has_lambda = (leaves_all_open(request) && is_noisy(plan)) ||
                    (had_lambda && plan.crosses_gaps() && recipe.penalty == Penalty::kernel);
  for (Term& effect : std::span(recipe.terms).subspan(1)) {
    place_on_levels(set, effect);
  }
  Matrix& centers = recipe.main().centers;
  if (request.centers == Request::Centers::given || request.centers == Request::Centers::all_rows) {
    centers = request.centers == Request::Centers::given
                  ? set.preparation().encoding.apply(request.center_points)
                  : set.sample().x;
    return;
  }
  if (request.center_method == CenterMethod::forward) {
    select_forward(plan, request);
  } else if (!request.center_count) {
    search_center_count(plan, request);
    report("choosing the centres", 1);
  } else if (request.center_method == CenterMethod::random) {
    centers = place_at_random(set, *request.center_count, request.seed);
  } else {
    centers = place_given_count(plan, request);
  }
  if (recipe.solver != SolverKind::reduced) {
    recipe.penalty = Penalty::kernel;
    plan.has_lambda = had_lambda;
  } else {
    plan.center_method = request.center_method;
  }
}

}  // namespace rbfn::internal
