#pragma once

#include <filesystem>
#include <string>

#include "rbfn/core/internal.hpp"

namespace rbfn::internal {

/// The whole of a UTF-8 file, without a byte-order mark. Throws DataError if it cannot be read.
[[nodiscard]] std::string read_text(const std::filesystem::path& path);

}  // namespace rbfn::internal
