#pragma once

#include <memory>

#include "rbfn/core/matrix.hpp"
#include "rbfn/solvers/path_scores.hpp"

namespace rbfn {

namespace internal {
struct RidgeSpectrum;
}

/// The ridge solutions of ridge.hpp for every lambda and output, from one decomposition.
class RidgePath {
 public:
  /// From the SVD of the n x m design, O(n m^2), which is accurate down to lambda = 0.
  RidgePath(const MatrixView& a, const MatrixView& y);

  /// m x outputs. Cost: O(m^2) an output.
  [[nodiscard]] Matrix weights(double lambda) const;

  /// m x (lambdas * outputs): the weights of each lambda side by side.
  [[nodiscard]] Matrix weights(const VectorView& lambdas) const;

  /// In descending order.
  [[nodiscard]] const Vector& singular_values() const;
  [[nodiscard]] Index rank() const;

  /// Scores on the rows that the path was built from. Cost: O(n m^2), then O(n m) a lambda.
  [[nodiscard]] PathScores scores(const MatrixView& a, const MatrixView& y,
                                  const VectorView& lambdas) const;

 private:
  std::shared_ptr<const internal::RidgeSpectrum> spectrum_;
  Index rows_;
};

}  // namespace rbfn
