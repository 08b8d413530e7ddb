#include "rbfn/linalg/svd.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <vector>

#include "rbfn/core/parallel.hpp"
#include "rbfn/core/progress.hpp"
#include "rbfn/linalg/lapack.hpp"
#include "rbfn/linalg/products.hpp"
#include "rbfn/linalg/small_svd_simd.hpp"

namespace rbfn::internal {
namespace {

std::optional<ProjectedSvd> svd_in_cache(const MatrixView& a, const MatrixView& y) {
  const auto padded = [](Index size) {
    return block_count(size, simd::kSvdPadding) * simd::kSvdPadding;
  };
  const Index m = a.cols();
  const Index rows = padded(std::max(a.rows(), m));
  // A power of two changes no digit, and keeps the sums of squares in range.
  const double largest = a.cwiseAbs().maxCoeff();
  const double unit = std::isnormal(largest) ? std::ldexp(1.0, std::ilogb(largest)) : 0;
  if (unit == 0) {
    return std::nullopt;
  }

  const Index used = m + y.cols();
  Matrix work = Matrix::Zero(rows + padded(m), used + 3);
  work.topLeftCorner(a.rows(), m) = a * (1 / unit);
  work.block(rows, 0, m, m).diagonal().setOnes();
  work.block(0, m, y.rows(), y.cols()) = y;
  double* const values = work.col(used).data();
  if (!simd::small_svd({work.data(), rows, work.rows(), m, y.cols(), values,
                        work.col(used + 1).data(), work.col(used + 2).data()})) {
    return std::nullopt;
  }

  std::vector<Index> order(m);
  std::ranges::iota(order, 0);
  std::ranges::sort(order, std::greater{}, [&](Index j) { return std::abs(values[j]); });
  ProjectedSvd svd{Vector(m), Matrix(m, m), Matrix(m, y.cols())};
  for (Index k = 0; k < m; ++k) {
    const Index j = order[k];
    svd.singular_values(k) = k < a.rows() ? unit * std::abs(values[j]) : 0;
    svd.v.col(k) = std::copysign(1.0, values[j]) * work.col(j).segment(rows, m);
    svd.projections.row(k) = work.row(j).segment(m, y.cols());
  }
  return svd;
}

ProjectedSvd svd_by_lapack(const MatrixView& a, const MatrixView& y) {
  const Index m = a.cols();
  const Index n = std::max(a.rows(), m);
  check_svd_size(m);
  Matrix u = Matrix::Zero(n, m);
  u.topRows(a.rows()) = a;
  ProjectedSvd svd{Vector(m), Matrix(m, m), {}};
  report("finding singular values", 0);
  {
    const BlasScope scope;
    require_success("dgesdd",
                    LAPACKE_dgesdd(LAPACK_COL_MAJOR, 'O', n, m, u.data(), stride_of(u),
                                   svd.singular_values.data(), nullptr, 1, svd.v.data(), m));
  }
  report("finding singular values", 1);
  svd.v.transposeInPlace();
  svd.projections = product(transposed(u.topRows(a.rows())), y);
  return svd;
}

}  // namespace

ProjectedSvd projected_svd(const MatrixView& a, const MatrixView& y) {
  constexpr Index kMostColumns = 128;
  constexpr Index kMostRows = 512;
  if (a.size() > 0 && a.cols() <= kMostColumns && a.rows() <= kMostRows && y.cols() <= 16) {
    if (std::optional<ProjectedSvd> svd = svd_in_cache(a, y)) {
      return std::move(*svd);
    }
  }
  return svd_by_lapack(a, y);
}

void check_svd_size(Index columns) {
  // dgesdd's manual asks for 5 m^2 + 7 m values.
  require_workspace("an SVD", columns, 20'723);
}

}  // namespace rbfn::internal
