#include "reference/refined_reference.hpp"

#include <cmath>

#include "rbfn/core/parallel.hpp"
#include "rbfn/linalg/products.hpp"
#include "rbfn/linalg/qr.hpp"
#include "rbfn/solvers/ridge_spectrum.hpp"

namespace rbfn::reference {
namespace {

using WideVector = Eigen::Matrix<long double, Eigen::Dynamic, 1>;

/// a' x, with a sum of 64 bits or more for each column.
WideVector transposed_times(const Matrix& a, const WideVector& x) {
  return a.cast<long double>().transpose().lazyProduct(x);
}

}  // namespace

RefinedReference::RefinedReference(const Matrix& a, const Vector& y, const Vector& lambdas)
    : a_(a), weights_(a.cols(), lambdas.size()), sizes_(lambdas.size()) {
  constexpr int kMostSteps = 12;
  const Matrix triangle = ridge_triangle(a, y, 0).transpose();
  const RidgeSpectrum spectrum =
      spectrum_by_svd(triangle.leftCols(a.cols()), triangle.rightCols(1), a.rows());
  condition_ = spectrum.condition(lambdas.minCoeff());
  const Matrix rows = a.transpose();
  const Matrix starts = product(spectrum.basis, spectrum.coordinates(lambdas));
  parallel_for(lambdas.size(), [&](Index k) {
    const Vector gains = spectrum.gains(lambdas(k));
    WideVector weights = starts.col(k).cast<long double>();
    double last = HUGE_VAL;
    for (int step = 0; step < kMostSteps; ++step) {
      const WideVector fitted = transposed_times(rows, weights);
      sizes_(k) = static_cast<double>(fitted.norm());
      const WideVector descent =
          transposed_times(a, y.cast<long double>() - fitted) - lambdas(k) * weights;
      const Vector along = product(transposed(spectrum.basis), Vector(descent.cast<double>()));
      // About the change in the fitted values. It stops falling at the rounding of the residual.
      const double change = std::sqrt(along.cwiseAbs2().dot(gains));
      if (!(change < last / 2)) {
        break;
      }
      weights += product(spectrum.basis, gains.cwiseProduct(along)).cast<long double>();
      last = change;
    }
    weights_.col(k) = weights;
  });
}

double RefinedReference::error(const MatrixView& weights) const {
  // The difference is small, so its product needs no more than a double.
  const Matrix differences = (weights.cast<long double>() - weights_).cast<double>();
  return (product(a_, differences).colwise().norm().transpose().array() /
          sizes_.array().max(1e-300))
      .maxCoeff<Eigen::PropagateNaN>();
}

}  // namespace rbfn::reference
