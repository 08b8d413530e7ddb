#include "rbfn/selection/block_loss.hpp"

#include <cmath>

#include "rbfn/linalg/products.hpp"
#include "rbfn/selection/calibration.hpp"
#include "rbfn/selection/thresholds.hpp"

namespace rbfn::internal {

Matrix likelihood_derivatives(const Matrix& precision, const Matrix& y) {
  const Matrix alpha = product(precision, y);
  // A block of neighbours may have one target throughout.
  const double squares = alpha.cwiseProduct(y).sum() + 1e-12;
  Matrix derivatives = precision / (2 * static_cast<double>(y.rows()));
  multiply_into(derivatives, 1, -0.5 / squares, alpha, transposed(alpha));
  return derivatives;
}

ClassLoss left_out_class_loss(const Matrix& precision, const Rows& rows, const RowVector& offset,
                              const Vector& link) {
  const Index classes = rows.y.cols();
  const Matrix alpha = product(precision, rows.y);
  const Eigen::ArrayXd diagonal = precision.diagonal();
  const Eigen::ArrayXXd residuals = alpha.array().colwise() / diagonal;
  const Eigen::ArrayXXd outputs = rows.y.array() - residuals;
  const double sharpness = std::exp(link(0));
  const Eigen::ArrayXXd chances =
      softmax((sharpness * outputs.matrix()).rowwise() + link.tail(classes).transpose());
  const Eigen::ArrayXXd targets = (1 - kLabelSmoothing) * (rows.y.rowwise() + offset).array() +
                                  kLabelSmoothing / static_cast<double>(classes);
  const Eigen::ArrayXd shares = rows.each_weight() / rows.each_weight().sum();
  const Eigen::ArrayXXd d_logits = (chances - targets).colwise() * shares;

  ClassLoss loss{
      -((targets * chances.max(1e-300).log()).colwise() * shares).sum(), {}, Vector(link.size())};
  loss.d_link << sharpness * (d_logits * outputs).sum(), d_logits.colwise().sum().transpose();
  // With P the precision, a change E of the covariance changes alpha by -P E alpha, and P by -P E
  // P.
  const Eigen::ArrayXXd scaled = sharpness * (d_logits.colwise() / diagonal);
  Matrix half = product(product(precision, scaled.matrix()), transposed(alpha));
  multiply_into(half, 1, -1, precision * (scaled * residuals).rowwise().sum().matrix().asDiagonal(),
                precision);
  loss.d_covariance = (half + half.transpose()) / 2;
  return loss;
}

}  // namespace rbfn::internal
