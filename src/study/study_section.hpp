#pragma once

#include <toml++/toml.h>

#include <string>
#include <string_view>
#include <vector>

#include "rbfn/core/error.hpp"
#include "rbfn/io/setting.hpp"

// The tables of a study file as settings and grids, whatever they mean. Errors name their line.

namespace rbfn::study {

/// A key and its value as text. A list has several texts.
struct Entry {
  std::string key;
  std::vector<std::string> texts;
  toml::source_position position;
};

/// The values that one key of a grid takes.
using Axis = std::vector<Entry>;

[[nodiscard]] toml::table parse_toml(std::string_view text);

/// An empty table if the key is not there.
[[nodiscard]] const toml::table& table_at(const toml::table& parent, std::string_view key);

[[noreturn]] void refuse(const toml::source_position& position, std::string_view cause);

template <class Action>
void at_line(const toml::source_position& position, const Action& action) {
  try {
    action();
  } catch (const OptionError& error) {
    refuse(position, error.what());
  }
}

/// Refuses any other key. `place` names the table in the message.
void allow_only(const toml::table& table, std::string_view place,
                const std::vector<std::string>& known);

/// The texts with commas between them, as the command takes a list.
[[nodiscard]] std::string joined(const Entry& entry);

void apply(const Entry& entry, const Settings& settings, std::string_view place);

/// A table's plain settings, and the axes of its grid in the file's order.
struct Section {
  std::vector<Entry> entries;
  std::vector<Axis> axes;
  toml::source_position position;

  Section(const toml::table& table, bool has_grid);

  /// Appends its content in a form that does not depend on the file's layout.
  void describe(std::string& canonical, std::string_view name) const;
  void require_few_points() const;
  /// Every choice of one value from each axis. The last axis changes fastest.
  [[nodiscard]] std::vector<std::vector<Entry>> points() const;
  void apply_all(const Settings& settings, std::string_view place,
                 const std::vector<Entry>& point = {}) const;
};

}  // namespace rbfn::study
