#include "rbfn/models/center_choice.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "rbfn/centers/forward_selection.hpp"
#include "rbfn/centers/kmeans.hpp"
#include "rbfn/centers/kmeans_starts.hpp"
#include "rbfn/core/checks.hpp"
#include "rbfn/core/error.hpp"
#include "rbfn/core/memory.hpp"
#include "rbfn/kernels/kernel_matrix.hpp"

namespace rbfn {
namespace {

/// All rows are centres without further thought up to the first, and never by choice beyond the
/// second, where their matrix takes 0.8 GB.
constexpr Index kFewRows = 4000;
constexpr Index kMostExactRows = 10'000;
/// The most centres on which a lambda path is run unasked.
constexpr Index kMostPathCenters = 2048;

Matrix place_by_kmeans(const MatrixView& x, const InputMap& map, const KMeansOptions& settings,
                       std::uint32_t seed, Status& status) {
  RandomStream random(seed);
  const Clustering clustering = kmeans(map.apply(x), settings, random);
  status = clustering.converged ? Status::converged : Status::iteration_limit;
  return map.invert(clustering.centers);
}

Matrix place_at_random(const TrainingSet& set, Index count, std::uint32_t seed) {
  return set.draw(count, derive_seed(seed, {1})).x;
}

CenterChoice select_forward(const TrainingSet& set, const FitOptions& options,
                            const Layout& layout) {
  constexpr Index kMostRows = 8192;
  constexpr Index kMostCandidates = 2048;
  const Index most = options.centers.count.value_or(kMostCandidates);
  const Rows rows = set.draw(std::max(kMostRows, 2 * most), options.seed);
  // A goal may need every row as a centre, if that is affordable.
  const Matrix candidates = place_at_random(
      set, std::max(most, options.error_goal ? kFewRows : kMostCandidates), options.seed);
  require_memory(rows.size(), candidates.rows(), 1, "use fewer centres");
  Matrix design =
      kernel_matrix(layout.kernel, layout.map.apply(rows.x), layout.map.apply(candidates));
  const Vector roots = rows.each_weight().cwiseSqrt();
  design.array().colwise() *= roots.array();
  ForwardOptions settings{options.centers.count.value_or(candidates.rows())};
  if (options.error_goal) {
    const double floor = set.hidden_scatter().sum() / set.input_moments().total_weight();
    settings.squared_error_goal =
        (*options.error_goal * static_cast<double>(set.outputs()) - floor) * roots.squaredNorm();
  }
  const ForwardSelection selection =
      forward_selection(std::move(design), roots.asDiagonal() * layout.tail.evaluate(rows.x),
                        roots.asDiagonal() * rows.y, settings);
  return {.centers = candidates(selection.columns, Eigen::indexing::all),
          .status = selection.reached_goal ? Status::converged : Status::goal_not_reached};
}

/// Doubles the centres on a sample while the leave-one-out error falls by enough. The last
/// doublings would cost as much as the fit, so they are judged by the one before.
CenterChoice search_center_count(const TrainingSet& set, const FitOptions& options, Layout layout) {
  constexpr Index kTrialRows = 16'384;
  constexpr double kWorthDoubling = 0.02;
  const Rows rows = set.draw(kTrialRows, options.seed);
  // Many rows at few places.
  if (!set.complete() && !options.center_method && rows.size() <= kMostPathCenters) {
    return {.centers = rows.x};
  }
  const auto place = [&](Index count) {
    if (options.center_method == CenterMethod::random) {
      return place_at_random(set, count, options.seed);
    }
    Status ignored{};
    return place_by_kmeans(set.draw(16 * count, options.seed).x, layout.map,
                           {.clusters = count, .candidates = 1, .max_iterations = 10}, options.seed,
                           ignored);
  };
  const bool exact_allowed = !options.center_method && layout.penalty == Penalty::kernel &&
                             set.complete() && set.solver_rows() <= kMostExactRows;
  const double total = set.target_variance().sum() * rows.each_weight().sum();

  CenterChoice choice;
  LooTrial best{std::numeric_limits<double>::infinity(), 0};
  double gain = 0;
  Index count = std::clamp<Index>(rows.size() / 16, 1, 256);
  for (; count <= kMostPathCenters; count *= 2) {
    report(options.progress, "choosing the centres",
           static_cast<double>(count) / (2 * kMostPathCenters));
    if (exact_allowed && count > rows.size() / 5) {
      return {};
    }
    layout.centers = place(count);
    const LooTrial trial = try_layout(layout, rows, options.lambda);
    gain = best.error - trial.error;
    if (!choice.centers || gain > 0) {
      choice.centers = layout.centers;
      best = trial;
    }
    if (!(gain > kWorthDoubling * best.error) || best.error < 1e-10 * total ||
        2 * count > rows.size() / 2) {
      return choice;
    }
  }
  if (layout.penalty == Penalty::weights || !options.lambda_grid.empty()) {
    return choice;
  }
  // A second doubling takes four times as long again, so it must explain 1% more of the targets.
  if (gain > 0.01 * total && 2 * count <= set.distinct().rows.size() / 2) {
    count *= 2;
  }
  return {.centers = place(count), .lambda = best.lambda};
}

}  // namespace

bool asks_for_all_rows(const TrainingSet& set, const FitOptions& options) {
  const Centers& centers = options.centers;
  if (options.penalty == Penalty::weights || centers.count || centers.points ||
      options.center_method) {
    return false;
  }
  return centers.all_rows || options.lambda == 0.0 ||
         set.solver_rows() <= (options.lambda ? kMostExactRows : kFewRows);
}

void check_center_request(const TrainingSet& set, const FitOptions& options, Index tail_terms) {
  const Centers& centers = options.centers;
  const auto require_room = [&](Index count, double matrices) {
    require_memory(count + tail_terms, count + tail_terms, matrices,
                   "use fewer centres, such as centers = 2000");
  };
  if (asks_for_all_rows(set, options)) {
    require_room(set.solver_rows(), 1);
  } else if (centers.points) {
    if (centers.points->rows() == 0 || centers.points->cols() != set.inputs()) {
      throw DataError(fmt::format("centers is {} x {}; give a row for each centre, with {} inputs",
                                  centers.points->rows(), centers.points->cols(), set.inputs()));
    }
    require_finite("centers", *centers.points);
    require_room(centers.points->rows(), 6);
  } else if (centers.all_rows) {
    require_room(set.rows(), 6);
  } else if (centers.count && options.center_method != CenterMethod::forward) {
    require_distinct_points(*centers.count, set.distinct().rows.size());
    require_room(*centers.count, 6);
  }
  if ((centers.all_rows || asks_for_all_rows(set, options)) && !set.complete()) {
    throw DataError(
        fmt::format("{} rows are too many to be centres; use fewer centres", set.rows()));
  }
}

CenterChoice choose_centers(const TrainingSet& set, const FitOptions& options, Layout layout) {
  const Centers& centers = options.centers;
  if (asks_for_all_rows(set, options)) {
    return {};
  }
  const bool named = centers.count || centers.points || options.center_method;
  layout.penalty = options.penalty.value_or(Penalty::kernel);
  if ((named && !options.penalty) || !is_positive_definite(layout.kernel)) {
    layout.penalty = Penalty::weights;
  }
  std::optional method = options.center_method.value_or(CenterMethod::kmeans);
  CenterChoice choice;
  if (centers.points || centers.all_rows) {
    choice.centers = centers.points ? *centers.points : set.sample().x;
    method.reset();
  } else if (method == CenterMethod::forward) {
    choice = select_forward(set, options, layout);
  } else if (!centers.count) {
    choice = search_center_count(set, options, layout);
    report(options.progress, "choosing the centres", 1);
  } else if (method == CenterMethod::random) {
    choice.centers = place_at_random(set, *centers.count, options.seed);
  } else {
    choice.centers = place_by_kmeans(set.sample().x, layout.map,
                                     {.clusters = *centers.count, .restarts = options.restarts},
                                     options.seed, choice.status);
  }
  if (choice.centers) {
    choice.penalty = layout.penalty;
    choice.method = method;
  }
  return choice;
}

}  // namespace rbfn
