#include "rbfn/linalg/eigensystem.hpp"

#include <algorithm>

#include "rbfn/core/large_matrix.hpp"
#include "rbfn/core/parallel.hpp"
#include "rbfn/core/progress.hpp"
#include "rbfn/linalg/lapack.hpp"
#include "rbfn/linalg/products.hpp"

namespace rbfn::internal {
namespace {

/// b = Q b for dsytrd's Q. As dormtr, which threads cannot share: it writes into the reflectors.
void reflect_back(const Matrix& reflectors, const Vector& scales, Matrix& b) {
  constexpr Index kGroup = 48;
  const Index count = reflectors.rows() - 1;
  for (Index first = (block_count(count, kGroup) - 1) * kGroup; first >= 0; first -= kGroup) {
    const Index size = std::min(kGroup, count - first);
    const Index rows = count - first;
    const Matrix v =
        reflectors.block(first + 1, first, rows, size).triangularView<Eigen::UnitLower>();
    Matrix t = Matrix::Zero(size, size);
    {
      const BlasScope scope;
      LAPACKE_dlarft_work(LAPACK_COL_MAJOR, 'F', 'C', rows, size, v.data(), rows,
                          scales.data() + first, t.data(), size);
    }
    parallel_blocks(b.cols(), 128, [&](Index column, Index columns) {
      auto part = b.block(first + 1, column, rows, columns);
      multiply_into(part, 1, -1, v, product(t, product(transposed(v), part)));
    });
  }
}

}  // namespace

void check_eigensystem_size(Index size) {
  // dstedc takes n^2 + 4 n + 1 values.
  require_workspace("an eigendecomposition", size, 46'338);
}

Eigensystem symmetric_eigensystem(Matrix lower) {
  const Index n = lower.rows();
  check_eigensystem_size(n);
  Eigensystem system{Vector(n), large_matrix(n, n)};
  if (n == 0) {
    return system;
  }
  // The steps of dsyevd, so that the last can run in parallel.
  Vector subdiagonal(n);
  Vector scales(n);
  report("finding eigenvalues", 0);
  {
    const BlasScope scope;
    require_success("dsytrd",
                    LAPACKE_dsytrd(LAPACK_COL_MAJOR, 'L', n, lower.data(), n, system.values.data(),
                                   subdiagonal.data(), scales.data()));
    require_success("dstedc", LAPACKE_dstedc(LAPACK_COL_MAJOR, 'I', n, system.values.data(),
                                             subdiagonal.data(), system.vectors.data(), n));
  }
  reflect_back(lower, scales, system.vectors);
  report("finding eigenvalues", 1);
  return system;
}

}  // namespace rbfn::internal
