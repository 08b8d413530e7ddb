#include "rbfn/selection/gap_trial.hpp"

#include <algorithm>

#include "rbfn/core/error.hpp"
#include "rbfn/core/parallel.hpp"
#include "rbfn/core/random.hpp"
#include "rbfn/linalg/blas_scope.hpp"
#include "rbfn/linalg/cholesky.hpp"
#include "rbfn/linalg/products.hpp"
#include "rbfn/selection/neighborhoods.hpp"
#include "rbfn/selection/thresholds.hpp"
#include "rbfn/solvers/local_kriging.hpp"
#include "rbfn/spatial/box_tree.hpp"
#include "rbfn/spatial/point_hierarchy.hpp"

namespace rbfn::internal {
namespace {

/// The distance from a new point to the rows if it lies in a gap, and else 0.
double depth_in_gap(const PointHierarchy& hierarchy, const SpacePoint& point) {
  constexpr Index kItselfAndThree = 4;
  std::vector<Index> nearest;
  hierarchy.add_nearest(point, hierarchy.levels() - 1, 1, {}, nearest);
  const SpacePoint row = hierarchy.point(nearest.front());
  const double distance = (row - point).norm();
  return distance > kGapRatio * hierarchy.distance(row, kItselfAndThree) ? distance : 0;
}

/// Points spread evenly over the rows' convex hull, or as many as a fair number of tries finds. The
/// hull is taken as the space between its tangents in some directions.
Matrix spread_over_hull(const PointHierarchy& hierarchy, Index dimensions) {
  constexpr Index kDirections = 64;
  constexpr Index kTries = 20 * kGapProbes;
  RandomStream random(1);
  Matrix directions = Matrix::Identity(2 * kDirections, kSpaceDimensions);
  for (double& value :
       directions.block(dimensions, 0, kDirections - dimensions, dimensions).reshaped()) {
    value = random.normal();
  }
  directions.bottomRows(kDirections) = -directions.topRows(kDirections);
  // The coarse points include the outermost.
  Vector reach = Vector::Constant(directions.rows(), -HUGE_VAL);
  for (Index place = 0; place < std::min<Index>(kFewRows, std::ssize(hierarchy.rows())); ++place) {
    reach = reach.cwiseMax(directions.lazyProduct(hierarchy.point(place)));
  }
  Matrix points(kGapProbes, dimensions);
  Index found = 0;
  for (Index tries = 0; tries < kTries && found < kGapProbes; ++tries) {
    for (Index axis = 0; axis < dimensions; ++axis) {
      points(found, axis) = std::lerp(-reach(kDirections + axis), reach(axis), random.uniform());
    }
    found +=
        (directions.lazyProduct(space_point(points, found)).array() <= reach.array()).all() ? 1 : 0;
  }
  return points.topRows(found);
}

/// The coefficients of the tail by least squares, on a sample. Far from the data a fit with a
/// positive definite kernel returns to about that.
Matrix rough_trend(const TrainingSet& set, const PolynomialTail& tail) {
  const Rows rows = set.draw(kNoiseRows, 1);
  const Matrix design = tail.evaluate(rows.x);
  Matrix gram = product(transposed(design), design);
  Matrix coefficients = product(transposed(design), rows.y);
  cholesky(gram) ? cholesky_solve(gram, coefficients) : static_cast<void>(coefficients.setZero());
  return coefficients;
}

}  // namespace

std::shared_ptr<const GapTrial> GapTrial::find(const TrainingSet& set,
                                               std::span<const InputColumn> inputs) {
  const Matrix& u = set.distinct().rows.x;
  NewPoints space(u, inputs, kGapProbes);
  const bool is_region = inputs.size() == 1 && inputs.front().is_regional;
  const bool is_map = is_region || (space.dimensions == u.cols() &&
                                    could_share_unit(set.feature_moments().variance().cwiseSqrt()));
  if (is_region) {
    space.rows.conservativeResize(Eigen::NoChange, 2);
    space.probes.conservativeResize(Eigen::NoChange, 2);
  }
  const PointHierarchy hierarchy(space.rows);
  // A map is asked for everywhere, and a table only between its rows.
  if (Matrix everywhere = is_map ? spread_over_hull(hierarchy, space.rows.cols()) : Matrix();
      everywhere.rows() == kGapProbes) {
    space.probes = std::move(everywhere);
  }
  const Vector depths = Vector::NullaryExpr(kGapProbes, [&](Index probe) {
    return depth_in_gap(hierarchy, space_point(space.probes, probe));
  });
  if (static_cast<double>((depths.array() > 0).count()) <
      (is_map ? kLeastMapGapShare : kLeastGapShare) * kGapProbes) {
    return nullptr;
  }
  RandomStream random(1);
  const std::vector<Index> tested = set.draw_indices(kGapProbes, 1);
  const Matrix directions =
      Matrix::NullaryExpr(kGapProbes, space.rows.cols(), [&] { return random.normal(); });
  std::vector<std::vector<Index>> stencils(tested.size());
  parallel_for(std::ssize(tested), [&](Index k) {
    // A new point is seldom in the very middle of its gap.
    const SpacePoint point = space_point(space.rows, tested[k]);
    const double radius = depths(k) / kDepthInHole;
    const SpacePoint center =
        point + (radius - depths(k)) * space_point(directions, k).normalized();
    for (const Index place : hierarchy.surroundings(point, {.center = center, .radius = radius})) {
      if (hierarchy.rows()[place] != tested[k]) {
        stencils[k].push_back(hierarchy.rows()[place]);
      }
    }
    stencils[k].push_back(tested[k]);
  });
  // A hole may have swallowed nearly all.
  std::erase_if(stencils, [](const std::vector<Index>& rows) {
    return std::ssize(rows) < kLeastNeighborhoods;
  });
  return stencils.empty() ? nullptr : std::make_shared<GapTrial>(set, std::move(stencils));
}

std::vector<Index> GapTrial::tested() const {
  std::vector<Index> rows;
  std::ranges::transform(stencils_, std::back_inserter(rows),
                         [](const auto& stencil) { return stencil.back(); });
  return rows;
}

LeftOut GapTrial::left_out(const Recipe& recipe) const {
  const Term& term = recipe.main();
  const Matrix coefficients = -rough_trend(set_, recipe.tail);
  LeftOut result{Matrix::Constant(std::ssize(stencils_), set_.outputs(), HUGE_VAL),
                 Vector::Ones(std::ssize(stencils_))};
  parallel_blocks(std::ssize(stencils_), 32, [&](Index first, Index count) {
    const BlasScope scope;
    for (Index k = first; k < first + count; ++k) {
      Rows rows = set_.distinct().rows.select(stencils_[k]);
      recipe.tail.add_to(rows.x, coefficients, rows.y);
      const PointCovariance covariance{
          term.kernel, term.map.apply(rows.x), recipe.lambda * rows.each_weight().cwiseInverse(),
          least_degree(term.kernel) > 0 ? Matrix(rows.x(Eigen::indexing::all, recipe.tail.features))
                                        : Matrix()};
      try {
        const Vector innovation = covariance.innovations(1);
        const double deviation = 1 / innovation(rows.size() - 1);
        result.residuals.row(k) = deviation * innovation.transpose().lazyProduct(rows.y);
        result.spreads(k) = deviation * deviation;
      } catch (const NumericalError&) {
        return;
      }
    }
  });
  return result;
}

}  // namespace rbfn::internal
