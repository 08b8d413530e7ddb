#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "rbfn/data/dataset.hpp"
#include "rbfn/io/model_file.hpp"
#include "rbfn/io/setting.hpp"
#include "rbfn/models/fit.hpp"
#include "rbfn/tables/given_columns.hpp"
#include "rbfn/tables/table_options.hpp"

// The way from Python's arrays and frames to the library's fit. Nothing here touches Python.

namespace rbfn::python {

/// What an estimator can set: the command's model options, and those of its table that a frame has
/// a use for.
struct EstimatorOptions {
  FitOptions fit{};
  ColumnChoice columns{};
  TableOptions table{};

  [[nodiscard]] Settings settings();
  [[nodiscard]] bool takes_missing() const { return !columns.strict && takes_missing_inputs(fit); }
};

/// From pairs of a name and a value, as on the command line.
[[nodiscard]] EstimatorOptions read_options(
    const std::vector<std::pair<std::string, std::string>>& texts, bool classifies);

struct Training {
  /// The inputs, then the targets. A text target's values stand for its spellings as they are.
  std::vector<GivenColumn> columns{};
  Index targets = 1;
  /// A frame is understood as the command understands a file, and an array as fit() does a matrix.
  bool is_frame = false;
  bool has_names = false;
  Vector weights{};
  EstimatorOptions options{};
};

struct Fitted {
  SavedModel saved;
  FitSummary summary{};
  std::vector<std::string> notes{};
};

[[nodiscard]] Fitted fit_columns(Training training);

struct NewRows {
  /// Those that the model can answer.
  Dataset data{};
  std::vector<std::string> notes{};
};

/// The columns are the schema's inputs, in its order.
[[nodiscard]] NewRows encode_columns(Schema schema, const std::vector<GivenColumn>& columns,
                                     bool strict);

}  // namespace rbfn::python
