#pragma once

#include <memory>
#include <optional>

#include "rbfn/data/rows.hpp"
#include "rbfn/kernels/input_map.hpp"
#include "rbfn/kernels/polynomial_tail.hpp"
#include "rbfn/models/options.hpp"
#include "rbfn/solvers/path_solver.hpp"

namespace rbfn {

/// A network before its weights are solved for.
struct Layout {
  Kernel kernel = Kernel::gaussian;
  InputMap map{};
  PolynomialTail tail{};
  /// In the data's units. Unset: the distinct rows, with the kernel penalty.
  std::optional<Matrix> centers{};
  Penalty penalty = Penalty::kernel;
};

/// The solver for this layout on distinct rows in memory, which must outlive it. For lambda = 0
/// alone, pass `penalised = false` to spare the factor of a kernel penalty.
[[nodiscard]] std::unique_ptr<PathSolver> make_solver(const Layout& layout, const Rows& rows,
                                                      bool penalised = true);

/// For a layout with centres of its own, on `rows` rows that stream.
[[nodiscard]] std::unique_ptr<PathSolver> make_solver(const Layout& layout, const RowSource& source,
                                                      Index rows, Index outputs, bool penalised);

/// The sum of the squared leave-one-out residuals at this lambda, or else at the best one. It is
/// infinite where that is undefined or rounding would ruin the fit.
struct LooTrial {
  double error;
  double lambda;
};
[[nodiscard]] LooTrial try_layout(const Layout& layout, const Rows& rows,
                                  std::optional<double> lambda);

}  // namespace rbfn
