#include "rbfn/tables/table_checks.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>
#include <span>

#include "rbfn/core/error.hpp"
#include "rbfn/tables/text.hpp"

namespace rbfn::internal {
namespace {

std::string in_brackets(const std::vector<std::string>& items) {
  constexpr std::size_t kMostListed = 5;
  const std::size_t listed = std::min(items.size(), kMostListed);
  const std::string rest =
      listed < items.size() ? fmt::format(" and {} more", items.size() - listed) : "";
  return items.empty()
             ? ""
             : fmt::format(" ({}{})", fmt::join(std::span(items).first(listed), ", "), rest);
}

}  // namespace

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

std::string list_incomplete_inputs(const Table& table, const Schema& schema) {
  std::vector<std::string> names;
  for (const Variable& input : schema.inputs) {
    if (table.columns[input.column].missing > 0 && !input.may_be_missing) {
      names.push_back(fmt::format("'{}'", printable(input.name)));
    }
  }
  return in_brackets(names);
}

std::string list_unseen_categories(const Table& table, const Schema& schema) {
  std::vector<std::string> unseen;
  for (const Variable& input : schema.inputs) {
    std::set<std::string> known;
    for (const std::string& category : input.categories) {
      known.insert(text_key(category, schema.exact_labels));
    }
    for (const std::string& label : table.columns[input.column].labels) {
      if (!known.contains(text_key(label, schema.exact_labels))) {
        unseen.push_back(fmt::format("'{}' in '{}'", printable(label), printable(input.name)));
      }
    }
  }
  return in_brackets(unseen);
}

}  // namespace rbfn::internal
