#include "rbfn/solvers/kernel_system.hpp"

#include <cmath>
#include <limits>
#include <utility>

#include "rbfn/core/large_matrix.hpp"
#include "rbfn/core/memory.hpp"
#include "rbfn/core/parallel.hpp"
#include "rbfn/core/progress.hpp"
#include "rbfn/kernels/kernel_matrix.hpp"
#include "rbfn/kernels/kernel_sum.hpp"
#include "rbfn/linalg/cholesky.hpp"
#include "rbfn/linalg/products.hpp"

namespace rbfn::internal {

KernelSystem::KernelSystem(std::vector<KernelOnPoints> kernels, Matrix tail, const Vector& weights)
    : kernels_(std::move(kernels)),
      tail_(std::move(tail)),
      root_weights_(all_weights(weights, size()).cwiseSqrt()),
      weighted_(weights.size() > 0),
      qr_(root_weights_.asDiagonal() * tail_) {}

MatrixSpan KernelSystem::build_projected(double shift) {
  const Index n = size();
  if (matrix_.size() == 0) {
    require_memory(n, n, 1, "use fewer centres");
    matrix_ = large_matrix(n, n);
  }
  report("filling the kernel matrix", 0);
  fill_kernels_lower(kernels_, matrix_);
  parallel_blocks(weighted_ ? n : 0, 128, [&](Index first, Index count) {
    for (Index j = first; j < first + count; ++j) {
      matrix_.col(j).tail(n - j).array() *= root_weights_.tail(n - j).array() * root_weights_(j);
    }
  });
  // Rounding is relative to the kernel matrix, of which the projected matrix may be a small part.
  norm_ = symmetric_norm(matrix_);
  qr_.transform_symmetric(matrix_);
  matrix_.diagonal().array() += shift;
  report("filling the kernel matrix", 1);
  return matrix_.bottomRightCorner(projected_size(), projected_size());
}

MatrixView KernelSystem::projected() const {
  return matrix_.bottomRightCorner(projected_size(), projected_size());
}

bool KernelSystem::factor(double lambda) {
  return cholesky(build_projected(lambda)) ||
         cholesky(build_projected(lambda + 4 * std::numeric_limits<double>::epsilon() * norm_));
}

Matrix KernelSystem::reduce(const MatrixView& y) const {
  Matrix rotated = root_weights_.asDiagonal() * y;
  qr_.apply_transposed(rotated);
  return rotated.bottomRows(projected_size());
}

Matrix KernelSystem::expand(const MatrixView& g) const {
  Matrix whole = Matrix::Zero(size(), g.cols());
  whole.bottomRows(projected_size()) = g;
  qr_.apply(whole);
  return whole;
}

Matrix KernelSystem::complete(const MatrixView& y, const MatrixView& g) const {
  const Index q = tail_.cols();
  Matrix rotated = root_weights_.asDiagonal() * y;
  qr_.apply_transposed(rotated);
  Matrix rest = rotated.topRows(q).replicate(1, g.cols() / y.cols());
  multiply_into(rest, 1, -1, transposed(matrix_.bottomLeftCorner(projected_size(), q)), g);
  Matrix solutions(q + size(), g.cols());
  solutions.topRows(q) = solve_upper(qr_.r, std::move(rest));
  solutions.bottomRows(size()) = root_weights_.asDiagonal() * expand(g);
  return solutions;
}

Matrix KernelSystem::left_side(const MatrixView& solutions, const VectorView& lambdas) const {
  const auto weights = solutions.bottomRows(size());
  Matrix fitted = Matrix::Zero(size(), solutions.cols());
  for (const auto& [kernel, points, amplitude] : kernels_) {
    KernelSum(kernel, points, amplitude * weights).add_to(points, fitted);
  }
  multiply_into(fitted, 1, 1, tail_, solutions.topRows(tail_.cols()));
  const Index outputs = solutions.cols() / lambdas.size();
  for (Index k = 0; k < fitted.cols(); ++k) {
    fitted.col(k) += lambdas(k / outputs) * weights.col(k).cwiseQuotient(root_weights_.cwiseAbs2());
  }
  return fitted;
}

Vector KernelSystem::inverse_diagonal() const {
  // Z' = [0 I] - V_2 T'V', so L^-1 Z' = [0 L^-1] - U S with U = L^-1 V_2 and S = (V T)'.
  const Index q = tail_.cols();
  const Index m = projected_size();
  Matrix u = qr_.v.bottomRows(m);
  solve_lower(projected(), u);
  const Matrix vt = product(qr_.v, qr_.t);
  Vector diagonal(size());
  diagonal.head(q) = product(u, transposed(vt.topRows(q))).colwise().squaredNorm();
  parallel_blocks(m, m < 2000 ? 64 : 256, [&](Index first, Index count) {
    report("leaving each row out",
           1 - std::pow(1 - static_cast<double>(first) / static_cast<double>(m), 3));
    const auto s = vt.middleRows(q + first, count);
    Matrix columns = inverse_factor_columns(projected(), first, count);
    auto norms = diagonal.segment(q + first, count).setZero();
    if (q > 0) {
      multiply_into(columns, 1, -1, u.bottomRows(m - first), transposed(s));
      norms = product(u.topRows(first), transposed(s)).colwise().squaredNorm();
    }
    norms += columns.colwise().squaredNorm();
  });
  report("leaving each row out", 1);
  return diagonal;
}

Vector KernelSystem::posterior_variance(std::span<const KernelOnPoints> points,
                                        const MatrixView& tail) const {
  // With k = Q'D kernels and u = R'^-1 p, the variance is
  // K(0) - 2 u'k_1 + u'A_11 u - |L^-1 (k_2 - A_21 u)|^2, where A includes lambda.
  const Index q = tail_.cols();
  Matrix k = large_matrix(tail.rows(), size());
  fill_kernels(points, kernels_, k);
  if (weighted_) {
    k.array().rowwise() *= root_weights_.transpose().array();
  }
  Vector variance = Vector::Zero(tail.rows());
  for (const KernelOnPoints& one : kernels_) {
    variance.array() += one.amplitude;
  }
  if (q > 0) {
    qr_.apply_right(k);
    Matrix u = tail;
    whiten_rows(qr_.r.transpose(), u);
    const Matrix corner = matrix_.topLeftCorner(q, q).selfadjointView<Eigen::Lower>();
    variance += u.cwiseProduct(product(u, corner) - 2 * k.leftCols(q)).rowwise().sum();
    multiply_into(k.rightCols(projected_size()), 1, -1, u,
                  transposed(matrix_.bottomLeftCorner(projected_size(), q)));
  }
  whiten_rows(projected(), k.rightCols(projected_size()));
  return (variance - squared_row_norms(k.rightCols(projected_size()))).cwiseMax(0);
}

}  // namespace rbfn::internal
