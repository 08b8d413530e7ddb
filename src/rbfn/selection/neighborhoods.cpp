#include "rbfn/selection/neighborhoods.hpp"

#include <algorithm>
#include <numbers>
#include <set>

#include "rbfn/core/random.hpp"
#include "rbfn/data/quantile.hpp"
#include "rbfn/selection/thresholds.hpp"
#include "rbfn/spatial/neighbors.hpp"

namespace rbfn::internal {
namespace {

/// An input that has no values between its own.
bool is_discrete(const InputColumn& input, const Matrix& u) {
  std::set<double> values;
  for (Index row = 0; row < u.rows() && values.size() <= kMostDiscreteValues; ++row) {
    values.insert(u(row, input.features.front()));
  }
  return input.kind == ColumnEncoding::Kind::category || values.size() <= kMostDiscreteValues;
}

/// New points as a user might ask for them: each between two rows, with the first one's discrete
/// inputs, and on the circle or the sphere where an input is.
Matrix new_points(const Matrix& u, std::span<const InputColumn> continuous, Index count) {
  RandomStream random(1);
  Matrix points(count, u.cols());
  for (auto point : points.rowwise()) {
    point = u.row(random.below(u.rows()));
    const auto other = u.row(random.below(u.rows()));
    const double share = 0.25 + 0.5 * random.uniform();
    for (const InputColumn& input : continuous) {
      double before = 0;
      double after = 0;
      for (const Index k : input.features) {
        before += point(k) * point(k);
        point(k) += share * (other(k) - point(k));
        after += point(k) * point(k);
      }
      if (input.kind != ColumnEncoding::Kind::number && after > 0) {
        point(input.features) *= std::sqrt(before / after);
      }
    }
  }
  return points;
}

/// A factor for each feature that gives every input the same spread, or coordinates one unit.
Vector distance_scales(const Matrix& u, std::span<const InputColumn> inputs,
                       bool may_be_coordinates) {
  ColumnMoments moments;
  moments.add(u, Vector());
  Eigen::ArrayXd spreads = input_spreads(inputs, moments.variance());
  if (may_be_coordinates && could_share_unit(spreads)) {
    spreads.setConstant(spreads.maxCoeff());
  }
  Vector scales = Vector::Zero(u.cols());
  for (Index k = 0; k < spreads.size(); ++k) {
    scales(inputs[k].features).setConstant(spreads(k) > 0 ? 1 / spreads(k) : 0);
  }
  return scales;
}

}  // namespace

bool could_share_unit(const Eigen::ArrayXd& spreads) {
  return !(spreads > 0 && spreads * kMostSpreadRatio < spreads.maxCoeff()).any();
}

NewPoints::NewPoints(Matrix u, std::span<const InputColumn> inputs, Index count) {
  std::vector<InputColumn> continuous;
  for (const InputColumn& input : inputs) {
    if (!is_discrete(input, u)) {
      dimensions += continuous.emplace_back(input).dimensions();
      // New values of a sweep over decades lie among the old ones, not evenly between its ends.
      if (auto values = u.col(input.features.front());
          input.kind == ColumnEncoding::Kind::number && spans_decades(values)) {
        values = soft_logarithms(values);
      }
    }
  }
  const Vector scales = distance_scales(
      u, inputs, dimensions <= kMostCoordinates && continuous.size() == inputs.size());
  rows = u * scales.asDiagonal();
  probes = new_points(u, continuous, count) * scales.asDiagonal();
}

std::vector<Index> find_neighborhoods(const Matrix& u, std::span<const InputColumn> inputs) {
  if (u.rows() < 2 * kLeastNeighborhoods) {
    return {};
  }
  const NewPoints space(u, inputs, kProbes);
  const Matrix& points = space.rows;
  const double spacing = typical_spacing(points);
  const double gap =
      quantile(nearest_distances(space.probes, points, [](Index, Index) { return true; }), 0.5);
  if (!(gap >
        spacing * (space.dimensions <= kMostCoordinates ? kLeastGapRatio : kLeastClumpRatio))) {
    return {};
  }

  const auto blocks = split_into_blocks(points, kNeighborhoodBlock);
  const std::vector<Index> tested = RandomStream(1).sample(u.rows(), std::min(u.rows(), kProbes));
  std::vector<Index> wide_enough;
  for (double radius = gap / 4; radius < kMostRadius * gap; radius *= std::numbers::sqrt2) {
    std::vector<Index> groups = leader_clusters(points, blocks, radius);
    // Among a few far clusters, or on one curve, new rows will hardly lie in the gaps.
    if (std::ssize(std::set(groups.begin(), groups.end())) < kLeastNeighborhoods) {
      break;
    }
    const double distance = quantile(
        nearest_distances(
            points(tested, Eigen::indexing::all), points,
            [&](Index query, Index point) { return groups[tested[query]] != groups[point]; }),
        0.5);
    if (distance >= kClumpGapShare * gap) {
      wide_enough = std::move(groups);
      const bool are_clumps = distance > 2 * radius;
      if (are_clumps || distance >= kLineGapShare * gap) {
        break;
      }
    }
  }
  return wide_enough;
}

}  // namespace rbfn::internal
