#pragma once

#include <functional>
#include <string_view>

#include "rbfn/core/internal.hpp"
#include "rbfn/core/matrix.hpp"

namespace rbfn::internal {

/// Throws MemoryError if `count` more dense rows x columns matrices exceed the available memory.
void require_memory(Index rows, Index columns, double count, std::string_view way_out);

/// parallel_for for jobs that may each need much memory, such as the folds of a validation. Jobs
/// that run together get equal shares of it. One that needs more starts again among fewer, and at
/// last alone, so a job must have no effect until it has all its memory.
void parallel_jobs(Index count, const std::function<void(Index)>& job);

}  // namespace rbfn::internal
