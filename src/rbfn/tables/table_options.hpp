#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "rbfn/core/matrix.hpp"
#include "rbfn/core/progress.hpp"

namespace rbfn {

/// `space` is any run of spaces and tabs, and `none` is a table of one column.
enum class Separator { tab, semicolon, comma, bar, space, none };
constexpr auto names_of(Separator /*tag*/) {
  return std::to_array<std::string_view>({"tab", "semicolon", "comma", "bar", "space", "none"});
}

enum class DecimalMark { point, comma };
constexpr auto names_of(DecimalMark /*tag*/) {
  return std::to_array<std::string_view>({"point", "comma"});
}

enum class DateOrder { dmy, mdy };
constexpr auto names_of(DateOrder /*tag*/) {
  return std::to_array<std::string_view>({"dmy", "mdy"});
}

/// Whatever is left unset is found from the file.
struct TableOptions {
  /// A name that iconv knows. Empty means UTF-8.
  std::string encoding{};
  std::optional<Separator> separator{};
  std::optional<bool> header{};
  /// Lines at the top that are no part of the table.
  Index skip_lines = 0;
  /// These settle the columns that could be read either way.
  std::optional<DecimalMark> decimal{};
  std::optional<DateOrder> date_order{};
  /// Columns to read as labels whatever they hold, by name or by position from 1.
  std::vector<std::string> categorical{};
  /// Keep labels apart that differ in letter case alone.
  bool exact_labels = false;
  /// More texts that stand for a missing cell, such as "-999".
  std::vector<std::string> missing{};
  /// A row near the top that holds all of these is the header, even if it looks like data.
  std::vector<std::string> known_names{};
  Progress progress{};
};

inline constexpr std::size_t kMostColumns = 100'000;
inline constexpr std::size_t kLongestRow = 16 << 20;
inline constexpr std::size_t kMostLabels = 200'000;

}  // namespace rbfn
