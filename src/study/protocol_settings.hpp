#pragma once

#include <filesystem>
#include <optional>

#include "rbfn/data/dataset.hpp"
#include "rbfn/io/setting.hpp"
#include "rbfn/validation/validation.hpp"

namespace rbfn::study {

/// A protocol as a command line or a study file gives it. The settings in use pick the method.
struct ProtocolChoice {
  std::optional<Index> splits{};
  std::optional<double> test_fraction{};
  std::optional<Index> folds{};
  std::optional<Index> repeats{};
  bool leave_one_out = false;
  std::optional<std::filesystem::path> split_file{};
  bool time_order = false;
  /// For studies only: one split, which tests on the generator's fresh rows.
  bool test_on_fresh = false;
  /// All but the settings above.
  Protocol rest{};
};

/// Those that the command line and study files share.
[[nodiscard]] Settings settings_of(ProtocolChoice& choice);

/// Throws OptionError for a bad value, and for settings of two methods.
void check_choice(const ProtocolChoice& choice);

/// The protocol for data from a table of `table_rows` rows, which a split file counts.
[[nodiscard]] Protocol make_protocol(const ProtocolChoice& choice, const Dataset& data,
                                     Index table_rows);

}  // namespace rbfn::study
