#include "rbfn/tables/text.hpp"

#include <fmt/format.h>
#include <unicode/bytestream.h>
#include <unicode/normalizer2.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <cstdint>
#include <cstring>

#include "rbfn/core/error.hpp"

namespace rbfn::internal {
namespace {

constexpr std::string_view kNoBreakSpace = "\u00A0";

bool is_blank(char letter) { return letter == ' ' || (letter >= '\t' && letter <= '\r'); }

std::string normalized(std::string_view text, bool keep_case) {
  UErrorCode status = U_ZERO_ERROR;
  const auto* const form = keep_case ? icu::Normalizer2::getNFCInstance(status)
                                     : icu::Normalizer2::getNFKCCasefoldInstance(status);
  if (form == nullptr) {
    throw Error(fmt::format("cannot load the Unicode tables: {}", u_errorName(status)));
  }
  std::string result;
  icu::StringByteSink<std::string> sink(&result);
  form->normalizeUTF8(0, {text.data(), static_cast<std::int32_t>(text.size())}, sink, nullptr,
                      status);
  return result;
}

}  // namespace

std::string_view trimmed(std::string_view text) {
  while (!text.empty() && (is_blank(text.front()) || text.starts_with(kNoBreakSpace))) {
    text.remove_prefix(is_blank(text.front()) ? 1 : kNoBreakSpace.size());
  }
  while (!text.empty() && (is_blank(text.back()) || text.ends_with(kNoBreakSpace))) {
    text.remove_suffix(is_blank(text.back()) ? 1 : kNoBreakSpace.size());
  }
  return text;
}

std::string text_key(std::string_view text, bool keep_case) {
  std::string key(trimmed(normalized(text, keep_case)));
  std::ranges::replace_if(key, is_blank, ' ');
  key.erase(std::unique(key.begin(), key.end(), [](char a, char b) { return a == ' ' && b == a; }),
            key.end());
  if (key.size() > 2 && key.back() == '.') {
    key.pop_back();
  }
  // The apostrophe with which CsvText keeps a spreadsheet from running text.
  if (key.starts_with('\'') && key.find_first_of("=+-@") == 1) {
    key.erase(0, 1);
  }
  return key;
}

std::size_t valid_text_length(std::string_view bytes) {
  constexpr std::uint64_t kHighBits = 0x8080808080808080;
  const auto* const data = reinterpret_cast<const std::uint8_t*>(bytes.data());
  const std::size_t size = std::min(bytes.size(), bytes.find('\0'));
  for (std::size_t at = 0; at < size;) {
    if (std::uint64_t word = 0; at + sizeof word <= size) {
      std::memcpy(&word, data + at, sizeof word);
      if ((word & kHighBits) == 0) {
        at += sizeof word;
        continue;
      }
    }
    const std::size_t start = at;
    UChar32 letter = 0;
    U8_NEXT(data, at, size, letter);  // NOLINT(bugprone-inc-dec-in-conditions): ICU's macro.
    if (letter < 0) {
      return start;
    }
  }
  return size;
}

std::string without_controls(std::string_view text, std::string_view kept) {
  std::string shown;
  const auto* const data = reinterpret_cast<const std::uint8_t*>(text.data());
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t start = at;
    UChar32 letter = 0;
    U8_NEXT(data, at, text.size(), letter);  // NOLINT(bugprone-inc-dec-in-conditions): as above.
    const bool is_control = letter < ' ' || (letter >= 0x7F && letter < 0xA0);
    shown += is_control && !kept.contains(text[start]) ? " " : text.substr(start, at - start);
  }
  return shown;
}

std::string printable(std::string_view text) {
  constexpr std::size_t kLongest = 80;
  const std::size_t length = valid_text_length(text.substr(0, kLongest));
  const std::string shown = without_controls(text.substr(0, length));
  return length < text.size() ? shown + "..." : shown;
}

std::string counted(std::ptrdiff_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace rbfn::internal
