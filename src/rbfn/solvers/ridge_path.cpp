#include "rbfn/solvers/ridge_path.hpp"

#include <fmt/format.h>

#include "rbfn/core/checks.hpp"
#include "rbfn/core/error.hpp"
#include "rbfn/linalg/products.hpp"
#include "rbfn/linalg/svd.hpp"
#include "rbfn/solvers/ridge.hpp"
#include "rbfn/solvers/ridge_errors.hpp"

namespace rbfn {
namespace {

RidgeSpectrum spectrum_of_design(const MatrixView& a, const MatrixView& y) {
  check_design(a, y);
  check_svd_size(a.cols());
  // A tall design is first reduced to a triangle, in parallel.
  if (a.rows() < 512 || a.rows() < 2 * a.cols()) {
    return spectrum_by_svd(a, y, a.rows());
  }
  const MatrixSource source(a, y, Vector());
  return spectrum_of_triangle(
      design_triangle(plain_design(source, a.rows(), a.cols(), y.cols()), {}), a.cols(), 0,
      a.rows());
}

void check_lambdas(const VectorView& lambdas) {
  for (const double lambda : lambdas) {
    require_non_negative("lambda", lambda);
  }
}

}  // namespace

RidgePath::RidgePath(const MatrixView& a, const MatrixView& y)
    : spectrum_(std::make_shared<RidgeSpectrum>(spectrum_of_design(a, y))), rows_(a.rows()) {}

const Vector& RidgePath::singular_values() const { return spectrum_->singular_values; }

Index RidgePath::rank() const { return spectrum_->rank(); }

Matrix RidgePath::weights(double lambda) const { return weights(Vector::Constant(1, lambda)); }

Matrix RidgePath::weights(const VectorView& lambdas) const {
  check_lambdas(lambdas);
  return product(spectrum_->basis, spectrum_->coordinates(lambdas));
}

PathScores RidgePath::scores(const MatrixView& a, const MatrixView& y,
                             const VectorView& lambdas) const {
  check_lambdas(lambdas);
  check_design(a, y);
  if (a.rows() != rows_ || a.cols() != spectrum_->basis.rows() ||
      y.cols() != spectrum_->projections.cols()) {
    throw DataError(fmt::format(
        "the design is {} x {} with {} outputs, but the path was built from {} x {} with {}",
        a.rows(), a.cols(), y.cols(), rows_, spectrum_->basis.rows(),
        spectrum_->projections.cols()));
  }
  const MatrixSource source(a, y, Vector());
  const Design design = plain_design(source, a.rows(), a.cols(), y.cols());
  return path_scores(lambdas, spectrum_errors(design, *spectrum_, lambdas), a.rows(),
                     static_cast<double>(a.rows()), 0, a.rows());
}

}  // namespace rbfn
