#pragma once

#include "rbfn/core/matrix.hpp"

namespace rbfn::reference {

/// Measures the rounding error of ridge solutions, on a design of any size.
///
/// It refines the SVD's weights with residuals in long double, until they have about three digits
/// more than a solver in double can give. At lambda = 0 it keeps the directions that the SVD keeps.
/// Cost: that SVD, and some passes over the design for each lambda.
class RefinedReference {
 public:
  /// The design must outlive this.
  RefinedReference(const Matrix& a, const Vector& y, const Vector& lambdas);

  /// The largest relative error of the fitted values, for a column of weights for each lambda.
  [[nodiscard]] double error(const MatrixView& weights) const;

  /// Of the regularised design, at the least lambda.
  [[nodiscard]] double condition() const { return condition_; }

 private:
  using Wide = Eigen::Matrix<long double, Eigen::Dynamic, Eigen::Dynamic>;

  const Matrix& a_;
  Wide weights_;
  Vector sizes_;
  double condition_ = 1;
};

}  // namespace rbfn::reference
