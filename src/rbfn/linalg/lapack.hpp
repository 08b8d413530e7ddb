#pragma once

// The BLAS and LAPACK, for the source files of linalg/ alone.

#include <complex>
#define lapack_complex_float std::complex<float>
#define lapack_complex_double std::complex<double>
#include <cblas.h>
#include <lapacke.h>

#include <algorithm>
#include <string_view>

#include "rbfn/core/internal.hpp"
#include "rbfn/core/parallel.hpp"

namespace rbfn::internal {

/// Wraps every call into the BLAS. It holds OpenBLAS to the calling thread, because its own pool
/// would fight parallel_for and change the last bits, and it treats subnormal numbers as 0, because
/// narrow kernels fill a factor with them and many CPUs slow down a hundredfold. Both settings are
/// restored afterwards. It waits while OpenBLAS has all the callers that it can serve.
class BlasScope {
 public:
  BlasScope();
  ~BlasScope();
  BlasScope(const BlasScope&) = delete;
  BlasScope& operator=(const BlasScope&) = delete;

 private:
  /// Other threads could be waiting for this one's place, so a loop within the scope is serial.
  ThreadLimit serial_{1};
  unsigned float_mode_ = 0;
  int openmp_threads_ = 1;
};

/// Throws NumericalError unless LAPACK reported success.
void require_success(std::string_view routine, lapack_int info);

/// Throws DataError if a decomposition has more than `most` columns.
void require_workspace(std::string_view decomposition, std::ptrdiff_t columns, std::ptrdiff_t most);

/// The leading dimension, which the BLAS wants positive even for an empty matrix.
template <class Dense>
[[nodiscard]] int stride_of(const Dense& matrix) {
  return static_cast<int>(std::max<std::ptrdiff_t>({matrix.outerStride(), matrix.rows(), 1}));
}

}  // namespace rbfn::internal
