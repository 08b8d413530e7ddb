#pragma once

#include "rbfn/core/internal.hpp"
#include "rbfn/data/table.hpp"

namespace rbfn::internal {

/// Whether a column names rows rather than describes them.
enum class Identifier {
  no,
  /// Its values alone suggest it, and 0, 1, 2 ... may as well be a time or a position.
  perhaps,
  /// Its name and its values agree, or it is text that hardly ever repeats.
  yes,
};

[[nodiscard]] Identifier is_identifier(const Table& table, std::size_t column);

}  // namespace rbfn::internal
