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
#include "rbfn/linalg/blas_scope.hpp"

namespace rbfn::internal {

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
