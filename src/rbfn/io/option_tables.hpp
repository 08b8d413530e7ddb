#pragma once

#include <optional>

#include "rbfn/core/internal.hpp"
#include "rbfn/data/schema.hpp"
#include "rbfn/io/setting.hpp"
#include "rbfn/models/options.hpp"
#include "rbfn/tables/table_options.hpp"

namespace rbfn::internal {

/// Each option under the name that the command line and study files use:
///
///   apply_setting(settings_of(options), "center-method", "forward");
[[nodiscard]] Settings settings_of(FitOptions& options);
/// The same, but the task goes into a variable that stays unset unless it is given.
[[nodiscard]] Settings settings_of(FitOptions& options, std::optional<Task>& task);
[[nodiscard]] Settings settings_of(TableOptions& options);
[[nodiscard]] Settings settings_of(ColumnChoice& choice);

}  // namespace rbfn::internal
