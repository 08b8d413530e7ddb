#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "rbfn/core/internal.hpp"

namespace rbfn::internal {

/// CBOR (RFC 8949) with its byte strings left empty, and those strings. The JSON library would read
/// them a byte at a time, which takes most of a load; and it recurses without limit on strings in
/// pieces.
struct SplitCbor {
  std::string frame;
  /// Views of the given bytes, in their order.
  std::vector<std::string_view> byte_strings;
};

/// Throws DataError for a string that is cut short or has no stated length.
[[nodiscard]] SplitCbor split_cbor(std::string_view bytes);

}  // namespace rbfn::internal
