#include "rbfn/tables/table_checks.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "rbfn/core/error.hpp"
#include "rbfn/tables/text.hpp"

namespace rbfn::internal {

Task task_for(const Schema& schema, std::optional<Task> asked) {
  if (schema.has_text_target() && asked == Task::regression) {
    throw DataError(fmt::format("--task regression needs numbers, but the target '{}' holds labels",
                                printable(schema.targets[0].name)));
  }
  return asked.value_or(schema.has_text_target() ? Task::classification : Task::regression);
}

std::optional<std::string> note_on_missing_cells(const Table& table, const ColumnChoice& choice,
                                                 Index used, Index incomplete) {
  const std::string cause = !choice.keeps_missing()         ? "missing cells"
                            : choice.weight || choice.group ? "a missing target, weight or group"
                                                            : "a missing target";
  if (used == 0) {
    throw DataError(
        fmt::format("{}: every row has {}", table.source,
                    choice.keeps_missing()
                        ? cause
                        : "a missing cell; leave out the columns that have most with --ignore"));
  }
  std::vector<std::string> parts;
  if (used < table.rows) {
    parts.push_back(fmt::format("dropped {} of {} for {}", table.rows - used,
                                counted(table.rows, "row"), cause));
  }
  if (incomplete > 0) {
    parts.push_back(fmt::format("used {} with a missing input", counted(incomplete, "row")));
  }
  return parts.empty() ? std::nullopt : std::optional(fmt::to_string(fmt::join(parts, ", and ")));
}

}  // namespace rbfn::internal
