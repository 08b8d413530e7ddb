#pragma once

#include <optional>
#include <vector>

#include "rbfn/solvers/design.hpp"
#include "rbfn/solvers/ridge_spectrum.hpp"
#include "rbfn/solvers/solver.hpp"

namespace rbfn::internal {

/// Minimises |y - A w|^2 + lambda |L'w_penalised|^2 over a design that streams, in O(columns^2)
/// memory. lambda = 0 gives the least penalised weights, with the free ones unrestricted.
///
/// It takes the fastest route that is accurate for the problem at hand. The Gram matrix serves
/// where its condition number, lambda included, is under about 1e12, with a step of refinement
/// above 1e7. Otherwise the rows are read again for a QR by blocks. Lambda joins that as further
/// rows; where it is 0 or lost in rounding, the SVD of the triangle follows.
class ReducedSolver final : public PathSolver {
 public:
  /// `penalty_factor` is the lower triangular L, or empty for the identity.
  explicit ReducedSolver(Design design, Matrix penalty_factor = {});

  [[nodiscard]] Solution solve(double lambda, const Extras& extras) override;
  [[nodiscard]] std::vector<std::optional<Matrix>> solve_each(const Vector& lambdas) override;
  [[nodiscard]] std::vector<ErrorSums> errors_each(const Vector& lambdas) override;
  [[nodiscard]] Path natural_path() override;

 private:
  /// Where the design is tiny, the accurate route costs nothing.
  [[nodiscard]] bool is_tiny() const;
  const Matrix& gram();
  /// The least lambda at which a spectrum from the Gram matrix is accurate.
  double gram_floor();
  /// A spectrum that is accurate from this lambda on.
  const RidgeSpectrum& spectrum(double lambda);
  std::optional<Solution> solve_by_cholesky(double lambda, const Extras& extras);
  std::optional<Solution> solve_by_qr(double lambda, const Extras& extras);
  Solution solve_by_spectrum(double lambda, const Extras& extras);
  /// From weights for the whitened design to those for the design itself.
  [[nodiscard]] Matrix unwhitened(Matrix weights) const;
  /// Adds the extras, from the lower triangular factor of the regularised, whitened Gram matrix.
  [[nodiscard]] Solution complete(Solution solution, Matrix factor, const Extras& extras) const;

  Design design_;
  Matrix penalty_factor_;
  Matrix gram_;
  std::optional<RidgeSpectrum> spectrum_;
  double spectrum_floor_ = 0;
};

}  // namespace rbfn::internal
