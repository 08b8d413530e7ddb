#include "rbfn/io/split_cbor.hpp"

#include <cstdint>

#include "rbfn/core/error.hpp"

namespace rbfn::internal {

SplitCbor split_cbor(std::string_view bytes) {
  enum Major { kBytes = 2, kText = 3 };
  SplitCbor split;
  const char* copied_to = bytes.begin();
  while (!bytes.empty()) {
    // An item starts with its type, and a number in the low bits or in the next 1 to 8 bytes.
    const auto first = static_cast<unsigned char>(bytes[0]);
    const unsigned major = first >> 5U;
    const unsigned low = first & 31U;
    const std::string_view head =
        bytes.substr(0, low < 24 || low > 27 ? 1 : 1 + (1U << (low - 24)));
    std::uint64_t number = low < 24 ? low : 0;
    for (const unsigned char byte : head.substr(1)) {
      number = number << 8U | byte;
    }
    bytes.remove_prefix(head.size());
    const bool is_string = major == kBytes || major == kText;
    if (is_string && (low > 27 || number > bytes.size())) {
      throw DataError("it is cut short, or has a string of no stated length");
    }
    const std::string_view content = bytes.substr(0, is_string ? number : 0);
    bytes.remove_prefix(content.size());
    if (major == kBytes) {
      split.frame.append(copied_to, head.begin()).push_back(static_cast<char>(kBytes << 5U));
      split.byte_strings.push_back(content);
      copied_to = bytes.begin();
    }
  }
  split.frame.append(copied_to, bytes.begin());
  return split;
}

}  // namespace rbfn::internal
