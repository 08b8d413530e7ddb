#include "rbfn/linalg/qr.hpp"

#include <algorithm>
#include <cmath>

#include "rbfn/core/parallel.hpp"
#include "rbfn/linalg/cholesky.hpp"
#include "rbfn/linalg/lapack.hpp"
#include "rbfn/linalg/products.hpp"
#include "rbfn/linalg/small_svd_simd.hpp"

namespace rbfn::internal {

ThinQr::ThinQr(const MatrixView& a) : v(a), t(Matrix::Zero(a.cols(), a.cols())), r(t) {
  const Index q = a.cols();
  if (q == 0) {
    return;
  }
  const BlasScope scope;
  require_success("dgeqrt3", LAPACKE_dgeqrt3_work(LAPACK_COL_MAJOR, a.rows(), q, v.data(),
                                                  stride_of(v), t.data(), stride_of(t)));
  for (Index j = 0; j < q; ++j) {
    r.col(j).head(j + 1) = v.col(j).head(j + 1);
    v.col(j).head(j).setZero();
    v(j, j) = 1;
  }
}

void ThinQr::apply(MatrixSpan b) const {
  multiply_into(b, 1, -1, v, product(t, product(transposed(v), b)));
}

void ThinQr::apply_transposed(MatrixSpan b) const {
  multiply_into(b, 1, -1, v, product(transposed(t), product(transposed(v), b)));
}

void ThinQr::apply_right(MatrixSpan rows) const {
  multiply_into(rows, 1, -1, product(product(rows, v), t), transposed(v));
}

void ThinQr::transform_symmetric(MatrixSpan lower) const {
  if (v.cols() == 0) {
    return;
  }
  // Q'SQ = S - V W' - W V', with X = S V T and W = X - V (T'V'X) / 2.
  const Matrix vt = product(v, t);
  Matrix w = symmetric_product(lower, vt);
  multiply_into(w, 1, -0.5, v, product(transposed(vt), w));
  subtract_symmetric(v, w, lower);
}

void absorb_rows(MatrixSpan triangle, MatrixSpan rows) {
  const Index n = triangle.cols();
  const Index width = n < 200 ? 8 : n < 1200 ? 24 : 48;
  Matrix t(width, width);
  for (Index first = 0; first < n; first += width) {
    const Index size = std::min(width, n - first);
    const Index next = first + size;
    {
      const BlasScope scope;
      require_success("dtpqrt2", LAPACKE_dtpqrt2_work(LAPACK_COL_MAJOR, rows.rows(), size, 0,
                                                      &triangle(first, first), stride_of(triangle),
                                                      &rows(0, first), stride_of(rows), t.data(),
                                                      stride_of(t)));
    }
    parallel_blocks(n - next, 256, [&](Index offset, Index count) {
      const BlasScope scope;
      Matrix work(size, count);
      LAPACKE_dtprfb_work(LAPACK_COL_MAJOR, 'L', 'T', 'F', 'C', rows.rows(), count, size, 0,
                          &rows(0, first), stride_of(rows), t.data(), stride_of(t),
                          &triangle(first, next + offset), stride_of(triangle),
                          &rows(0, next + offset), stride_of(rows), work.data(), stride_of(work));
    });
  }
}

Matrix ridge_triangle(const MatrixView& a, const MatrixView& y, double lambda) {
  constexpr Index kMostValuesInCache = 1 << 14;
  constexpr Index kPanel = 32;
  const Index m = a.cols();
  const Index width = m + y.cols();
  const Index rows = std::max(a.rows() + (lambda > 0 ? m : 0), m);
  Matrix work = Matrix::Zero(block_count(rows, simd::kSvdPadding) * simd::kSvdPadding, width + 1);
  work.topLeftCorner(a.rows(), m) = a;
  work.block(0, m, a.rows(), y.cols()) = y;
  if (lambda > 0) {
    work.block(a.rows(), 0, m, m).diagonal().setConstant(std::sqrt(lambda));
  }
  Matrix transposed = Matrix::Zero(width, m);
  // The loop for small matrices does not rescale, so its squares must stay far within range.
  if (const double square = work.leftCols(m).squaredNorm();
      work.size() <= kMostValuesInCache && square > 1e-100 && square < 1e100) {
    simd::small_qr({work.data(), work.rows(), work.rows(), m, y.cols(), work.col(width).data()},
                   transposed.data());
    return transposed;
  }
  for (Index first = 0; first < m; first += kPanel) {
    const Index size = std::min(kPanel, m - first);
    // The rows of sqrt(lambda) I join in one at a time.
    const Index height = std::min(rows, std::max(a.rows(), m) + first + size) - first;
    const ThinQr panel(work.block(first, first, height, size));
    auto rest = work.block(first, first + size, height, width - first - size);
    parallel_blocks(rest.cols(), 2 * kPanel, [&](Index column, Index count) {
      panel.apply_transposed(rest.middleCols(column, count));
    });
    transposed.block(first, first, size, size) = panel.r.transpose();
    transposed.block(first + size, first, rest.cols(), size) = rest.topRows(size).transpose();
  }
  return transposed;
}

Matrix solve_upper(const MatrixView& triangle, Matrix b) {
  solve_lower_transposed(triangle.transpose(), b);
  return b;
}

}  // namespace rbfn::internal
