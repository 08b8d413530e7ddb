#pragma once

#include <deque>
#include <mutex>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "rbfn/core/internal.hpp"
#include "rbfn/network/cell_sums.hpp"
#include "rbfn/network/term_sum.hpp"
#include "rbfn/solvers/kernel_system.hpp"
#include "rbfn/solvers/local_process.hpp"

namespace rbfn::internal {

/// The terms' kernels on these rows of features.
[[nodiscard]] std::vector<KernelOnPoints> kernels_on(std::span<const Term> terms,
                                                     const MatrixView& u);

/// Writes rows of the design matrix: the tail's monomials, then phi for each centre of each term.
class DesignRows {
 public:
  DesignRows(std::span<const Term> terms, PolynomialTail tail);

  void operator()(const MatrixView& u, MatrixSpan design) const;

 private:
  PolynomialTail tail_;
  std::vector<std::pair<InputMap, KernelOnPoints>> centers_;
};

/// An expansion, laid out for evaluation. It must outlive this, which is safe to use from several
/// threads.
class ExpansionEvaluator {
 public:
  explicit ExpansionEvaluator(const Expansion& expansion);

  /// It also prepares the sums, which should have all of the threads.
  [[nodiscard]] Index block_rows() const;

  /// Each adds to a matrix that has a column for each output of the network, or for each feature.
  void add_values(const MatrixView& u, MatrixSpan f) const;
  void add_gradient(const MatrixView& u, Index output, MatrixSpan d_u) const;
  void add_variances(const MatrixView& u, MatrixSpan variances) const;

  /// The first call factors the centres' kernel matrix, which should have all of the threads.
  void prepare_variances() const;

 private:
  const Expansion& expansion_;
  std::deque<TermSum> sums_;
  std::optional<CellSums> cells_;
  std::optional<TermSum> log_scale_;
  mutable std::mutex mutex_;
  mutable std::optional<KernelSystem> process_;
  mutable std::optional<LocalProcess> local_process_;
};

}  // namespace rbfn::internal
