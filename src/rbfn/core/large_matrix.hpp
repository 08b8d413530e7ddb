#pragma once

#include <sys/mman.h>

#include <algorithm>
#include <cstdint>

#include "rbfn/core/internal.hpp"
#include "rbfn/core/matrix.hpp"
#include "rbfn/core/parallel.hpp"

namespace rbfn::internal {

/// For memory that is not yet written, where the system has them. With small pages, first touching
/// a kernel matrix costs several times as much as computing it.
inline void prefer_huge_pages([[maybe_unused]] void* first, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
  constexpr std::size_t kHugePage = std::size_t{1} << 21U;
  if (bytes >= 2 * kHugePage) {
    const std::size_t gap = -reinterpret_cast<std::uintptr_t>(first) % kHugePage;
    madvise(static_cast<char*>(first) + gap, bytes - gap, MADV_HUGEPAGE);
  }
#endif
}

/// An uninitialised matrix on huge pages.
template <class Dense = Matrix>
[[nodiscard]] Dense large_matrix(Index rows, Index columns) {
  Dense matrix(rows, columns);
  prefer_huge_pages(matrix.data(), matrix.size() * sizeof(typename Dense::Scalar));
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
