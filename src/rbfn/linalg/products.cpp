#include "rbfn/linalg/products.hpp"

#include <algorithm>
#include <limits>

#include "rbfn/core/parallel.hpp"
#include "rbfn/linalg/lapack.hpp"

namespace rbfn::internal {
namespace {

constexpr Index kProductBlock = 256;

CBLAS_TRANSPOSE blas_form(bool transpose) { return transpose ? CblasTrans : CblasNoTrans; }

void multiply_serially(MatrixSpan c, double keep, double alpha, const Factor& a, const Factor& b) {
  const BlasScope scope;
  if (c.cols() == 1 && a.cols() > 0) {
    if (keep == 0) {
      c.setZero();  // Some builds of dgemv multiply by 0, and so keep a NaN.
    }
    cblas_dgemv(CblasColMajor, blas_form(a.transpose), a.matrix.rows(), a.matrix.cols(), alpha,
                a.matrix.data(), stride_of(a.matrix), b.matrix.data(),
                b.transpose ? stride_of(b.matrix) : 1, keep, c.data(), 1);
    return;
  }
  cblas_dgemm(CblasColMajor, blas_form(a.transpose), blas_form(b.transpose), c.rows(), c.cols(),
              a.cols(), alpha, a.matrix.data(), stride_of(a.matrix), b.matrix.data(),
              stride_of(b.matrix), keep, c.data(), stride_of(c));
}

Factor part(const Factor& whole, Index row, Index column, Index rows, Index columns) {
  return whole.transpose ? transposed(whole.matrix.block(column, row, columns, rows))
                         : Factor(whole.matrix.block(row, column, rows, columns));
}

}  // namespace

void multiply_into(MatrixSpan c, double keep, double alpha, const Factor& a, const Factor& b) {
  constexpr Index kLeastParallelWork = 1 << 19;
  const Index depth = a.cols();
  if (c.size() == 0) {
    return;
  }
  if (c.size() * depth < kLeastParallelWork) {
    multiply_serially(c, keep, alpha, a, b);
  } else if (c.rows() >= c.cols()) {
    parallel_blocks(c.rows(), 2 * kProductBlock, [&](Index first, Index size) {
      multiply_serially(c.middleRows(first, size), keep, alpha, part(a, first, 0, size, depth), b);
    });
  } else {
    parallel_blocks(c.cols(), kProductBlock, [&](Index first, Index size) {
      multiply_serially(c.middleCols(first, size), keep, alpha, a, part(b, 0, first, depth, size));
    });
  }
}

Matrix product(const Factor& a, const Factor& b) {
  Matrix c(a.rows(), b.cols());
  multiply_into(c, 0, 1, a, b);
  return c;
}

Vector squared_row_norms(const MatrixView& a) {
  // Column by column, in the order of memory.
  Vector norms = Vector::Zero(a.rows());
  for (const auto& column : a.colwise()) {
    norms += column.cwiseAbs2();
  }
  return norms;
}

RowVector column_sizes(const MatrixView& a) {
  return a.cwiseAbs().colwise().maxCoeff().cwiseMax(std::numeric_limits<double>::min());
}

void remove_direction(const Vector& u, MatrixSpan a) {
  const BlasScope scope;
  for (auto column : a.colwise()) {
    const double along = cblas_ddot(u.size(), u.data(), 1, column.data(), 1);
    cblas_daxpy(u.size(), -along, u.data(), 1, column.data(), 1);
  }
}

void add_gram(const MatrixView& a, MatrixSpan lower) {
  const Index n = a.cols();
  // One call packs the rows once, so split only where there is something to share.
  const Index panel = n <= 4 * kProductBlock + kProductBlock / 4 ? n : 2 * kProductBlock;
  parallel_blocks(n, panel, [&](Index first, Index size) {
    const BlasScope scope;
    cblas_dsyrk(CblasColMajor, CblasLower, CblasTrans, size, a.rows(), 1, a.col(first).data(),
                stride_of(a), 1, &lower(first, first), stride_of(lower));
    if (const Index below = n - first - size; below > 0) {
      multiply_serially(lower.block(first + size, first, below, size), 1, 1,
                        transposed(a.rightCols(below)), a.middleCols(first, size));
    }
  });
}

void subtract_outer(const MatrixView& a, MatrixSpan lower) {
  const BlasScope scope;
  cblas_dsyrk(CblasColMajor, CblasLower, CblasNoTrans, a.rows(), a.cols(), -1, a.data(),
              stride_of(a), 1, lower.data(), stride_of(lower));
}

Matrix gram_of(const MatrixView& a, Index size) {
  constexpr Index kLeastLaneWork = 1 << 20;
  const Index n = a.cols();
  const Index lanes = n > 4 * kProductBlock ? 1
                                            : std::clamp<Index>(a.size() * n / kLeastLaneWork, 1,
                                                                a.rows() > 16 * n ? 8 : 2);
  std::vector<Matrix> sums(lanes);
  parallel_for(lanes, [&](Index lane) {
    const Index first = a.rows() * lane / lanes;
    add_gram(a.middleRows(first, a.rows() * (lane + 1) / lanes - first),
             sums[lane].setZero(size, size).topLeftCorner(n, n));
  });
  for (Index lane = 1; lane < lanes; ++lane) {
    sums[0].triangularView<Eigen::Lower>() += sums[lane];
  }
  return std::move(sums[0]);
}

void subtract_symmetric(const MatrixView& a, const MatrixView& b, MatrixSpan lower) {
  const Index n = lower.rows();
  Matrix left(n, 2 * a.cols());
  Matrix right(n, 2 * a.cols());
  left << a, b;
  right << b, a;
  parallel_blocks(n, kProductBlock / 4, [&](Index first, Index size) {
    const BlasScope scope;
    cblas_dsyr2k(CblasColMajor, CblasLower, CblasNoTrans, size, a.cols(), -1, a.data() + first,
                 stride_of(a), b.data() + first, stride_of(b), 1, &lower(first, first),
                 stride_of(lower));
    if (const Index below = n - first - size; below > 0) {
      multiply_serially(lower.block(first + size, first, below, size), 1, -1,
                        left.bottomRows(below), transposed(right.middleRows(first, size)));
    }
  });
}

Matrix symmetric_product(const MatrixView& lower, const MatrixView& x) {
  // A narrow panel is still in the cache when its mirror image needs it.
  constexpr Index kPanel = 32;
  const Index n = lower.rows();
  const Index lanes = std::clamp<Index>(n / 128, 1, 8);
  std::vector<Matrix> sums(lanes);
  parallel_for(lanes, [&](Index lane) {
    const BlasScope scope;
    Matrix& sum = sums[lane].setZero(n, x.cols());
    for (Index first = lane * kPanel; first < n; first += lanes * kPanel) {
      const Index size = std::min(kPanel, n - first);
      const Matrix corner = lower.block(first, first, size, size).selfadjointView<Eigen::Lower>();
      multiply_serially(sum.middleRows(first, size), 1, 1, corner, x.middleRows(first, size));
      if (const Index below = n - first - size; below > 0) {
        const auto panel = lower.block(first + size, first, below, size);
        multiply_serially(sum.middleRows(first, size), 1, 1, transposed(panel),
                          x.bottomRows(below));
        multiply_serially(sum.bottomRows(below), 1, 1, panel, x.middleRows(first, size));
      }
    }
  });
  for (Index lane = 1; lane < lanes; ++lane) {
    sums[0] += sums[lane];
  }
  return sums[0];
}

double symmetric_norm(const MatrixView& lower) {
  // The first columns are almost whole, and an order of magnitude is all that is asked.
  constexpr Index kColumns = 64;
  const Index n = lower.rows();
  double norm = n > 0 ? lower.diagonal().cwiseAbs().maxCoeff() : 0;
  for (Index j = 0; j < std::min(n, kColumns); ++j) {
    norm = std::max(norm, lower.col(j).tail(n - j).lpNorm<1>());
  }
  return norm;
}

}  // namespace rbfn::internal
