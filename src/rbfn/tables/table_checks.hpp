#pragma once

#include <optional>
#include <string>

#include "rbfn/core/internal.hpp"
#include "rbfn/data/schema.hpp"
#include "rbfn/selection/settings.hpp"

namespace rbfn::internal {

/// The task that was asked for, or else the one that suits the target. Throws DataError for
/// regression on labels.
[[nodiscard]] Task task_for(const Schema& schema, std::optional<Task> asked);

/// What to tell the user if only `used` of the table's rows are used, or some of those have a
/// missing input. Throws DataError if none are used.
[[nodiscard]] std::optional<std::string> note_on_missing_cells(const Table& table,
                                                               const ColumnChoice& choice,
                                                               Index used, Index incomplete);

/// For a note on new rows, the first few in brackets after a space, or nothing: of the needed
/// inputs that have a missing cell, and of the labels that are none of their input's categories.
[[nodiscard]] std::string list_incomplete_inputs(const Table& table, const Schema& schema);
[[nodiscard]] std::string list_unseen_categories(const Table& table, const Schema& schema);

}  // namespace rbfn::internal
