#pragma once

#include <functional>
#include <utility>
#include <vector>

#include "rbfn/spatial/translations.hpp"

namespace rbfn::internal {

/// The part of a kernel sum that comes from beyond a leaf's neighbours, by the fast multipole
/// method (Greengard and Rokhlin 1987). Each level gets the degree that the tolerance calls for
/// there.
class FarField {
 public:
  /// For each level, terms x (boxes * outputs).
  using Expansions = std::vector<Matrix>;

  /// `tolerance` is about the largest error in one value of the kernel.
  FarField(const Matrix& points, Kernel kernel, double tolerance, bool covers_space);
  FarField(const FarField&) = delete;
  FarField& operator=(const FarField&) = delete;

  [[nodiscard]] const BoxTree& tree() const { return tree_; }

  /// Of weights in the tree's order.
  [[nodiscard]] Expansions moments(const Matrix& weights) const;
  /// For each box, the polynomial that stands for all the sources far from it.
  [[nodiscard]] Expansions locals(const Expansions& moments) const;

  /// Adds a leaf's polynomials at points within it, or the gradient of one of them.
  void add_values(const Expansions& locals, BoxTree::Address leaf, const MatrixView& points,
                  MatrixSpan out) const;
  void add_gradient(const Expansions& locals, BoxTree::Address leaf, const MatrixView& points,
                    Index output, MatrixSpan out) const;

  /// A few points and weights that have the same sum as all of them, outside the root.
  [[nodiscard]] std::pair<Matrix, Matrix> equivalent_sources(const Expansions& moments) const;

 private:
  struct Level {
    int degree = -1;
    /// By class of offset; empty if no two boxes of the level are far from each other.
    std::vector<Translation> translations{};
  };

  [[nodiscard]] bool has_far_boxes(Index level) const;
  [[nodiscard]] Index outputs_of(const Expansions& expansions) const {
    return expansions[0].cols();
  }
  [[nodiscard]] Expansions zeros(Index outputs) const;
  [[nodiscard]] Matrix in_unit_cube(BoxTree::Address box, const MatrixView& points) const;
  /// Between the boxes from `first` on, which are whole families, and their parents.
  void shift_up(Index level, Index first, Index count, Expansions& moments) const;
  void shift_down(Index level, Index first, Index count, Expansions& locals) const;
  void translate(Index level, Index first, Index count, const Matrix& moments,
                 Matrix& locals) const;
  /// Calls body(first, count) in parallel for runs of a level's boxes that part no siblings.
  void for_each_family_run(Index level, const std::function<void(Index, Index)>& body) const;

  BoxTree tree_;
  ChebyshevBasis basis_;
  OffsetClasses classes_;
  Matrix shift_;
  std::vector<Vector> mirror_signs_;
  std::vector<Level> levels_;
};

/// The tolerance of a FarField that leaves about this error in the sums of these weights.
[[nodiscard]] double kernel_tolerance(Index dimensions, const MatrixView& weights,
                                      const RowVector& errors);

/// The columns in which the points differ; at least one.
[[nodiscard]] std::vector<Index> varying_axes(const MatrixView& points);

}  // namespace rbfn::internal
