#include "cli/map_grid.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "cli/grid.hpp"
#include "rbfn/core/checks.hpp"
#include "rbfn/core/parallel.hpp"
#include "rbfn/core/progress.hpp"
#include "rbfn/spatial/box_tree.hpp"
#include "rbfn/spatial/point_hierarchy.hpp"
#include "rbfn/tables/text.hpp"

namespace rbfn::cli {
namespace {

constexpr double kMostCells = 1e9;
constexpr Index kCellsAtOnce = 1 << 18;
/// The usual -9999 can be a depth. Single precision holds this value exactly.
constexpr const char* kNoData = "-3.4028234663852886e+38";

/// One of the map's two coordinates.
struct Axis {
  const Variable* input = nullptr;
  /// Its column of x.
  Index column = 0;
  double low = 0;
  Index cells = 0;
};

/// Whether a run of letters in its name is one of the words.
bool is_named(const Variable& input, const std::vector<std::string_view>& words) {
  std::string letters = " " + text_key(input.name) + " ";
  std::ranges::replace_if(letters, [](char letter) { return letter < 'a' || letter > 'z'; }, ' ');
  return std::ranges::any_of(
      words, [&](std::string_view word) { return letters.contains(fmt::format(" {} ", word)); });
}

/// East and north: by their names, or else the first two numeric inputs that are not held.
std::array<Axis, 2> find_axes(const Schema& schema, const std::vector<std::string>& held) {
  std::vector<Axis> free;
  for (Index column = 0; const Variable& input : schema.inputs) {
    const auto holds_it = [&](const std::string& axis) {
      return text_key(axis.substr(0, axis.rfind('='))) == text_key(input.name);
    };
    if (input.type == ColumnType::number && std::ranges::none_of(held, holds_it)) {
      free.push_back({&input, column});
    }
    column += input.width();
  }
  if (free.size() < 2) {
    throw OptionError("--cell-size needs two numeric inputs that --grid does not hold");
  }
  const auto take = [&](const std::vector<std::string_view>& words) -> std::optional<Axis> {
    const auto found =
        std::ranges::find_if(free, [&](const Axis& axis) { return is_named(*axis.input, words); });
    if (found == free.end()) {
      return std::nullopt;
    }
    const Axis axis = *found;
    free.erase(found);
    return axis;
  };
  const std::optional<Axis> north = take({"y", "lat", "latitude", "north", "northing"});
  const std::optional<Axis> east =
      take({"x", "lon", "long", "lng", "longitude", "east", "easting"});
  return {east ? *east : free.front(), north ? *north : free.at(east ? 0 : 1)};
}

/// By default the cells lie on multiples of their size, and cover the training rows.
void place_cells(std::array<Axis, 2>& axes, const MapOptions& options) {
  constexpr double kSlack = 1e-9;
  const double size = options.cell_size.value_or(1);
  double total = 1;
  for (std::size_t k = 0; k < 2; ++k) {
    const bool given = !options.extent.empty();
    axes.at(k).low =
        given ? options.extent[2 * k] : std::floor(axes.at(k).input->least / size + kSlack) * size;
    const double high = given ? options.extent[2 * k + 1] : axes.at(k).input->greatest;
    const double cells = std::max(1.0, std::ceil((high - axes.at(k).low) / size - kSlack));
    if (total *= cells; !(total <= kMostCells)) {
      throw OptionError(fmt::format(
          "the map would have more than {:.0f} cells; use a larger --cell-size", kMostCells));
    }
    axes.at(k).cells = static_cast<Index>(cells);
  }
}

/// A row of x with the other inputs' values.
RowVector held_inputs(const Schema& schema, const std::array<Axis, 2>& axes,
                      std::vector<std::string> held) {
  for (const Axis& axis : axes) {
    held.push_back(axis.input->name + "=0");
  }
  const Grid grid(schema, held);
  if (grid.table().rows > 1) {
    throw OptionError("a map needs one value of each other input; give it with --grid NAME=VALUE");
  }
  RowVector row;
  grid.read([&](const Cells& cells) { row = encode(grid.table(), grid.inputs(), cells, 0, 1).x; });
  return row;
}

/// Which cells are near the data, in the map's own units, or on the globe in degrees of arc.
class Footprint {
 public:
  Footprint(const SavedModel& saved, const std::array<Axis, 2>& axes,
            const std::optional<Matrix>& data, double reach)
      : reach_(reach), encoding_{saved.model.inputs()} {
    const auto* const network = std::get_if<Network>(&saved.model.function());
    const nlohmann::json report = nlohmann::json::parse(saved.report, nullptr, false);
    if (!data && (network == nullptr || !network->parameters().expansions[0].cells.empty() ||
                  (report.contains("center_method") && report["center_method"] != "all"))) {
      throw OptionError(
          "this model does not hold all its rows; for --max-distance, give their table as DATA");
    }
    encoding_ = network == nullptr ? encoding_ : network->parameters().encoding;
    for (Index feature = 0; feature < encoding_.features(); ++feature) {
      if (std::ranges::count(axes, encoding_.input_of(feature), &Axis::column) > 0) {
        features_.push_back(feature);
      }
    }
    if (std::ssize(features_) > kSpaceDimensions) {
      throw OptionError("--max-distance needs coordinates that do not wrap around");
    }
    const Matrix rows =
        data ? encoding_.apply(*data) : network->parameters().expansions[0].terms[0].centers;
    rows_.emplace(rows(Eigen::indexing::all, features_));
  }

  [[nodiscard]] std::vector<Index> near_rows(const Matrix& x) const {
    const Matrix points = encoding_.apply(x)(Eigen::indexing::all, features_);
    Vector distances(x.rows());
    parallel_blocks(x.rows(), 1024, [&](Index first, Index count) {
      for (Index row = first; row < first + count; ++row) {
        distances(row) = rows_.value().distance(space_point(points, row));
      }
    });
    std::vector<Index> near = indices_below(x.rows());
    std::erase_if(near, [&](Index row) { return distances(row) > reach_; });
    return near;
  }

 private:
  double reach_;
  Encoding encoding_;
  std::vector<Index> features_;
  std::optional<PointHierarchy> rows_;
};

Index layer_of(const std::vector<std::string>& names, const SavedModel& saved,
               const MapOptions& options, const PredictionColumns& columns) {
  const Index targets = std::ssize(saved.schema.targets);
  if (options.layer) {
    if (const auto found = std::ranges::find(names, *options.layer); found != names.end()) {
      return found - names.begin();
    }
  } else if (std::ssize(names) == (columns.deviation ? 2 : 1) && targets == 1) {
    return std::ssize(names) - 1;
  }
  throw OptionError(
      fmt::format("a map holds one column; choose --layer from {}", fmt::join(names, ", ")));
}

/// The cells from `first` on, with a line for each row of the map.
std::string cells_text(const VectorView& values, Index first, Index width) {
  std::string text;
  for (Index k = 0; k < values.size(); ++k) {
    // GDAL takes a grid with no decimal point for one of whole numbers.
    text += std::isnan(values(k)) ? kNoData : fmt::format("{:#.9g}", values(k));
    text += (first + k + 1) % width == 0 ? '\n' : ' ';
  }
  return text;
}

}  // namespace

Settings MapOptions::settings() {
  return {
      setting("cell-size", "SIZE", "Write an ESRI ASCII grid with cells of this size", cell_size),
      {"extent", "W,E,S,N", "Its edges (default: around the training rows)",
       [this](std::string_view text) { extent = parse_numbers("extent", text); }},
      setting("max-distance", "D",
              "Leave cells empty that are farther from the training rows, or from DATA",
              max_distance),
      setting("layer", "NAME", "The column to write (default: the prediction, or its --deviation)",
              layer)};
}

void MapOptions::check() const {
  if (!cell_size) {
    if (!extent.empty() || max_distance || layer) {
      throw OptionError("--extent, --max-distance and --layer are for a map; give --cell-size");
    }
    return;
  }
  require_positive("cell-size", *cell_size);
  require_positive("max-distance", max_distance.value_or(1));
  if (!extent.empty() && !(extent.size() == 4 && extent[0] < extent[1] && extent[2] < extent[3])) {
    throw OptionError("--extent takes WEST,EAST,SOUTH,NORTH, with each pair rising");
  }
}

void write_map(const SavedModel& saved, const MapOptions& options, const PredictionColumns& columns,
               const std::vector<std::string>& held, const std::optional<Matrix>& data,
               OutputFile& output) {
  std::array<Axis, 2> axes = find_axes(saved.schema, held);
  place_cells(axes, options);
  const Axis& east = axes[0];
  const Axis& north = axes[1];
  const double size = options.cell_size.value_or(1);
  const RowVector others = held_inputs(saved.schema, axes, held);
  const PredictionTable predictions(saved, columns);
  const Index layer = layer_of(predictions.names(), saved, options, columns);
  std::optional<Footprint> footprint;
  if (options.max_distance) {
    footprint.emplace(saved, axes, data, *options.max_distance);
  }
  output.write(fmt::format(
      "ncols {}\nnrows {}\nxllcorner {:.15g}\nyllcorner {:.15g}\ncellsize {}\nNODATA_value {}\n",
      east.cells, north.cells, east.low, north.low, size, kNoData));
  const Index total = east.cells * north.cells;
  for (Index first = 0; first < total; first += kCellsAtOnce) {
    report("mapping", static_cast<double>(first) / static_cast<double>(total));
    Matrix x = others.replicate(std::min(kCellsAtOnce, total - first), 1);
    for (Index k = 0; k < x.rows(); ++k) {
      // The rows run from north to south.
      const Index row = north.cells - 1 - (first + k) / east.cells;
      x(k, east.column) = east.low + (static_cast<double>((first + k) % east.cells) + 0.5) * size;
      x(k, north.column) = north.low + (static_cast<double>(row) + 0.5) * size;
    }
    const std::vector<Index> near = footprint ? footprint->near_rows(x) : indices_below(x.rows());
    Vector values = Vector::Constant(x.rows(), NAN);
    values(near) = predictions.evaluate(x(near, Eigen::indexing::all)).col(layer);
    constexpr Index kCellsInText = 4096;
    std::vector<std::string> texts(block_count(x.rows(), kCellsInText));
    parallel_blocks(x.rows(), kCellsInText, [&](Index begin, Index count) {
      texts[begin / kCellsInText] =
          cells_text(values.segment(begin, count), first + begin, east.cells);
    });
    std::ranges::for_each(texts, [&](const std::string& text) { output.write(text); });
  }
  report("mapping", 1);
}

}  // namespace rbfn::cli
