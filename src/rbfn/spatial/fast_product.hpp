#pragma once

#include <vector>

#include "rbfn/spatial/far_field.hpp"

namespace rbfn::internal {

/// The kernel matrix of some points times any weights, in time and memory close to linear. The
/// points have one to three coordinates, already multiplied by epsilon.
class FastProduct {
 public:
  /// `tolerance` is about the largest error in one entry of the matrix.
  FastProduct(Kernel kernel, const Matrix& points, double tolerance);

  [[nodiscard]] Matrix operator()(const Matrix& weights) const;

 private:
  /// The leaf itself, and then the neighbours whose pairs with it are its work.
  [[nodiscard]] std::vector<const Box*> partners_of(BoxTree::Address leaf) const;
  /// For the points of those boxes: what they get from the leaf, and the leaf from them.
  [[nodiscard]] Matrix near_sums(const std::vector<const Box*>& partners,
                                 const Matrix& weights) const;

  Kernel kernel_;
  FarField far_;
  std::vector<BoxTree::Address> leaves_;
};

/// The rows of these boxes, one after the other, and then rows of 0 up to a multiple of `multiple`.
[[nodiscard]] Matrix rows_in(const std::vector<const Box*>& boxes, const Matrix& all,
                             Index multiple = 1);

}  // namespace rbfn::internal
