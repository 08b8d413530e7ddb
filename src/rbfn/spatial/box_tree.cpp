#include "rbfn/spatial/box_tree.hpp"

#include <cmath>

#include "rbfn/core/parallel.hpp"

namespace rbfn::internal {
namespace {

/// Deeper boxes would have centres that a double cannot hold.
constexpr Index kDeepestLevel = 42;

}  // namespace

BoxTree::BoxTree(const Matrix& points, const Shape& shape)
    : points_(points.rows(), points.cols()), rows_(points.rows()) {
  place_root(points, shape);
  std::vector<Point> sorted(points.rows());
  for (Index row = 0; row < points.rows(); ++row) {
    sorted[row].row = row;
    std::ranges::copy(points.row(row), sorted[row].at.begin());
  }
  levels_ = {{Box{.count = points.rows(), .neighbor_count = 1}}};
  while (split_last_level(sorted, shape)) {
  }
  for (Index place = 0; place < points.rows(); ++place) {
    rows_[place] = sorted[place].row;
    points_.row(place) = RowVector::Map(sorted[place].at.data(), dimensions());
  }
}

void BoxTree::place_root(const Matrix& points, const Shape& shape) {
  const RowVector least = points.colwise().minCoeff();
  const Eigen::ArrayXd extents = (points.colwise().maxCoeff() - least).transpose();
  const double extent = std::max({1.02 * extents.maxCoeff(), 2 * shape.least_side, 1e-100});
  // Halving changes a leaf's load up to eightfold, so the root is stretched to end on a good one.
  const double share = static_cast<double>(shape.leaf_points) / static_cast<double>(points.rows());
  const double leaf = extent * std::pow(share * (extents / extent).max(1e-3).prod(),
                                        1.0 / static_cast<double>(dimensions()));
  const double middle = std::exp2(std::ceil(std::log2(extent / leaf))) * leaf;
  // Few bits in the side and the corner make every box's centre exact.
  const double unit = std::ldexp(1.0, std::ilogb(middle) - 8);
  side_ = 2 * std::ceil(middle / unit) * unit;
  corner_ = (least / unit).array().floor() * unit - side_ / 4;
}

double BoxTree::middle(Index level, const Box& box, Index axis) const {
  return corner_(axis) + (static_cast<double>(box.cell[axis]) + 0.5) * side(level);
}

RowVector BoxTree::center(Index level, const Box& box) const {
  return RowVector::NullaryExpr(dimensions(), [&](Index axis) { return middle(level, box, axis); });
}

bool BoxTree::needs_split(const Box& box, const Shape& shape) const {
  Index near = 0;
  for (const int neighbor : box.neighbors()) {
    near += levels_.back()[neighbor].count;
  }
  // Halfway, in ratio, between the loads around a good leaf and around its parent.
  const double most =
      static_cast<double>(shape.leaf_points) * std::pow(3 * std::sqrt(2.0), dimensions());
  return depth() <= 2 || (static_cast<double>(near) > most && depth() <= kDeepestLevel &&
                          side(depth()) >= shape.least_side);
}

bool BoxTree::split_last_level(std::vector<Point>& points, const Shape& shape) {
  std::vector<Box>& parents = levels_.back();
  const int octants = 1 << dimensions();
  // Where each octant's points start. It is empty for a leaf.
  std::vector<std::vector<Index>> starts(parents.size());
  parallel_for(std::ssize(parents), [&](Index place) {
    const Box& box = parents[place];
    if (!needs_split(box, shape)) {
      return;
    }
    std::vector<Index>& bounds = starts[place];
    bounds.assign(octants + 1, box.first + box.count);
    bounds[0] = box.first;
    for (Index axis = dimensions() - 1; axis >= 0; --axis) {
      const double cut = middle(depth() - 1, box, axis);
      for (int low = 0, half = 1 << axis; low < octants; low += 2 * half) {
        bounds[low + half] =
            std::partition(points.begin() + bounds[low], points.begin() + bounds[low + 2 * half],
                           [&](const Point& point) { return point.at[axis] < cut; }) -
            points.begin();
      }
    }
  });
  std::vector<Box> children;
  for (int place = 0; place < std::ssize(parents); ++place) {
    Box& parent = parents[place];
    parent.first_child = static_cast<int>(children.size());
    for (int octant = 0; octant + 1 < std::ssize(starts[place]); ++octant) {
      Box child{
          starts[place][octant], starts[place][octant + 1] - starts[place][octant], {}, place};
      for (int axis = 0; axis < dimensions(); ++axis) {
        child.cell[axis] = 2 * parent.cell[axis] + ((octant >> axis) & 1);
      }
      if (child.count > 0 || shape.covers_space) {
        children.push_back(child);
        ++parent.children;
      }
    }
  }
  if (children.empty()) {
    return false;
  }
  levels_.push_back(std::move(children));
  for (Box& box : levels_.back()) {
    for_each_cousin(depth() - 1, box, [&](int place, const BoxOffset& offset) {
      if (is_adjacent(offset)) {
        box.neighbor_list[box.neighbor_count++] = place;
      }
    });
  }
  return true;
}

std::vector<BoxTree::Address> BoxTree::leaves() const {
  std::vector<Address> all;
  for (int level = 0; level < depth(); ++level) {
    for (int place = 0; place < std::ssize(levels_[level]); ++place) {
      if (levels_[level][place].is_leaf()) {
        all.emplace_back(level, place);
      }
    }
  }
  return all;
}

std::optional<BoxTree::Address> BoxTree::leaf_of(const MatrixView& points, Index row) const {
  for (Index axis = 0; axis < dimensions(); ++axis) {
    if (!(points(row, axis) >= corner_(axis) && points(row, axis) <= corner_(axis) + side_)) {
      return std::nullopt;
    }
  }
  Address address{0, 0};
  while (!at(address).is_leaf()) {
    int octant = 0;
    for (int axis = 0; axis < dimensions(); ++axis) {
      octant += points(row, axis) < middle(address.first, at(address), axis) ? 0 : 1 << axis;
    }
    address = {address.first + 1, at(address).first_child + octant};
  }
  return address;
}

}  // namespace rbfn::internal
