#pragma once

#include <memory>
#include <optional>

#include "rbfn/kernels/kernel_sum.hpp"
#include "rbfn/spatial/far_field.hpp"

namespace rbfn::internal {

/// A KernelSum of many centres with one to three coordinates, at a cost for each point that does
/// not grow with their number. Many points at once share the work of their leaves.
class FastSum {
 public:
  /// To a tolerance that is a share of the sum's range. It checks itself against direct sums at a
  /// sample of points, and takes higher degrees if it must. Null if even the highest are far off.
  [[nodiscard]] static std::unique_ptr<FastSum> checked(Kernel kernel, const Matrix& centers,
                                                        const Matrix& weights, double tolerance);

  FastSum(Kernel kernel, const Matrix& centers, const Matrix& weights, double tolerance);

  /// As those of KernelSum.
  void add_to(const MatrixView& points, MatrixSpan out) const;
  void gradient(const MatrixView& points, Index output, MatrixSpan out) const;

 private:
  /// Calls visit(leaf, rows, near) for the rows of the points in each leaf, with the sum of the
  /// centres that its polynomial lacks. The points outside the tree have no leaf.
  template <class Visit>
  void for_each_leaf(const MatrixView& points, const Visit& visit) const;
  [[nodiscard]] KernelSum near_sum(BoxTree::Address leaf) const;

  Kernel kernel_;
  FarField far_;
  /// In the tree's order.
  Matrix weights_;
  FarField::Expansions locals_;
  std::optional<KernelSum> outside_;
};

}  // namespace rbfn::internal
