#include "rbfn/solvers/local_kriging.hpp"

#include <algorithm>
#include <array>

#include "rbfn/core/error.hpp"
#include "rbfn/kernels/kernel_matrix.hpp"
#include "rbfn/kernels/polynomial_tail.hpp"
#include "rbfn/linalg/cholesky.hpp"
#include "rbfn/linalg/products.hpp"

namespace rbfn::internal {
namespace {

/// The kernel's least tail, about the last point and on the scale of these points.
PolynomialTail local_tail(const PointCovariance& covariance) {
  const Matrix& trend = covariance.trend;
  PolynomialTail tail{least_degree(covariance.kernel), indices_below(trend.cols())};
  if (trend.size() > 0) {
    tail.origin = trend.bottomRows(1).transpose();
    tail.scale.setConstant(
        trend.cols(),
        std::max((trend.rowwise() - tail.origin.transpose()).cwiseAbs().maxCoeff(), 1e-300));
  }
  return tail;
}

/// Gram-Schmidt with pivoting on the rows of the tail's design.
struct Anchors {
  std::vector<Index> rows;
  /// Each row of the design as a combination of the anchors' rows.
  Matrix combinations;

  Anchors(const PointCovariance& covariance, Index candidates) {
    constexpr double kLeastPivot = 1e-9;
    const Index size = covariance.points.rows();
    Matrix rest = local_tail(covariance)
                      .evaluate(covariance.trend.size() > 0 ? covariance.trend : Matrix(size, 0));
    combinations.resize(size, rest.cols());
    for (Index row = 0;
         std::ssize(rows) < rest.cols() &&
         squared_row_norms(rest.topRows(candidates)).maxCoeff(&row) > kLeastPivot * kLeastPivot;) {
      const Vector direction = rest.row(row).normalized();
      auto along = combinations.col(std::ssize(rows));
      along = rest.lazyProduct(direction);
      rest -= along.lazyProduct(direction.transpose());
      rows.push_back(row);
    }
    combinations.conservativeResize(size, std::ssize(rows));
    const Matrix own = combinations(rows, Eigen::indexing::all);
    for (Index k = own.cols() - 1; k >= 0; --k) {
      combinations.col(k) /= own(k, k);
      combinations.leftCols(k) -= combinations.col(k).lazyProduct(own.row(k).head(k));
    }
  }
};

}  // namespace

PointCovariance PointCovariance::select(std::span<const Index> rows) const {
  return {kernel, points(rows, Eigen::indexing::all), noise(rows),
          trend.size() > 0 ? Matrix(trend(rows, Eigen::indexing::all)) : Matrix()};
}

std::vector<Index> PointCovariance::anchors(Index candidates) const {
  return Anchors(*this, candidates).rows;
}

Index PointCovariance::tail_terms() const {
  return PolynomialTail{least_degree(kernel), {}, Vector(trend.cols())}.terms();
}

Matrix PointCovariance::innovations(Index count) const {
  const Index size = points.rows();
  const Anchors anchors(*this, size - count);
  // Each point less its combination of the anchors cancels the tail. With C those combinations,
  // the covariance becomes K - C B' - B C', where B = K(:, anchors) - C K(anchors, anchors) / 2.
  const Matrix& c = anchors.combinations;
  Matrix b = kernel_matrix(kernel, points, points(anchors.rows, Eigen::indexing::all));
  for (Index k = 0; k < b.cols(); ++k) {
    b(anchors.rows[k], k) += noise(anchors.rows[k]);
  }
  b -= 0.5 * c.lazyProduct(b(anchors.rows, Eigen::indexing::all).eval());
  const std::array kernels{KernelOnPoints{kernel, points}};
  Matrix factor(size, size);
  // Points that nearly coincide can leave it indefinite to rounding.
  for (double jitter = 0;; jitter = std::max(100 * jitter, 1e-14)) {
    fill_kernels_lower(kernels, factor);
    if (c.cols() > 0) {
      subtract_symmetric(c, b, factor);
    }
    factor.diagonal().array() += noise.array() + jitter * factor.diagonal().cwiseAbs().maxCoeff();
    // An anchor less itself is 0, and stands aside.
    for (const Index row : anchors.rows) {
      factor.row(row).setZero();
      factor.col(row).setZero();
      factor(row, row) = 1;
    }
    if (cholesky(factor)) {
      break;
    }
    if (jitter > 1e-4) {
      throw NumericalError(
          "the kernel is not positive definite on these points; use another kernel or width");
    }
  }
  Matrix columns = Matrix::Zero(size, count);
  columns.bottomRows(count).diagonal().setOnes();
  solve_lower_transposed(factor, columns);
  columns(anchors.rows, Eigen::indexing::all) = -product(transposed(c), columns);
  return columns;
}

}  // namespace rbfn::internal
