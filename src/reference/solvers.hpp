#pragma once

#include <array>
#include <string_view>

#include "rbfn/core/matrix.hpp"

namespace rbfn::reference {

/// Routes to w = argmin |y - A w|^2 + lambda |w|^2. All but `svd` and `automatic` exist only to be
/// compared.
enum class Solver {
  inverse,         ///< Of A'A + lambda I, as are the next three.
  lu,              ///< With partial pivoting.
  llt,             ///< Cholesky.
  ldlt,            ///< Bunch and Kaufman's pivoting.
  householder_qr,  ///< Of A above sqrt(lambda) I, as are the next two. It has no rank cutoff.
  pivoted_qr,      ///< Sets the weights of dependent columns to 0.
  cod,             ///< Complete orthogonal decomposition: the least norm.
  svd,             ///< The library's RidgePath.
  eigen_path,      ///< One eigendecomposition of A'A for all lambdas.
  cg,              ///< Conjugate gradients on the least-squares problem (CGLS).
  automatic,       ///< The library's default: ridge() for one lambda, and ridge_each() for more.
  svd_no_cutoff,
};
constexpr auto names_of(Solver /*tag*/) {
  return std::to_array<std::string_view>({"inverse", "lu", "llt", "ldlt", "householder_qr",
                                          "pivoted_qr", "cod", "svd", "eigen_path", "cg", "default",
                                          "svd_no_cutoff"});
}
inline constexpr int kSolverCount = names_of(Solver{}).size();

/// From this many values on, the compared solvers get OpenBLAS's own threads. Smaller designs are
/// faster, and repeatable, without.
inline constexpr Index kLeastThreadedSize = 50'000;

/// columns x lambdas, for a design with no fewer rows than columns. Work that does not depend on
/// lambda is done once. Where a factorisation breaks down the weights are not finite.
[[nodiscard]] Matrix solve(Solver solver, const MatrixView& a, const VectorView& y,
                           const VectorView& lambdas);

}  // namespace rbfn::reference
