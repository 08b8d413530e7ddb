#pragma once

#include <span>
#include <string>

#include "rbfn/core/internal.hpp"

namespace rbfn::internal {

// What tells a row of names from the titles above it and the units below it.

/// Whether these words, of a line split at spaces, read as a title or a description.
[[nodiscard]] bool reads_as_prose(std::span<const std::string> words);

/// Whether at least half of the cells that have a text look like units or the names of types.
[[nodiscard]] bool reads_as_units(std::span<const std::string> cells);

}  // namespace rbfn::internal
