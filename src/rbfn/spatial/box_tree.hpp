#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "rbfn/core/internal.hpp"
#include "rbfn/core/matrix.hpp"

namespace rbfn::internal {

/// Trees and fast sums serve up to this many coordinates.
inline constexpr Index kSpaceDimensions = 3;

/// From one box to another of the same size, in boxes.
using BoxOffset = std::array<int, kSpaceDimensions>;

struct Box {
  /// Its points, in the tree's order.
  Index first = 0;
  Index count = 0;
  std::array<std::int64_t, kSpaceDimensions> cell{};
  /// Places in the levels above and below.
  int parent = -1;
  int first_child = 0;
  int children = 0;
  /// The boxes of its level that it touches, and itself.
  std::array<int, 27> neighbor_list{};
  int neighbor_count = 0;

  [[nodiscard]] bool is_leaf() const { return children == 0; }
  [[nodiscard]] std::span<const int> neighbors() const {
    return std::span(neighbor_list).first(neighbor_count);
  }
  /// Bit k is set in the upper half of its parent along axis k.
  [[nodiscard]] int octant() const {
    return static_cast<int>((cell[0] & 1) + 2 * (cell[1] & 1) + 4 * (cell[2] & 1));
  }
};

/// An adaptive binary tree, quadtree or octree of cubes.
///
/// A box is split while it and its neighbours together hold too many points, so the direct sums of
/// any leaf are short. The points lie in the middle boxes of level 2, a whole box from the outside.
class BoxTree {
 public:
  struct Shape {
    /// What a leaf should hold where the points are spread evenly.
    Index leaf_points = 0;
    double least_side = 0;
    /// Whether to keep the empty boxes, for sums at other points than the tree's own.
    bool covers_space = false;
  };

  BoxTree(const Matrix& points, const Shape& shape);

  [[nodiscard]] Index dimensions() const { return points_.cols(); }
  /// In the tree's order, and the row that each had.
  [[nodiscard]] const Matrix& points() const { return points_; }
  [[nodiscard]] const std::vector<Index>& rows() const { return rows_; }

  [[nodiscard]] Index depth() const { return std::ssize(levels_); }
  [[nodiscard]] const std::vector<Box>& level(Index level) const { return levels_[level]; }
  [[nodiscard]] double side(Index level) const {
    return std::ldexp(side_, static_cast<int>(-level));
  }
  [[nodiscard]] RowVector center(Index level, const Box& box) const;

  /// The level and the place of a box.
  using Address = std::pair<int, int>;
  [[nodiscard]] const Box& at(Address address) const {
    return levels_[address.first][address.second];
  }
  [[nodiscard]] std::vector<Address> leaves() const;
  /// For a tree that covers space. Unset outside the root.
  [[nodiscard]] std::optional<Address> leaf_of(const MatrixView& points, Index row) const;

  /// Calls visit(place, offset) for each child of the parent's neighbours, with the offset from
  /// that child to the box.
  template <class Visit>
  void for_each_cousin(Index level, const Box& box, const Visit& visit) const {
    for (const int uncle : levels_[level - 1][box.parent].neighbors()) {
      const Box& above = levels_[level - 1][uncle];
      for (int place = above.first_child; place < above.first_child + above.children; ++place) {
        const auto& other = levels_[level][place].cell;
        visit(place, BoxOffset{static_cast<int>(box.cell[0] - other[0]),
                               static_cast<int>(box.cell[1] - other[1]),
                               static_cast<int>(box.cell[2] - other[2])});
      }
    }
  }

 private:
  struct Point {
    std::array<double, kSpaceDimensions> at{};
    Index row = 0;
  };

  void place_root(const Matrix& points, const Shape& shape);
  [[nodiscard]] double middle(Index level, const Box& box, Index axis) const;
  [[nodiscard]] bool needs_split(const Box& box, const Shape& shape) const;
  /// Adds a level, unless the last has only leaves.
  bool split_last_level(std::vector<Point>& points, const Shape& shape);

  Matrix points_;
  std::vector<Index> rows_;
  RowVector corner_;
  double side_ = 1;
  std::vector<std::vector<Box>> levels_;
};

[[nodiscard]] inline bool is_adjacent(const BoxOffset& offset) {
  return std::ranges::all_of(offset, [](int along) { return std::abs(along) <= 1; });
}

}  // namespace rbfn::internal
