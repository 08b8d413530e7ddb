#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "rbfn/core/error.hpp"
#include "rbfn/core/internal.hpp"
#include "rbfn/core/names.hpp"

namespace rbfn::internal {

/// An option that is set from text, on the command line or in a study file. It refers to the
/// variable that it sets, which must outlive it.
struct Setting {
  /// As on the command line, without the dashes in front.
  std::string name;
  /// What the help shows for the value. Empty for a switch, which takes "true" or "false".
  std::string value;
  std::string help;
  /// Throws OptionError for text that it cannot read.
  std::function<void(std::string_view)> set;
  bool repeatable = false;
};

using Settings = std::vector<Setting>;

/// The setting of this name, where '_' and '-' are the same, or nullptr.
[[nodiscard]] const Setting* find_setting(const Settings& settings, std::string_view name);

/// Sets one option by name. Throws an OptionError that lists the names if there is no such option.
void apply_setting(const Settings& settings, std::string_view name, std::string_view text);

[[nodiscard]] double parse_number(std::string_view name, std::string_view text);
[[nodiscard]] std::int64_t parse_whole(std::string_view name, std::string_view text,
                                       std::int64_t least, std::int64_t greatest);
[[nodiscard]] bool parse_switch(std::string_view name, std::string_view text);
/// Numbers with commas between them.
[[nodiscard]] std::vector<double> parse_numbers(std::string_view name, std::string_view text);

/// Reads a switch, a number, an enumeration's name or text into the variable.
template <class Value>
void parse_into(Value& variable, std::string_view name, std::string_view text) {
  if constexpr (std::is_same_v<Value, bool>) {
    variable = parse_switch(name, text);
  } else if constexpr (std::is_enum_v<Value>) {
    variable = from_name<Value>(name, text);
  } else if constexpr (std::is_integral_v<Value>) {
    using Limits = std::numeric_limits<Value>;
    variable = static_cast<Value>(parse_whole(name, text, Limits::min(), Limits::max()));
  } else if constexpr (std::is_floating_point_v<Value>) {
    variable = parse_number(name, text);
  } else {
    if (text.empty()) {
      throw OptionError(std::string(name) + " is empty; give it a value");
    }
    variable = text;
  }
}

template <class Value>
void parse_into(std::optional<Value>& variable, std::string_view name, std::string_view text) {
  parse_into(variable.emplace(), name, text);
}

/// The setting for a variable that parse_into can read.
template <class Value>
[[nodiscard]] Setting setting(const std::string& name, std::string value, std::string help,
                              Value& variable) {
  return {name, std::move(value), std::move(help),
          [&variable, name](std::string_view text) { parse_into(variable, name, text); }};
}

/// A setting that can be given many times, and adds to a list each time.
[[nodiscard]] Setting setting(const std::string& name, std::string value, std::string help,
                              std::vector<std::string>& list);

/// "a|b|c" for an enumeration.
template <class Enum>
[[nodiscard]] std::string choices(std::string_view between = "|") {
  std::string text;
  for (const std::string_view name : names_of(Enum{})) {
    text.append(text.empty() ? "" : between).append(name);
  }
  return text;
}

}  // namespace rbfn::internal
