#pragma once

#include <sys/mman.h>

#include <algorithm>
#include <cstdint>

#include "rbfn/core/internal.hpp"
#include "rbfn/core/matrix.hpp"
#include "rbfn/core/parallel.hpp"

namespace rbfn::internal {

/// An uninitialised matrix on huge pages, where the system has them. With small pages, first
/// touching a kernel matrix costs several times as much as computing it.
template <class Dense = Matrix>
[[nodiscard]] Dense large_matrix(Index rows, Index columns) {
  Dense matrix(rows, columns);
#ifdef MADV_HUGEPAGE
  constexpr std::size_t kHugePage = std::size_t{1} << 21U;
  const std::size_t bytes = matrix.size() * sizeof(typename Dense::Scalar);
  if (bytes >= 2 * kHugePage) {
    const std::size_t gap = -reinterpret_cast<std::uintptr_t>(matrix.data()) % kHugePage;
    madvise(reinterpret_cast<char*>(matrix.data()) + gap, bytes - gap, MADV_HUGEPAGE);
  }
#endif
  return matrix;
}

/// The threads share the cost of first touching it.
[[nodiscard]] inline Matrix large_zeros(Index rows, Index columns) {
  constexpr Index kValuesAtOnce = 1 << 19;
  Matrix matrix = large_matrix(rows, columns);
  parallel_blocks(matrix.size(), kValuesAtOnce,
                  [&](Index first, Index count) { std::fill_n(matrix.data() + first, count, 0); });
  return matrix;
}

}  // namespace rbfn::internal
