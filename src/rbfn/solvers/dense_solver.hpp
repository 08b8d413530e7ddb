#pragma once

#include <optional>
#include <vector>

#include "rbfn/linalg/eigensystem.hpp"
#include "rbfn/solvers/kernel_system.hpp"
#include "rbfn/solvers/solver.hpp"

namespace rbfn::internal {

/// Solves a KernelSystem: by Cholesky for one lambda and from a band form for many, unless a factor
/// of low rank serves; and from the eigenvectors for the errors of many. Every solution is put back
/// into the equations, and refused if it misses them.
class DenseSolver final : public PathSolver {
 public:
  DenseSolver(KernelSystem system, Matrix y);

  [[nodiscard]] Solution solve(double lambda, const Extras& extras) override;
  [[nodiscard]] std::vector<std::optional<Matrix>> solve_each(const Vector& lambdas) override;
  [[nodiscard]] std::vector<ErrorSums> errors_each(const Vector& lambdas) override;
  [[nodiscard]] Path natural_path() override;

 private:
  struct ProjectedSolution {
    Matrix g;
    double least_eigenvalue = 0;
    /// Empty without leave-one-out.
    Vector inverse_diagonal;
  };

  /// A solution, and what its errors follow from.
  struct Checked {
    Solution solution;
    Matrix misfit;
    /// The kernel weights over the roots of the rows' weights: Z g.
    Matrix expanded;
    Vector inverse_diagonal;
    /// A row with a smaller one alone fixes a term of the tail, and cannot be left out.
    double least_diagonal = 0;
  };

  std::optional<ProjectedSolution> solve_projected(double lambda, bool loo);
  Checked solve_in_full(double lambda, bool loo);
  std::optional<Checked> solve_in_low_rank(double lambda, bool loo) const;

  /// The projected matrix's eigenvalues, and its eigenvectors times Z.
  const Eigensystem& eigensystem();
  /// For each lambda side by side: the solution in the basis of those eigenvectors, and g.
  Matrix eigen_coordinates(const Vector& lambdas);
  Matrix projected_by_band(const Vector& lambdas);
  /// Nothing for a lambda whose weights miss their equations.
  [[nodiscard]] std::vector<std::optional<Matrix>> those_that_fit(const Vector& lambdas,
                                                                  const Matrix& weights,
                                                                  const Matrix& misfit) const;
  /// The largest misfit over the size of its output's targets.
  [[nodiscard]] double relative_misfit(const MatrixView& misfit) const;
  [[nodiscard]] double tolerance(double lambda) const;
  /// From Z g and the diagonal of Z (B + lambda I)^-1 Z' (Rippa's formula).
  [[nodiscard]] ErrorSums errors_of(double lambda, const MatrixView& expanded,
                                    const VectorView& inverse_diagonal,
                                    double least_diagonal) const;
  [[nodiscard]] double least_full_diagonal(double lambda) const;

  KernelSystem system_;
  Matrix y_;

  std::optional<Eigensystem> eigensystem_;
};

}  // namespace rbfn::internal
