#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string_view>

#include "rbfn/data/dataset.hpp"
#include "rbfn/data/generators.hpp"
#include "rbfn/io/setting.hpp"
#include "rbfn/selection/settings.hpp"
#include "rbfn/tables/table_options.hpp"

namespace rbfn::study {

enum class Generator { two_classes, reference, franke, friedman, mackey_glass };
constexpr auto names_of(Generator /*tag*/) {
  return std::to_array<std::string_view>(
      {"two_classes", "reference", "franke", "friedman", "mackey_glass"});
}

/// Where a study's rows come from: a file, or a generator.
struct DataSource {
  std::optional<std::filesystem::path> file{};
  TableOptions table{};
  ColumnChoice columns{};

  std::optional<Generator> generator{};
  std::optional<Index> rows{};
  std::optional<Index> fresh_rows{};
  std::optional<Index> inputs{};
  std::optional<double> noise{};
  std::optional<double> spread{};
  std::uint32_t seed = 1;

  std::optional<Task> task{};
};

/// The settings that apply to a generator's data or, without one, to a file.
[[nodiscard]] Settings settings_of(DataSource& source, std::optional<Generator> generator);

struct LoadedData {
  Dataset data{};
  Selection selection{};
  Task task = Task::regression;
  /// With those that were dropped for a missing cell.
  Index table_rows = 0;
  /// Further rows of a generator, which no fit and no choice sees. There may be none.
  Sample fresh{};
  std::optional<BayesLimits> limits{};
};

/// With `time_order`, throws DataError if the table's dates show another order.
[[nodiscard]] LoadedData load(const DataSource& source, bool time_order);

}  // namespace rbfn::study
