#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "cli/prediction_table.hpp"
#include "rbfn/io/setting.hpp"

namespace rbfn::cli {

/// A map of square cells, as `predict` is asked for it.
struct MapOptions {
  std::optional<double> cell_size{};
  /// West, east, south and north.
  std::vector<double> extent{};
  std::optional<double> max_distance{};
  /// The column of the predictions to write.
  std::optional<std::string> layer{};

  [[nodiscard]] Settings settings();
  /// Throws OptionError for a bad value, or one without a cell size.
  void check() const;
};

/// Writes one column of the predictions as an ESRI ASCII grid, with a value for the middle of each
/// cell. `held` gives the inputs beyond the two coordinates, as --grid does. Distances are to the
/// rows of `data`, or without those to the model's centres.
void write_map(const SavedModel& saved, const MapOptions& options, const PredictionColumns& columns,
               const std::vector<std::string>& held, const std::optional<Matrix>& data,
               OutputFile& output);

}  // namespace rbfn::cli
