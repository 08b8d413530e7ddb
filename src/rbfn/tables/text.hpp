#pragma once

#include <string>
#include <string_view>

#include "rbfn/core/internal.hpp"

namespace rbfn::internal {

/// Without the spaces, no-break spaces and line ends around it.
[[nodiscard]] std::string_view trimmed(std::string_view text);

/// What two spellings of one name or label have in common. They may differ in Unicode form, in
/// spaces, in a final period and, unless `keep_case`, in letter case.
[[nodiscard]] std::string text_key(std::string_view text, bool keep_case = false);

/// The length of the longest prefix that is UTF-8 and has no NUL.
[[nodiscard]] std::size_t valid_text_length(std::string_view bytes);

/// With a space for each control character, which a terminal would obey, but for those `kept`.
[[nodiscard]] std::string without_controls(std::string_view text, std::string_view kept = "");

/// For a terminal: on one line, without control characters, and cut short if it is long.
[[nodiscard]] std::string printable(std::string_view text);

/// "1 row", "2 rows".
[[nodiscard]] std::string counted(std::ptrdiff_t count, std::string_view noun);

}  // namespace rbfn::internal
