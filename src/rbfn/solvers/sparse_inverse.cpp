#include "rbfn/solvers/sparse_inverse.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>

#include "rbfn/core/large_matrix.hpp"
#include "rbfn/core/parallel.hpp"
#include "rbfn/core/progress.hpp"
#include "rbfn/linalg/blas_scope.hpp"
#include "rbfn/linalg/products.hpp"
#include "rbfn/spatial/box_tree.hpp"

namespace rbfn::internal {
namespace {

/// By the number of dimensions: the points of a group, which is a cell of a k-d tree; the nearest
/// earlier points that each brings to the stencil; and the group's from each coarser level.
struct StencilShape {
  Index group;
  Index nearest;
  Index at_each_level;
};
constexpr std::array<StencilShape, kSpaceDimensions> kShapes{
    {{16, 6, 4}, {16, 12, 4}, {16, 26, 20}}};

/// Consecutive places of one scale.
struct PlaceRun {
  Index level;
  Index first;
  Index count;
};

/// Adds the places that predict the run, and then its own. A run of scattered points, which share
/// few neighbours, is halved.
void add_stencils(const PointHierarchy& hierarchy, const PlaceRun& run, const StencilShape& shape,
                  std::vector<std::pair<std::vector<Index>, Index>>& stencils) {
  const auto [level, first, count] = run;
  std::vector<Index> places;
  SpacePoint middle = SpacePoint::Zero();
  for (Index place = first; level > 0 && place < first + count; ++place) {
    hierarchy.add_nearest(hierarchy.point(place), level, shape.nearest, {first}, places);
    middle += hierarchy.point(place) / static_cast<double>(count);
  }
  keep_distinct(places);
  if (std::ssize(places) > shape.nearest * (2 + shape.group / 4)) {
    add_stencils(hierarchy, {level, first, count / 2}, shape, stencils);
    add_stencils(hierarchy, {level, first + count / 2, count - count / 2}, shape, stencils);
    return;
  }
  hierarchy.add_coarser(middle, level, shape.at_each_level, {}, places);
  keep_distinct(places);
  for (Index place = first; place < first + count; ++place) {
    places.push_back(place);
  }
  stencils.emplace_back(std::move(places), count);
}

}  // namespace

Matrix innovations_among(const PointCovariance& covariance, std::vector<Index>& places,
                         Index count) {
  const Index terms = covariance.tail_terms();
  PointCovariance local = covariance.select(places);
  if (terms > 1 && std::ssize(local.anchors(std::ssize(places) - count)) < terms) {
    for (Index anchor = 0; anchor < terms; ++anchor) {
      if (std::ranges::count(places, anchor) == 0) {
        places.insert(places.begin(), anchor);
      }
    }
    local = covariance.select(places);
  }

  return local.innovations(count);
}

SparseInverse::SparseInverse(const PointCovariance& covariance, const PointHierarchy& hierarchy)
    : size_(covariance.points.rows()) {
  constexpr Index kRunsAtOnce = 16;
  const StencilShape& shape = kShapes[covariance.points.cols() - 1];
  std::vector<PlaceRun> runs{{0, 0, hierarchy.end_of(0)}};
  for (Index level = 0, first = hierarchy.end_of(0); const Index end : hierarchy.scale_ends()) {
    level += end > hierarchy.end_of(level) ? 1 : 0;
    for (; first < end; first += runs.back().count) {
      runs.push_back({level, first, std::min(shape.group, end - first)});
    }
  }
  std::vector<std::vector<Group>> parts(block_count(std::ssize(runs), kRunsAtOnce));
  parallel_blocks(std::ssize(runs), kRunsAtOnce, [&](Index first, Index count) {
    report("preconditioning", static_cast<double>(first) / static_cast<double>(runs.size()));
    std::vector<std::pair<std::vector<Index>, Index>> stencils;
    for (const PlaceRun& run : std::span(runs).subspan(first, count)) {
      add_stencils(hierarchy, run, shape, stencils);
    }
    const BlasScope scope;
    for (auto& [places, own] : stencils) {
      // The anchors have no innovations.
      Matrix columns = innovations_among(
          covariance, places, own - (own == std::ssize(places) ? covariance.tail_terms() : 0));
      parts[first / kRunsAtOnce].push_back({{places.begin(), places.end()}, std::move(columns)});
    }
  });
  for (std::vector<Group>& part : parts) {
    std::ranges::move(part, std::back_inserter(groups_));
  }
  report("preconditioning", 1);
}

Matrix SparseInverse::operator()(const Matrix& values) const {
  // Groups add to each other's points. So a wave of them works apart, and is then added in order.
  constexpr Index kWave = 4096;
  Matrix sums = large_zeros(size_, values.cols());
  for (Index done = 0; done < std::ssize(groups_); done += kWave) {
    const auto wave = std::span(groups_).subspan(done, std::min(kWave, std::ssize(groups_) - done));
    std::vector<Matrix> parts(wave.size());
    parallel_blocks(std::ssize(wave), 64, [&](Index first, Index count) {
      const BlasScope scope;
      for (Index k = first; k < first + count; ++k) {
        parts[k] = values(std::span(wave[k].places), Eigen::indexing::all);
        multiply_into(parts[k], 0, 1, wave[k].columns,
                      product(transposed(wave[k].columns), parts[k]));
      }
    });
    for (std::size_t k = 0; k < wave.size(); ++k) {
      sums(std::span(wave[k].places), Eigen::indexing::all) += parts[k];
    }
  }
  return sums;
}

Vector SparseInverse::diagonal() const {
  Vector sums = Vector::Zero(size_);
  for (const Group& group : groups_) {
    sums(std::span(group.places)) += squared_row_norms(group.columns);
  }
  return sums;
}

}  // namespace rbfn::internal
