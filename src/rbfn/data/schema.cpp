#include "rbfn/data/schema.hpp"

#include <fmt/format.h>

namespace rbfn {

void Schema::prepare_for_new_rows(bool strict, bool drop_missing) {
  for (Variable& input : inputs) {
    input.admits_new = !strict && input.type == ColumnType::text;
    input.may_be_missing = input.may_be_missing && !strict && !drop_missing;
  }
}

Index Schema::width() const {
  Index total = 0;
  for (const Variable& input : inputs) {
    total += input.width();
  }
  return total;
}

std::vector<std::string> Schema::input_names() const {
  std::vector<std::string> names;
  for (const Variable& input : inputs) {
    if (input.type != ColumnType::text) {
      names.push_back(input.name);
    }
    for (const std::string& category : input.categories) {
      names.push_back(input.name + "=" + category);
    }
  }
  return names;
}

Schema numbered_schema(Index inputs, Index targets) {
  Schema schema{.has_header = false};
  for (Index input = 0; input < inputs; ++input) {
    schema.inputs.push_back(
        {.name = fmt::format("x{}", input + 1), .column = schema.table_columns++});
  }
  for (Index target = 0; target < targets; ++target) {
    schema.targets.push_back({.name = targets == 1 ? "y" : fmt::format("y{}", target + 1),
                              .column = schema.table_columns++});
  }
  return schema;
}

std::vector<std::size_t> Selection::columns() const {
  std::vector<std::size_t> used;
  for (const auto* const variables : {&schema.inputs, &schema.targets}) {
    for (const Variable& variable : *variables) {
      used.push_back(variable.column);
    }
  }
  for (const auto& extra : {weight, group}) {
    if (extra) {
      used.push_back(*extra);
    }
  }
  return used;
}

std::vector<std::size_t> Selection::needed_columns() const {
  std::vector<std::size_t> needed = columns();
  // The inputs come first.
  for (Index input = std::ssize(schema.inputs) - 1; input >= 0; --input) {
    if (schema.inputs[input].may_be_missing) {
      needed.erase(needed.begin() + input);
    }
  }
  return needed;
}

}  // namespace rbfn
