#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "rbfn/validation/grid.hpp"
#include "study/data_source.hpp"
#include "study/protocol_settings.hpp"
#include "study/sweep_settings.hpp"

namespace rbfn::study {

/// A point of a grid: the name and the value of each axis, as text.
using Coordinates = std::vector<std::pair<std::string, std::string>>;

struct DataPoint {
  Coordinates coordinates{};
  DataSource source{};
};

/// One [[models]] table. Its task is that of the data, and so is not set yet.
struct ModelGrid {
  std::string name{};
  Grid grid{};
  std::vector<Coordinates> candidates{};
};

/// One model's grid on one data set.
struct Subject {
  const DataPoint& point;
  const ModelGrid& model;
};

enum class Curves { none, mean, each };
constexpr auto names_of(Curves /*tag*/) {
  return std::to_array<std::string_view>({"none", "mean", "each"});
}

enum class FigureFormat { svg, png, pdf, none };
constexpr auto names_of(FigureFormat /*tag*/) {
  return std::to_array<std::string_view>({"svg", "png", "pdf", "none"});
}

struct Study {
  std::vector<DataPoint> data{};
  std::vector<ModelGrid> models{};
  ProtocolChoice protocol{};
  /// Whether each grid of several candidates gets a nested estimate.
  bool nested = true;
  Curves curves = Curves::mean;
  FigureFormat figures = FigureFormat::svg;
  /// In inches.
  std::optional<double> figure_width{};
  bool save_models = true;
  /// If set, each candidate is swept over seeds and lambdas, and none is chosen.
  std::optional<SweepSettings> sweep{};
  /// Every setting that affects a run, in a form that comments and layout do not change.
  std::string canonical{};
};

/// Paths in the file are relative to its folder. Throws an OptionError that names the line of a
/// mistake.
[[nodiscard]] Study read_study(const std::filesystem::path& path);

}  // namespace rbfn::study
