#include "rbfn/tables/split_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "rbfn/core/error.hpp"
#include "rbfn/tables/read_text.hpp"

namespace rbfn::internal {
namespace {

constexpr std::string_view kBetweenRows = " \t,;[]\"'";

std::vector<Index> rows_in_line(std::string_view line, Index rows) {
  std::vector<Index> test;
  for (std::size_t first = line.find_first_not_of(kBetweenRows); first < line.size();) {
    const std::string_view word =
        line.substr(first, line.find_first_of(kBetweenRows, first) - first);
    // NumPy saves whole numbers as 8.7e+01.
    double row = 0;
    const auto [end, error] = std::from_chars(word.begin(), word.end(), row);
    if (error != std::errc{} || end != word.end() || row != std::floor(row)) {
      throw DataError(fmt::format("'{:.40}' is no row number; list the test rows only", word));
    }
    if (row < 0 || row >= static_cast<double>(rows)) {
      throw DataError(fmt::format("row {} is out of range: the {} rows count from 0 to {}", word,
                                  rows, rows - 1));
    }
    test.push_back(static_cast<Index>(row));
    first = line.find_first_not_of(kBetweenRows, first + word.size());
  }
  return test;
}

}  // namespace

std::vector<std::vector<Index>> read_split_file(const std::filesystem::path& path, Index rows) {
  const std::string text = read_text(path);
  std::vector<std::vector<Index>> splits;
  Index number = 0;
  Index blank = 0;
  try {
    for (std::size_t first = 0; first < text.size(); ++first) {
      const std::size_t end = std::min(text.find_first_of("\r\n", first), text.size());
      const std::string_view line = std::string_view(text).substr(first, end - first);
      first = end + (text.compare(end, 2, "\r\n") == 0 ? 1 : 0);
      ++number;
      std::vector<Index> test = rows_in_line(line.substr(0, line.find('#')), rows);
      if (test.empty()) {
        blank = splits.empty() || line.find('#') < line.size() ? blank : number;
      } else if (blank > 0) {
        number = blank;
        throw DataError("this split has an empty test part; list its rows, or remove the line");
      } else {
        splits.push_back(std::move(test));
      }
    }
  } catch (const DataError& error) {
    throw DataError(fmt::format("{}: line {}: {}", path.string(), number, error.what()));
  }
  if (splits.empty()) {
    throw DataError(
        fmt::format("{} is empty; list each split's test rows on a line", path.string()));
  }
  return splits;
}

}  // namespace rbfn::internal
