#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "rbfn/kernels/kernel_sum.hpp"
#include "rbfn/network/parameters.hpp"
#include "rbfn/spatial/fast_sum.hpp"

namespace rbfn::internal {

/// The coordinates that a map does not leave out.
[[nodiscard]] std::vector<Index> used_coordinates(const InputMap& map);
/// Whether they are one to three, as trees and fast sums need.
[[nodiscard]] bool is_spatial(const InputMap& map);
/// Those coordinates of some rows of features.
[[nodiscard]] Matrix spatial_points(const InputMap& map, const MatrixView& u);

/// A term, laid out for evaluation: by direct sums or, if it has a tolerance, by fast ones. It must
/// outlive this, which is safe to use from several threads.
class TermSum {
 public:
  explicit TermSum(const Term& term);

  /// Builds the fast sums, on first use. That should have all of the threads.
  void prepare() const;
  /// How many rows are worth a thread's while.
  [[nodiscard]] Index block_rows() const;

  /// For rows of features: adds the outputs, or the gradient of one with respect to the features.
  void add_to(const MatrixView& u, MatrixSpan out) const;
  void add_gradient(const MatrixView& u, Index output, MatrixSpan d_u) const;

 private:
  const Term& term_;
  mutable std::once_flag prepared_;
  /// One of the two, once prepared.
  mutable std::optional<KernelSum> direct_;
  mutable std::unique_ptr<FastSum> fast_;
};

}  // namespace rbfn::internal
