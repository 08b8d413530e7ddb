#include "study/study_section.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "rbfn/data/range.hpp"

namespace rbfn::study {
namespace {

constexpr std::size_t kMostPoints = 100'000;
// toml++ limits the nesting of values, but recurses on that of dotted keys.
constexpr std::ptrdiff_t kMostDotsInKeys = 5'000;

std::string underscored(std::string name) {
  std::ranges::replace(name, '-', '_');
  return name;
}

[[noreturn]] void refuse_key(const toml::source_position& position, std::string_view key,
                             std::string_view place, const std::vector<std::string>& known) {
  refuse(position, fmt::format("unknown key '{}' in {}; use one of {}", key, place,
                               underscored(fmt::format("{}", fmt::join(known, ", ")))));
}

std::string text_of(std::string_view key, const toml::node& node) {
  if (const auto* text = node.as_string()) {
    return text->get();
  }
  if (const auto* whole = node.as_integer()) {
    return std::to_string(whole->get());
  }
  if (const auto* number = node.as_floating_point()) {
    return fmt::format("{}", number->get());
  }
  if (const auto* flag = node.as_boolean()) {
    return flag->get() ? "true" : "false";
  }
  refuse(node.source().begin,
         fmt::format("{} takes text, a number, true or false; only a grid holds ranges", key));
}

Entry entry_of(std::string_view key, const toml::node& node) {
  Entry entry{underscored(std::string(key)), {}, node.source().begin};
  if (const toml::array* list = node.as_array()) {
    for (const toml::node& item : *list) {
      entry.texts.push_back(text_of(key, item));
    }
  } else {
    entry.texts.push_back(text_of(key, node));
  }
  return entry;
}

/// {from, to, step} counts up evenly, and {from, to, count} in equal ratios.
Axis expand_range(std::string_view key, const toml::table& range) {
  allow_only(range, "a range", {"from", "to", "step", "count"});
  const auto number = [&](const char* name, double unset) {
    return range.contains(name) ? range[name].value_or<double>(NAN) : unset;
  };
  const double from = number("from", NAN);
  const double to = number("to", NAN);
  const Range values = range.contains("count")
                           ? Range::by_ratio(from, to, number("count", NAN), kMostPoints)
                           : Range::by_step(from, to, number("step", 1), kMostPoints);
  if (values.count == 0 || (values.in_ratios && range.contains("step"))) {
    refuse(
        range.source().begin,
        fmt::format("the range of {} needs from <= to, and either step > 0 or, for equal ratios, "
                    "from > 0 and count >= 2; it may have {} values",
                    key, kMostPoints));
  }
  Axis axis;
  for (Index step = 0; step < values.count; ++step) {
    axis.push_back({underscored(std::string(key)),
                    {fmt::format("{:.12g}", values.at(step))},
                    range.source().begin});
  }
  return axis;
}

}  // namespace

toml::table parse_toml(std::string_view text) {
  for (std::size_t first = 0, line = 1; first < text.size(); ++line) {
    const std::string_view whole = text.substr(first, text.find('\n', first) - first);
    if (std::ranges::count(whole, '.') > kMostDotsInKeys) {
      throw OptionError(
          fmt::format("line {}: more than {} dots; break the line up", line, kMostDotsInKeys));
    }
    first += whole.size() + 1;
  }
  try {
    return toml::parse(text);
  } catch (const toml::parse_error& error) {
    refuse(error.source().begin, error.description());
  }
}

const toml::table& table_at(const toml::table& parent, std::string_view key) {
  static const toml::table empty;
  const toml::node* node = parent.get(key);
  if (node != nullptr && !node->is_table()) {
    refuse(node->source().begin, fmt::format("{} must be a table, such as [{}]", key, key));
  }
  return node == nullptr ? empty : *node->as_table();
}

void refuse(const toml::source_position& position, std::string_view cause) {
  throw OptionError(fmt::format("line {}: {}", position.line, cause));
}

void allow_only(const toml::table& table, std::string_view place,
                const std::vector<std::string>& known) {
  for (const auto& [key, value] : table) {
    if (std::ranges::count(known, key.str()) == 0) {
      refuse_key(key.source().begin, key.str(), place, known);
    }
  }
}

std::string joined(const Entry& entry) { return fmt::format("{}", fmt::join(entry.texts, ",")); }

void apply(const Entry& entry, const Settings& settings, std::string_view place) {
  const Setting* setting = find_setting(settings, entry.key);
  if (setting == nullptr) {
    std::vector<std::string> known;
    std::ranges::transform(settings, std::back_inserter(known), &Setting::name);
    refuse_key(entry.position, entry.key, place, known);
  }
  try {
    std::ranges::for_each(setting->repeatable ? entry.texts : std::vector{joined(entry)},
                          setting->set);
  } catch (const OptionError& error) {
    refuse(entry.position,
           error.what() +
               std::string(entry.texts.size() > 1 ? " (values to try in turn go in a grid)" : ""));
  }
}

Section::Section(const toml::table& table, bool has_grid) : position(table.source().begin) {
  std::set<std::string> keys;
  const auto claim = [&](const Entry& entry) {
    if (!keys.insert(entry.key).second) {
      refuse(entry.position, fmt::format("{} is set twice; keep one", entry.key));
    }
  };
  for (const auto& [key, value] : table) {
    if (!has_grid || key != "grid") {
      claim(entries.emplace_back(entry_of(key, value)));
    }
  }
  for (const auto& [key, values] : table_at(table, "grid")) {
    Axis& axis = axes.emplace_back();
    if (const toml::table* range = values.as_table()) {
      axis = expand_range(key, *range);
    } else if (const toml::array* list = values.as_array(); list != nullptr && !list->empty()) {
      for (const toml::node& value : *list) {
        axis.push_back(entry_of(key, value));
      }
    } else {
      refuse(values.source().begin,
             fmt::format("in a grid, {} takes a list of values or a range", key.str()));
    }
    claim(axis.front());
  }
  std::ranges::sort(axes, [](const Axis& one, const Axis& other) {
    return one.front().position < other.front().position;
  });
}

void Section::describe(std::string& canonical, std::string_view name) const {
  canonical += fmt::format("[{}]\n", name);
  for (const Entry& entry : entries) {
    canonical += fmt::format("{}={}\n", entry.key, joined(entry));
  }
  for (const Axis& axis : axes) {
    for (const Entry& entry : axis) {
      canonical += fmt::format("grid.{}={}\n", entry.key, joined(entry));
    }
  }
}

void Section::require_few_points() const {
  double count = 1;
  for (const Axis& axis : axes) {
    count *= static_cast<double>(axis.size());
  }
  if (count > kMostPoints) {
    refuse(position, fmt::format("the grid has {} points; the limit is {}", count, kMostPoints));
  }
}

std::vector<std::vector<Entry>> Section::points() const {
  std::vector<std::vector<Entry>> result(1);
  for (const Axis& axis : axes) {
    for (const std::vector<Entry>& start : std::exchange(result, {})) {
      for (const Entry& entry : axis) {
        result.emplace_back(start).push_back(entry);
      }
    }
  }
  return result;
}

void Section::apply_all(const Settings& settings, std::string_view place,
                        const std::vector<Entry>& point) const {
  for (const auto* list : {&entries, &point}) {
    for (const Entry& entry : *list) {
      apply(entry, settings, place);
    }
  }
}

}  // namespace rbfn::study
