#include "rbfn/selection/feasibility.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "rbfn/centers/kmeans_starts.hpp"
#include "rbfn/core/checks.hpp"
#include "rbfn/core/error.hpp"
#include "rbfn/core/memory.hpp"
#include "rbfn/linalg/qr.hpp"
#include "rbfn/linalg/svd.hpp"
#include "rbfn/selection/center_choice.hpp"
#include "rbfn/selection/solver_choice.hpp"
#include "rbfn/selection/thresholds.hpp"
#include "rbfn/solvers/iterative_solver.hpp"
#include "rbfn/spatial/box_tree.hpp"

namespace rbfn::internal {
namespace {

void require_room_for_centers(const TrainingSet& set, const Request& request, Index tail_terms) {
  // The reduced solver holds a few sums, a factor and a decomposition.
  constexpr double kReducedMatrices = 6;
  const auto require_room = [&](Index count, double matrices) {
    require_memory(count + tail_terms, count + tail_terms, matrices,
                   "use fewer centres, such as centers = 2000");
  };
  const Matrix& points = request.center_points;
  const bool must_iterate = request.solver == SolverChoice::iterative;
  if (must_iterate && set.features() > kSpaceDimensions) {
    throw DataError(OptionName{"solver"},
                    fmt::format(" = iterative serves up to {} coordinates, and the inputs make {}",
                                kSpaceDimensions, set.features()));
  }
  if (must_iterate || (is_large_and_spatial(set, request) && takes_all_rows(set, request))) {
    require_memory_for_iteration(set.solver_rows(), set.features(), set.outputs());
  } else if (takes_all_rows(set, request)) {
    require_room(set.solver_rows(), 1);
  } else if (request.centers == Request::Centers::given) {
    if (const Index inputs = set.preparation().encoding.inputs;
        points.rows() == 0 || points.cols() != inputs) {
      throw DataError(fmt::format("centers is {} x {}; give a row for each centre, with {} inputs",
                                  points.rows(), points.cols(), inputs));
    }
    require_finite("centers", points);
    require_room(points.rows(), kReducedMatrices);
  } else if (request.centers == Request::Centers::all_rows) {
    require_room(set.rows(), kReducedMatrices);
  } else if (request.center_count && request.center_method != CenterMethod::forward) {
    require_distinct_points(*request.center_count, set.distinct().rows.size());
    require_room(*request.center_count, kReducedMatrices);
  }
  if (request.centers == Request::Centers::all_rows && !set.complete()) {
    throw DataError(
        fmt::format("{} rows are too many to be centres; use fewer centres", set.rows()));
  }
}

}  // namespace

bool is_determined(const PolynomialTail& tail, const Matrix& points) {
  if (tail.degree < 1 || points.rows() < tail.terms()) {
    return tail.degree < 1;
  }
  require_memory(points.rows(), tail.terms(), 3, "use a lower degree");
  const Matrix r = ThinQr(tail.evaluate(points)).r;
  const Vector sizes = projected_svd(r, Matrix(r.rows(), 0)).singular_values;
  // Far from the origin, the inputs' own rounding lifts flat points out of their plane.
  const double offset = tail.origin.cwiseQuotient(tail.scale).lpNorm<Eigen::Infinity>();
  return sizes.minCoeff() >
         sizes(0) *
             std::max(1 / kMostTailCondition, 16 * std::numeric_limits<double>::epsilon() * offset);
}

void require_single_targets(const TrainingSet& set) {
  if (const auto& conflict = set.distinct().conflict) {
    throw DataError(RowList{{set.source_row(conflict->first), set.source_row(conflict->second)}},
                    " have the same inputs and different targets, so exact interpolation is "
                    "impossible; use a lambda above 0, or set penalty to weights");
  }
}

void require_feasible(const TrainingSet& set, const Request& request, const Recipe& start) {
  const PolynomialTail& tail = start.tail;
  require_room_for_centers(set, request, tail.terms());
  if (const KernelTraits& traits = traits_of(start.main().kernel);
      start.main().map.size() > traits.most_dimensions) {
    throw DataError(
        fmt::format("the {} kernel is positive definite for at most {} inputs, and there are {}; "
                    "use another kernel",
                    traits.name, traits.most_dimensions, start.main().map.size()));
  }
  if (const Matrix& points = set.distinct().rows.x; !is_determined(tail, points)) {
    throw DataError(fmt::format(
        "the {} distinct points do not determine the {} terms of a polynomial tail of degree = {}: "
        "they are too few, collinear or coplanar{}; use a lower degree, with a kernel that allows "
        "it, or leave out an input that is constant or follows from the others",
        points.rows(), tail.terms(), tail.degree, tail.degree > 1 ? ", or on one quadric" : ""));
  }
  if (request.lambda == 0.0 && takes_all_rows(set, request)) {
    require_single_targets(set);
  }
}

}  // namespace rbfn::internal
