#pragma once

#include <vector>

#include "rbfn/kernels/kernel_sum.hpp"
#include "rbfn/network/parameters.hpp"

namespace rbfn::internal {

/// The cells of an expansion, laid out for evaluation. It must outlive this.
class CellSums {
 public:
  explicit CellSums(const Expansion& expansion);

  /// As in TermSum.
  void add_to(const MatrixView& u, MatrixSpan out) const;
  void add_gradient(const MatrixView& u, Index output, MatrixSpan d_u) const;

 private:
  /// Calls visit(term, sum, rows, their points) for each term in each cell that holds rows of u.
  template <class Visit>
  void for_each_sum(const MatrixView& u, const Visit& visit) const;

  const Expansion& expansion_;
  /// For each cell, one for each term.
  std::vector<std::vector<KernelSum>> sums_;
};

}  // namespace rbfn::internal
