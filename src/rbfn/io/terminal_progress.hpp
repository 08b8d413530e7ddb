#pragma once

#include "rbfn/core/internal.hpp"
#include "rbfn/core/progress.hpp"

namespace rbfn::internal {

/// Shows work that lasts on one line of standard error, if that is a terminal, and clears the line
/// when a stage is done or the last copy of the function is destroyed.
[[nodiscard]] Progress terminal_progress();

}  // namespace rbfn::internal
