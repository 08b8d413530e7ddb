

#include "rbfn/data/table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <map>

#include "rbfn/core/error.hpp"
#include "rbfn/tables/text.hpp"

namespace rbfn {

Index Table::line_of(Index row) const {
  const auto after = std::ranges::upper_bound(line_jumps, row, {}, &std::pair<Index, Index>::first);
  return after == line_jumps.begin() ? row + 1 : after[-1].second + row - after[-1].first;
}

std::string Table::place(Index row, std::size_t column) const {
  return fmt::format("line {} (row {}), column '{}'", line_of(row), row + 1,
                     printable(columns[column].name));
}

std::string Table::listed_names() const {
  constexpr std::size_t kMostListed = 20;
  std::string list;
  for (std::size_t column = 0; column < std::min(columns.size(), kMostListed); ++column) {
    list += (column > 0 ? ", " : "") + printable(columns[column].name);
  }
  return columns.size() > kMostListed ? list + ", ..." : list;
}

std::vector<std::optional<std::size_t>> Table::find_each(
    const std::vector<std::string>& names) const {
  std::map<std::string, std::vector<std::size_t>> by_key;
  for (std::size_t column = 0; column < columns.size(); ++column) {
    by_key[text_key(columns[column].name)].push_back(column);
  }
  std::vector<std::optional<std::size_t>> found;
  for (const std::string& name : names) {
    std::vector<std::size_t> alike = by_key[text_key(name)];
    const auto is_exact = [&](std::size_t column) { return columns[column].name == name; };
    if (std::ranges::any_of(alike, is_exact)) {
      std::erase_if(alike, std::not_fn(is_exact));
    }
    if (alike.size() > 1) {
      throw DataError(fmt::format("{}: columns {} and {} are both named '{}'; rename one", source,
                                  alike[0] + 1, alike[1] + 1, printable(name)));
    }
    found.push_back(alike.empty() ? std::nullopt : std::optional(alike[0]));
  }
  return found;
}

std::optional<std::size_t> Table::find(std::string_view name) const {
  return find_each({std::string(name)}).front();
}

std::size_t Table::require(std::string_view option, std::string_view name) const {
  if (const auto column = find(name)) {
    return *column;
  }
  std::size_t position = 0;
  const auto read = std::from_chars(name.begin(), name.end(), position);
  if (read.ptr == name.end() && position >= 1 && position <= columns.size()) {
    return position - 1;
  }
  throw DataError(fmt::format("--{} '{}': {} has no such column; it has {}", option,
                              printable(name), source, listed_names()));
}

}  // namespace rbfn
