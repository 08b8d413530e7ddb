#include "study/study_file.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "plot/figures.hpp"
#include "rbfn/io/option_tables.hpp"
#include "rbfn/tables/read_text.hpp"
#include "study/study_section.hpp"

namespace rbfn::study {
namespace {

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
