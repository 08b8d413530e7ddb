#include "study/study_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <toml++/toml.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "plot/figures.hpp"
#include "rbfn/data/range.hpp"
#include "rbfn/io/option_tables.hpp"
#include "rbfn/tables/read_text.hpp"

namespace rbfn::study {
namespace {

constexpr std::size_t kMostPoints = 100'000;
// toml++ limits the nesting of values, but recurses on that of dotted keys.
constexpr std::ptrdiff_t kMostDotsInKeys = 5'000;

/// A key and its value as text. A list has several texts.
struct Entry {
  std::string key;
  std::vector<std::string> texts;
  toml::source_position position;
};

/// The values that one key of a grid takes.
using Axis = std::vector<Entry>;

[[noreturn]] void refuse(const toml::source_position& position, std::string_view cause) {
  throw OptionError(fmt::format("line {}: {}", position.line, cause));
}

template <class Action>
void at_line(const toml::source_position& position, const Action& action) {
  try {
    action();
  } catch (const OptionError& error) {
    refuse(position, error.what());
  }
}

std::string underscored(std::string name) {
  std::ranges::replace(name, '-', '_');
  return name;
}

[[noreturn]] void refuse_key(const toml::source_position& position, std::string_view key,
                             std::string_view place, const std::vector<std::string>& known) {
  refuse(position, fmt::format("unknown key '{}' in {}; use one of {}", key, place,
                               underscored(fmt::format("{}", fmt::join(known, ", ")))));
}

void allow_only(const toml::table& table, std::string_view place,
                const std::vector<std::string>& known) {
  for (const auto& [key, value] : table) {
    if (std::ranges::count(known, key.str()) == 0) {
      refuse_key(key.source().begin, key.str(), place, known);
    }
  }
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

const toml::table& table_at(const toml::table& parent, std::string_view key) {
  static const toml::table empty;
  const toml::node* node = parent.get(key);
  if (node != nullptr && !node->is_table()) {
    refuse(node->source().begin, fmt::format("{} must be a table, such as [{}]", key, key));
  }
  return node == nullptr ? empty : *node->as_table();
}

/// A table's plain settings, and the axes of its grid in the file's order.
struct Section {
  std::vector<Entry> entries;
  std::vector<Axis> axes;
  toml::source_position position;

  Section(const toml::table& table, bool has_grid) : position(table.source().begin) {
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

  void describe(std::string& canonical, std::string_view name) const {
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

  void require_few_points() const {
    double count = 1;
    for (const Axis& axis : axes) {
      count *= static_cast<double>(axis.size());
    }
    if (count > kMostPoints) {
      refuse(position, fmt::format("the grid has {} points; the limit is {}", count, kMostPoints));
    }
  }

  /// Every choice of one value from each axis. The last axis changes fastest.
  [[nodiscard]] std::vector<std::vector<Entry>> points() const {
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

  void apply_all(const Settings& settings, std::string_view place,
                 const std::vector<Entry>& point = {}) const {
    for (const auto* list : {&entries, &point}) {
      for (const Entry& entry : *list) {
        apply(entry, settings, place);
      }
    }
  }
};

Coordinates coordinates_of(const std::vector<Entry>& point) {
  Coordinates coordinates;
  for (const Entry& entry : point) {
    coordinates.emplace_back(entry.key, joined(entry));
  }
  return coordinates;
}

std::vector<DataPoint> read_data(const Section& section, const std::filesystem::path& folder,
                                 bool sweeps) {
  section.require_few_points();
  std::vector<DataPoint> data;
  for (const std::vector<Entry>& point : section.points()) {
    DataSource source;
    // The kind of source decides which other keys apply.
    for (const auto* list : {&section.entries, &point}) {
      for (const Entry& entry : *list) {
        if (entry.key == "generator" || entry.key == "formula") {
          apply(entry, all_settings_of(source), "[data]");
        }
      }
    }
    section.apply_all(sweeps ? for_sweep(settings_of(source)) : settings_of(source),
                      fmt::format("[data] for {}", source.kind()), point);
    at_line(section.position, [&] { check_source(source); });
    for (auto* const path : {&source.file, &source.test}) {
      if (*path) {
        *path = folder / **path;
      }
    }
    data.push_back({coordinates_of(point), std::move(source)});
  }
  return data;
}

/// Takes out the lambda axis, if one decomposition can serve all its values.
Axis take_lambda_path(std::vector<Axis>& axes) {
  const auto found = std::ranges::find_if(axes, [](const Axis& axis) {
    return axis.front().key == "lambda" && std::ranges::count(axis, "auto", joined) == 0;
  });
  Axis path;
  if (found != axes.end()) {
    path = std::move(*found);
    axes.erase(found);
  }
  return path;
}

ModelGrid read_model(Section section, bool sweeps) {
  section.require_few_points();
  const Axis path = sweeps ? Axis() : take_lambda_path(section.axes);
  ModelGrid model;
  for (const std::vector<Entry>& point : section.points()) {
    FitOptions options;
    Settings settings = rbfn::settings_of(options);
    std::erase_if(settings, [](const Setting& setting) {
      return setting.name == "task" || setting.name == "seed" || setting.name == "threads";
    });
    settings.push_back(setting("name", "", "", model.name));
    section.apply_all(sweeps ? for_sweep(settings) : settings,
                      sweeps ? "the [[models]] of a sweep" : "[[models]]", point);
    if (std::ranges::count(point, "name", &Entry::key) +
            std::ranges::count(point, "model", &Entry::key) >
        0) {
      refuse(section.position, "name and model cannot vary in a grid; add a [[models]] table");
    }
    if (model.name.empty()) {
      model.name = name_of(options.model);
    }
    std::vector<double> lambdas;
    for (const Entry& entry : path) {
      at_line(entry.position, [&] { lambdas.push_back(parse_number("lambda", joined(entry))); });
      model.candidates.emplace_back(coordinates_of(point)).emplace_back("lambda", joined(entry));
    }
    if (path.empty()) {
      model.candidates.push_back(coordinates_of(point));
    }
    at_line(section.position, [&] { model.grid.add(options, lambdas); });
  }
  return model;
}

void read_models(const toml::table& root, Study& study) {
  const toml::node* node = root.get("models");
  if (node == nullptr) {
    throw OptionError("there is no model; add a [[models]] table");
  }
  if (!node->is_array_of_tables()) {
    refuse(node->source().begin, "each model is a [[models]] table, in double brackets");
  }
  for (const toml::node& table : *node->as_array()) {
    const Section section(*table.as_table(), true);
    section.describe(study.canonical, "models");
    ModelGrid model = read_model(section, study.sweep.has_value());
    if (std::ranges::count(study.models, model.name, &ModelGrid::name) > 0) {
      refuse(section.position,
             fmt::format("two models are named '{}'; give each its own name", model.name));
    }
    study.models.push_back(std::move(model));
  }
}

void read_protocol(const Section& section, const std::filesystem::path& folder, Study& study) {
  ProtocolChoice& protocol = study.protocol;
  Settings settings = settings_of(protocol);
  settings.push_back(setting("test-on-fresh", "", "", protocol.test_on_fresh));
  settings.push_back(setting("seed", "", "", protocol.rest.seed));
  settings.push_back(setting("metric", "", "", protocol.rest.metric));
  settings.push_back(setting("nested", "", "", study.nested));
  settings.push_back(setting("inner-folds", "", "", protocol.rest.inner_folds));
  section.apply_all(study.sweep ? sweep_settings_of(protocol) : settings,
                    study.sweep ? "the [protocol] of a sweep" : "[protocol]");
  at_line(section.position, [&] { check_choice(protocol); });
  if (protocol.split_file) {
    protocol.split_file = folder / *protocol.split_file;
  }
}

Study read_root(const toml::table& root, const std::filesystem::path& folder) {
  allow_only(root, "the study, outside any table",
             {"data", "protocol", "models", "sweep", "output"});
  if (!root.contains("data")) {
    throw OptionError("there are no data; add a [data] table with a file or a generator");
  }
  Study study;
  if (root.contains("sweep")) {
    const Section sweep(table_at(root, "sweep"), false);
    sweep.apply_all(settings_of(study.sweep.emplace()), "[sweep]");
    sweep.describe(study.canonical, "sweep");
  }
  const Section data(table_at(root, "data"), true);
  study.data = read_data(data, folder, study.sweep.has_value());
  data.describe(study.canonical, "data");

  const Section protocol(table_at(root, "protocol"), false);
  read_protocol(protocol, folder, study);
  protocol.describe(study.canonical, "protocol");

  read_models(root, study);

  Section(table_at(root, "output"), false)
      .apply_all(
          {setting("curves", "", "", study.curves), setting("figures", "", "", study.figures),
           plot::width_setting(study.figure_width), setting("models", "", "", study.save_models)},
          "[output]");
  study.protocol.rest.curves = study.curves != Curves::none;
  study.canonical += fmt::format("[output]\ncurves={}\n", study.protocol.rest.curves);
  return study;
}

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

}  // namespace

Study read_study(const std::filesystem::path& path) {
  const std::string text = read_text(path);
  try {
    return read_root(parse_toml(text), path.parent_path());
  } catch (const OptionError& error) {
    throw OptionError(fmt::format("{}: {}", path.string(), error.what()));
  }
}

}  // namespace rbfn::study
