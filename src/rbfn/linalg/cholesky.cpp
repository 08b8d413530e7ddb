#include "rbfn/linalg/cholesky.hpp"

#include <algorithm>
#include <cmath>
#include <random>
#include <type_traits>

#include "rbfn/core/large_matrix.hpp"
#include "rbfn/core/parallel.hpp"
#include "rbfn/core/progress.hpp"
#include "rbfn/linalg/lapack.hpp"

namespace rbfn::internal {
namespace {

template <class Real>
using Dense = Eigen::Matrix<Real, Eigen::Dynamic, Eigen::Dynamic>;
template <class Real>
using Span = Eigen::Ref<Dense<Real>>;
template <class Real>
using View = Eigen::Ref<const Dense<Real>>;

/// The routine for this precision.
template <class Real, class Single, class Double>
constexpr auto pick(Single for_float, Double for_double) {
  if constexpr (std::is_same_v<Real, float>) {
    return for_float;
  } else {
    return for_double;
  }
}

/// c -= a * b, with either factor transposed.
template <class Real>
void subtract_product(Span<Real> c, const View<Real>& a, CBLAS_TRANSPOSE form_a,
                      const View<Real>& b, CBLAS_TRANSPOSE form_b) {
  pick<Real>(cblas_sgemm, cblas_dgemm)(
      CblasColMajor, form_a, form_b, c.rows(), c.cols(), form_a == CblasTrans ? a.rows() : a.cols(),
      -1, a.data(), stride_of(a), b.data(), stride_of(b), 1, c.data(), stride_of(c));
}

template <class Real>
void solve_triangle(const View<Real>& lower, CBLAS_SIDE side, CBLAS_TRANSPOSE form, Span<Real> b) {
  const BlasScope scope;
  if (b.size() == 0) {
    return;
  }
  if (side == CblasLeft && b.cols() == 1) {
    pick<Real>(cblas_strsv, cblas_dtrsv)(CblasColMajor, CblasLower, form, CblasNonUnit, b.rows(),
                                         lower.data(), stride_of(lower), b.data(), 1);
    return;
  }
  pick<Real>(cblas_strsm, cblas_dtrsm)(CblasColMajor, side, CblasLower, form, CblasNonUnit,
                                       b.rows(), b.cols(), 1, lower.data(), stride_of(lower),
                                       b.data(), stride_of(b));
}

template <class Real>
void solve_columns(const View<Real>& lower, CBLAS_TRANSPOSE form, Span<Real> b) {
  parallel_blocks(b.cols(), b.cols() <= 2 ? 1 : 128, [&](Index first, Index size) {
    solve_triangle<Real>(lower, CblasLeft, form, b.middleCols(first, size));
  });
}

template <class Real>
bool factor_corner(Span<Real> corner) {
  const BlasScope scope;
  return pick<Real>(LAPACKE_spotrf_work, LAPACKE_dpotrf_work)(
             LAPACK_COL_MAJOR, 'L', corner.rows(), corner.data(), stride_of(corner)) == 0 &&
         corner.diagonal().allFinite();
}

/// Right-looking. The item that updates the next corner also factors it, while the other threads
/// go on, so no step is serial.
template <class Real>
bool factor_in_panels(Span<Real> a) {
  const Index n = a.rows();
  if (n <= 160) {
    return n == 0 || factor_corner<Real>(a);
  }
  const Index width = n < 1200 ? 64 : n < 3000 ? 128 : 256;
  bool definite = factor_corner<Real>(a.topLeftCorner(width, width));
  for (Index done = width; definite && done < n; done += width) {
    const Index rest = n - done;
    report("factoring", 1 - std::pow(static_cast<double>(rest) / static_cast<double>(n), 3));
    auto panel = a.block(done, done - width, rest, width);
    auto trailing = a.bottomRightCorner(rest, rest);
    parallel_blocks(rest, width, [&](Index first, Index size) {
      solve_triangle<Real>(a.block(done - width, done - width, width, width), CblasRight,
                           CblasTrans, panel.middleRows(first, size));
    });
    // Wider updates repack the panel less often; narrower ones share out better near the end.
    const Index stripe = rest > 12 * width ? 2 * width : width;
    parallel_blocks(rest, stripe, [&](Index first, Index size) {
      const BlasScope scope;
      pick<Real>(cblas_ssyrk, cblas_dsyrk)(CblasColMajor, CblasLower, CblasNoTrans, size, width, -1,
                                           &panel(first, 0), stride_of(a), 1,
                                           &trailing(first, first), stride_of(a));
      if (const Index below = rest - first - size; below > 0) {
        subtract_product<Real>(trailing.block(first + size, first, below, size),
                               panel.bottomRows(below), CblasNoTrans, panel.middleRows(first, size),
                               CblasTrans);
      }
      if (first == 0) {
        const Index next = std::min(width, size);
        definite = factor_corner<Real>(trailing.topLeftCorner(next, next));
      }
    });
  }
  report("factoring", 1);
  return definite;
}

}  // namespace

bool cholesky(MatrixSpan lower) { return factor_in_panels<double>(lower); }
bool cholesky(Eigen::Ref<Eigen::MatrixXf> lower) { return factor_in_panels<float>(lower); }

std::vector<Index> pivoted_cholesky(MatrixSpan lower, double least) {
  const BlasScope scope;
  std::vector<lapack_int> order(lower.rows());
  Vector work(2 * lower.rows());
  lapack_int rank = 0;
  LAPACKE_dpstrf_work(LAPACK_COL_MAJOR, 'L', lower.rows(), lower.data(), stride_of(lower),
                      order.data(), &rank, least, work.data());
  std::vector<Index> rows(rank);
  std::transform(order.begin(), order.begin() + rank, rows.begin(),
                 [](Index row) { return row - 1; });
  return rows;
}

void solve_lower(const MatrixView& lower, MatrixSpan b) {
  solve_columns<double>(lower, CblasNoTrans, b);
}

void solve_lower_transposed(const MatrixView& lower, MatrixSpan b) {
  solve_columns<double>(lower, CblasTrans, b);
}

void cholesky_solve(const MatrixView& lower, MatrixSpan b) {
  solve_lower(lower, b);
  solve_lower_transposed(lower, b);
}

void cholesky_solve(const Eigen::Ref<const Eigen::MatrixXf>& lower, Eigen::Ref<Eigen::MatrixXf> b) {
  solve_columns<float>(lower, CblasNoTrans, b);
  solve_columns<float>(lower, CblasTrans, b);
}

void whiten_rows(const MatrixView& lower, MatrixSpan rows) {
  parallel_blocks(rows.rows(), 512, [&](Index first, Index size) {
    solve_triangle<double>(lower, CblasRight, CblasTrans, rows.middleRows(first, size));
  });
}

void multiply_lower(const MatrixView& lower, MatrixSpan b) {
  const Index n = lower.rows();
  parallel_blocks(n, 256, [&](Index first, Index size) {
    const BlasScope scope;
    cblas_dtrmm(CblasColMajor, CblasLeft, CblasLower, CblasNoTrans, CblasNonUnit, n - first, size,
                1, lower.col(first).data() + first, stride_of(lower), &b(first, first),
                stride_of(b));
  });
}

void invert_lower(MatrixSpan lower) {
  const BlasScope scope;
  require_success("dtrtri", LAPACKE_dtrtri_work(LAPACK_COL_MAJOR, 'L', 'N', lower.rows(),
                                                lower.data(), stride_of(lower)));
  lower.triangularView<Eigen::StrictlyUpper>().setZero();
}

Matrix lower_gram(Matrix lower) {
  const BlasScope scope;
  require_success("dlauum", LAPACKE_dlauum_work(LAPACK_COL_MAJOR, 'L', lower.rows(), lower.data(),
                                                stride_of(lower)));
  lower.triangularView<Eigen::StrictlyUpper>() = lower.transpose();
  return lower;
}

void multiply_by_lower(const MatrixView& lower, bool transpose, MatrixSpan b) {
  const BlasScope scope;
  cblas_dtrmm(CblasColMajor, CblasLeft, CblasLower, transpose ? CblasTrans : CblasNoTrans,
              CblasNonUnit, b.rows(), b.cols(), 1, lower.data(), stride_of(lower), b.data(),
              stride_of(b));
}

Matrix inverse_factor_columns(const MatrixView& lower, Index first, Index count) {
  const Index rest = lower.rows() - first;
  Matrix columns = Matrix::Zero(rest, count);
  columns.diagonal().setOnes();
  solve_triangle<double>(lower.bottomRightCorner(rest, rest), CblasLeft, CblasNoTrans, columns);
  return columns;
}

Matrix cholesky_inverse(const MatrixView& lower) {
  const Index n = lower.rows();
  Matrix inverse = large_matrix(n, n);
  parallel_blocks(n, n < 600 ? 32 : 64, [&](Index first, Index size) {
    const Index rest = n - first;
    Matrix columns = inverse_factor_columns(lower, first, size);
    solve_triangle<double>(lower.bottomRightCorner(rest, rest), CblasLeft, CblasTrans, columns);
    inverse.block(first, first, size, rest) = columns.transpose();
    inverse.block(first, first, rest, size) = columns;
  });
  return inverse;
}

Vector condition_probe(Index size) {
  // Seeding a RandomStream would take as long as a small solve.
  std::minstd_rand engine(20'231'117);  // NOLINT(bugprone-random-generator-seed): it must repeat.
  Vector probe(size);
  for (double& value : probe) {
    value = static_cast<double>(engine()) / std::minstd_rand::modulus - 0.5;
  }
  return probe;
}

double least_eigenvalue(const VectorView& probe, const VectorView& solution) {
  return probe.dot(solution) / solution.squaredNorm();
}

}  // namespace rbfn::internal
