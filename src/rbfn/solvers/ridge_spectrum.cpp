#include "rbfn/solvers/ridge_spectrum.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "rbfn/linalg/cholesky.hpp"
#include "rbfn/linalg/eigensystem.hpp"
#include "rbfn/linalg/products.hpp"
#include "rbfn/linalg/qr.hpp"
#include "rbfn/linalg/svd.hpp"

namespace rbfn::internal {
namespace {

/// Puts the free columns back, from the first rows [R11 R12 Q'y] of the triangle of [A y].
RidgeSpectrum with_free_columns(RidgeSpectrum spectrum, const MatrixView& top) {
  const Index q = top.rows();
  const Index m = spectrum.basis.rows();
  if (q == 0) {
    return spectrum;
  }
  Matrix basis = Matrix::Identity(q + m, q + m);
  basis.topRightCorner(q, m) = -product(top.middleCols(q, m), spectrum.basis);
  basis.topRows(q) = solve_upper(top.leftCols(q), basis.topRows(q));
  basis.bottomRightCorner(m, m) = spectrum.basis;
  Matrix projections(q + m, spectrum.projections.cols());
  projections << top.rightCols(projections.cols()), spectrum.projections;
  spectrum.free_columns = q;
  spectrum.basis = std::move(basis);
  spectrum.projections = std::move(projections);
  return spectrum;
}

void write_gains(const RidgeSpectrum& spectrum, double lambda, Vector& gains) {
  const auto s = spectrum.singular_values.array();
  auto penalized = gains.tail(s.size()).array();
  gains.head(spectrum.free_columns).setOnes();
  penalized = (s.square() + lambda).inverse();
  if (lambda <= spectrum.cutoff * spectrum.cutoff) {
    penalized = (s > spectrum.cutoff).select(penalized, 0);
  }
}

}  // namespace

Vector RidgeSpectrum::gains(double lambda) const {
  Vector gains(basis.cols());
  write_gains(*this, lambda, gains);
  return gains;
}

Matrix RidgeSpectrum::coordinates(const VectorView& lambdas) const {
  const Index outputs = projections.cols();
  Matrix all(basis.cols(), lambdas.size() * outputs);
  Vector gains(basis.cols());
  for (Index i = 0; i < lambdas.size(); ++i) {
    write_gains(*this, lambdas(i), gains);
    for (Index k = 0; k < outputs; ++k) {
      all.col(i * outputs + k) = gains.cwiseProduct(projections.col(k));
    }
  }
  return all;
}

Index RidgeSpectrum::rank() const {
  return free_columns + (singular_values.array() > cutoff).count();
}

double RidgeSpectrum::condition(double lambda) const {
  const Index last = lambda > 0 ? singular_values.size() : rank() - free_columns;
  return last == 0 ? 1
                   : std::hypot(singular_values(0), std::sqrt(lambda)) /
                         std::hypot(singular_values(last - 1), std::sqrt(lambda));
}

RidgeSpectrum spectrum_by_svd(const MatrixView& a, const MatrixView& y, Index rows, double norm) {
  ProjectedSvd svd = projected_svd(a, y);
  const double cutoff = std::numeric_limits<double>::epsilon() *
                        static_cast<double>(std::max(rows, a.cols())) *
                        std::max(svd.singular_values(0), norm);
  for (Index j = 0; j < a.cols(); ++j) {
    svd.projections.row(j) *= svd.singular_values(j) > cutoff ? svd.singular_values(j) : 0;
  }
  return {.singular_values = std::move(svd.singular_values),
          .cutoff = cutoff,
          .basis = std::move(svd.v),
          .projections = std::move(svd.projections)};
}

RidgeSpectrum spectrum_of_triangle(const Matrix& triangle, Index columns, Index free_columns,
                                   Index rows) {
  const Index q = free_columns;
  const Index m = columns - q;
  return with_free_columns(spectrum_by_svd(triangle.block(q, q, m, m),
                                           triangle.block(q, columns, m, triangle.cols() - columns),
                                           rows, triangle.block(0, q, q, m).norm()),
                           triangle.topRows(q));
}

std::optional<RidgeSpectrum> spectrum_of_gram(const Matrix& gram, Index columns,
                                              Index free_columns) {
  const Index q = free_columns;
  const Index m = columns - q;
  const Index rest = gram.rows() - q;
  // The first q steps of Cholesky project the free columns out.
  Matrix left = gram.leftCols(q);
  if (!cholesky(left.topRows(q))) {
    return std::nullopt;
  }
  whiten_rows(left.topRows(q), left.bottomRows(rest));
  Matrix reduced = gram.block(q, q, rest, m);
  multiply_into(reduced, 1, -1, left.bottomRows(rest), transposed(left.middleRows(q, m)));

  const Eigensystem eigen = symmetric_eigensystem(reduced.topRows(m));
  RidgeSpectrum spectrum{.singular_values = eigen.values.reverse().cwiseMax(0).cwiseSqrt(),
                         .basis = eigen.vectors.rowwise().reverse()};
  spectrum.projections =
      product(transposed(spectrum.basis), transposed(reduced.bottomRows(rest - m)));
  return with_free_columns(std::move(spectrum), left.transpose());
}

}  // namespace rbfn::internal
