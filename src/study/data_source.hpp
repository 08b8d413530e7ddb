#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "rbfn/data/dataset.hpp"
#include "rbfn/data/generators.hpp"
#include "rbfn/io/setting.hpp"
#include "rbfn/selection/settings.hpp"
#include "rbfn/tables/table_options.hpp"
#include "study/test_functions.hpp"

namespace rbfn::study {

/// Where a study's rows come from: a file, a generator or a formula.
struct DataSource {
  std::optional<std::filesystem::path> file{};
  /// A table with the same columns, whose rows are the fresh ones.
  std::optional<std::filesystem::path> test{};
  TableOptions table{};
  ColumnChoice columns{};

  std::optional<Generator> generator{};
  std::optional<std::string> formula{};
  std::optional<std::string> domain{};
  std::optional<Index> rows{};
  std::optional<Index> fresh_rows{};
  std::optional<Index> inputs{};
  std::optional<double> noise{};
  std::optional<double> spread{};
  std::uint32_t seed = 1;

  std::optional<Task> task{};
  /// Whether the fresh rows of a generator have the function's own values, without noise.
  bool exact_fresh_rows = false;

  [[nodiscard]] bool is_generated() const { return generator || formula; }
  /// "a file", "a formula" or the generator's name.
  [[nodiscard]] std::string_view kind() const;
};

/// All the settings, and those that apply to the source's kind.
[[nodiscard]] Settings all_settings_of(DataSource& source);
[[nodiscard]] Settings settings_of(DataSource& source);

/// Throws OptionError unless there is one source, and a formula is sound.
void check_source(const DataSource& source);

struct LoadedData {
  Dataset data{};
  Selection selection{};
  Task task = Task::regression;
  /// With those that were dropped for a missing cell.
  Index table_rows = 0;
  /// Rows of the test file, or further ones of a generator, which no fit and no choice sees. There
  /// may be none.
  Dataset fresh{};
  std::optional<BayesLimits> limits{};
};

/// With `time_order`, throws DataError if the table's dates show another order.
[[nodiscard]] LoadedData load(const DataSource& source, bool time_order);

/// Puts the fresh rows after the data's own, so that a split can test on them.
void append_fresh_rows(LoadedData& loaded);

}  // namespace rbfn::study
