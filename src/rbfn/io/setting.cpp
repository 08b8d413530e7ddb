#include "rbfn/io/setting.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

namespace rbfn::internal {

const Setting* find_setting(const Settings& settings, std::string_view name) {
  std::string dashed(name);
  std::replace(dashed.begin(), dashed.end(), '_', '-');
  const auto found = std::ranges::find(settings, dashed, &Setting::name);
  return found == settings.end() ? nullptr : &*found;
}

void apply_setting(const Settings& settings, std::string_view name, std::string_view text) {
  if (const Setting* const found = find_setting(settings, name)) {
    found->set(text);
    return;
  }
  std::string names;
  for (const Setting& known : settings) {
    names += (names.empty() ? "" : ", ") + known.name;
  }
  throw OptionError(fmt::format("there is no option '{}'; use one of {}", name, names));
}

double parse_number(std::string_view name, std::string_view text) {
  const std::string_view digits = text.substr(text.starts_with('+') ? 1 : 0);
  double number = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), number);
  if (error != std::errc{} || end != digits.end()) {
    throw OptionError(fmt::format("{} = '{}'; use a number such as 0.5 or 1e-3", name, text));
  }
  return number;
}

std::int64_t parse_whole(std::string_view name, std::string_view text, std::int64_t least,
                         std::int64_t greatest) {
  std::int64_t number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error == std::errc::invalid_argument || end != text.end()) {
    throw OptionError(fmt::format("{} = '{}'; use a whole number", name, text));
  }
  if (error != std::errc{} || number < least || number > greatest) {
    throw OptionError(fmt::format("{} = {}; use {} to {}", name, text, least, greatest));
  }
  return number;
}

bool parse_switch(std::string_view name, std::string_view text) {
  if (text != "true" && text != "yes" && text != "false" && text != "no") {
    throw OptionError(fmt::format("{} = '{}'; use yes or no (true or false)", name, text));
  }
  return text == "true" || text == "yes";
}

std::vector<double> parse_numbers(std::string_view name, std::string_view text) {
  std::vector<double> numbers;
  for (std::size_t first = 0; first <= text.size();) {
    const std::size_t end = std::min(text.find(',', first), text.size());
    first = std::min(text.find_first_not_of(' ', first), end);
    numbers.push_back(parse_number(name, text.substr(first, end - first)));
    first = end + 1;
  }
  return numbers;
}

Setting setting(const std::string& name, std::string value, std::string help,
                std::vector<std::string>& list) {
  return {name, std::move(value), std::move(help),
          [&list](std::string_view text) { list.emplace_back(text); }, true};
}

}  // namespace rbfn::internal
