#include "rbfn/linalg/indefinite_solve.hpp"

#include <vector>

#include "rbfn/linalg/lapack.hpp"

namespace rbfn::internal {

bool solve_indefinite(MatrixSpan lower, MatrixSpan b) {
  const BlasScope scope;
  std::vector<lapack_int> pivots(lower.rows());
  const lapack_int info = LAPACKE_dsysv(LAPACK_COL_MAJOR, 'L', lower.rows(), b.cols(), lower.data(),
                                        stride_of(lower), pivots.data(), b.data(), stride_of(b));
  require_success("dsysv", std::min(info, 0));
  return info == 0;
}

}  // namespace rbfn::internal
