#include "rbfn/tables/table_checks.hpp"

#include <fmt/format.h>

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

std::optional<std::string> note_on_dropped_rows(const Table& table, Index complete) {
  if (complete == 0) {
    throw DataError(fmt::format(
        "{}: every row has a missing cell; leave out the columns that have most with --ignore",
        table.source));
  }
  if (complete == table.rows) {
    return std::nullopt;
  }
  return fmt::format("dropped {} of {} for missing cells", table.rows - complete,
                     counted(table.rows, "row"));
}

}  // namespace rbfn::internal
