#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "rbfn/core/error.hpp"
#include "rbfn/core/names.hpp"
#include "rbfn/data/schema.hpp"
#include "rbfn/tables/identifiers.hpp"
#include "rbfn/tables/text.hpp"

namespace rbfn {
namespace {

[[noreturn]] void refuse_columns(const Table& table, std::string_view cause) {
  throw DataError(fmt::format("{}: {}", table.source, cause));
}

Variable variable_of(const Table& table, std::size_t index) {
  const Column& column = table.columns[index];
  std::map<std::string, std::string> sorted;
  for (const std::string& label : column.labels) {
    sorted[text_key(label, table.exact_labels)] = label;
  }
  Variable variable{column.name,  column.type,     {},         index, column.decimal_comma,
                    column.least, column.greatest, column.mean};
  for (const auto& [key, label] : sorted) {
    variable.categories.push_back(label);
  }
  return variable;
}

std::vector<std::string> names_in(const std::vector<Variable>& variables) {
  std::vector<std::string> names;
  names.reserve(variables.size());
  for (const Variable& variable : variables) {
    names.push_back(variable.name);
  }
  return names;
}

/// Gives each column at most one part.
class Casting {
 public:
  Casting(const Table& table, const ColumnChoice& choice)
      : table_(table), parts_(table.columns.size()) {
    result_.schema = {.has_header = table.has_header,
                      .table_columns = table.columns.size(),
                      .exact_labels = table.exact_labels};
    result_.notes = table.notes;
    for (const std::string& name : choice.ignore) {
      parts_[table.require("ignore", name)] = "ignore";
    }
    if (choice.weight) {
      result_.weight = take("weight", *choice.weight);
    }
    if (choice.group) {
      result_.group = table.require("group", *choice.group);
      parts_[*result_.group] = "group";
    }
    for (const std::string& name : choice.targets) {
      result_.schema.targets.push_back(variable_of(table, take("target", name)));
    }
    for (const std::string& name : choice.inputs) {
      result_.schema.inputs.push_back(variable_of(table, take("input", name)));
    }
    if (choice.targets.empty()) {
      choose_target();
    }
    if (choice.inputs.empty()) {
      choose_inputs();
    }
  }

  [[nodiscard]] const Selection& result() const { return result_; }

 private:
  std::size_t take(std::string_view part, std::string_view name) {
    const std::size_t column = table_.require(part, name);
    if (!parts_[column].empty()) {
      throw OptionError(fmt::format("column '{}' is given to --{} and again to --{}",
                                    printable(name), parts_[column], part));
    }
    parts_[column] = part;
    return column;
  }

  [[nodiscard]] bool is_free(std::size_t column) const {
    return parts_[column].empty() && !table_.columns[column].is_gap();
  }

  [[nodiscard]] std::string_view doubt_as_target(std::size_t index) const {
    const Column& column = table_.columns[index];
    if (column.type == ColumnType::empty) {
      return "is empty";
    }
    if (column.type == ColumnType::date || column.type == ColumnType::time) {
      return "holds dates or times";
    }
    if (column.labels.size() == 1) {
      return "has only one label";
    }
    const bool is_key = is_identifier(table_, index) == Identifier::yes;
    return is_key && (column.labels.empty() || table_.rows > kFewRows) ? "looks like an identifier"
                                                                       : "";
  }

  void choose_target() {
    for (std::size_t index = parts_.size(); index-- > 0;) {
      if (!is_free(index)) {
        continue;
      }
      const Column& column = table_.columns[index];
      if (const auto doubt = doubt_as_target(index); !doubt.empty() && column.problem.empty()) {
        refuse_columns(table_, fmt::format("the last column, '{}', {}; name the column to predict "
                                           "with --target",
                                           printable(column.name), doubt));
      }
      parts_[index] = "target";
      result_.schema.targets.push_back(variable_of(table_, index));
      return;
    }
    refuse_columns(table_, "no column is left to be the target");
  }

  void choose_inputs() {
    std::vector<std::size_t> inputs;
    std::vector<std::size_t> identifiers;
    for (std::size_t index = 0; index < parts_.size(); ++index) {
      const Column& column = table_.columns[index];
      if (is_free(index) && column.type == ColumnType::empty) {
        tell(index, "is empty and is left out");
      } else if (is_free(index)) {
        const bool is_key = is_identifier(table_, index) == Identifier::yes;
        (is_key ? identifiers : inputs).push_back(index);
      }
    }
    // A counter that is all there is to go by is a time or a position.
    if (inputs.empty() && identifiers.size() == 1 &&
        (table_.columns[identifiers[0]].type == ColumnType::number || table_.rows <= kFewRows)) {
      tell(identifiers[0], "looks like an identifier, but is the only input");
      std::swap(inputs, identifiers);
    }
    if (inputs.empty()) {
      refuse_columns(table_, fmt::format("no input is left beside the target among the columns {}; "
                                         "check --separator, or name the inputs with --input",
                                         table_.listed_names()));
    }
    for (const std::size_t index : identifiers) {
      tell(index, "looks like an identifier and is left out; --input names the inputs yourself");
    }
    for (const std::size_t index : inputs) {
      if (inputs.size() > 1 && is_identifier(table_, index) == Identifier::perhaps) {
        tell(index, "is an input, but may be a row number or identifier; --ignore leaves it out");
      }
      result_.schema.inputs.push_back(variable_of(table_, index));
    }
  }

  void tell(std::size_t column, std::string_view what) {
    result_.notes.push_back(
        fmt::format("column '{}' {}", printable(table_.columns[column].name), what));
  }

  /// In so few rows, labels that never repeat say nothing.
  static constexpr Index kFewRows = 3;

  const Table& table_;
  std::vector<std::string_view> parts_;
  Selection result_;
};

void check_variable(const Table& table, const Variable& variable) {
  const Column& column = table.columns[variable.column];
  const std::string name = printable(column.name);
  if (std::ssize(variable.categories) > kMostCategories) {
    refuse_columns(table, fmt::format("column '{}' has {} categories, and the limit is {}; leave "
                                      "it out with --ignore",
                                      name, variable.categories.size(), kMostCategories));
  }
  if (column.type != variable.type && column.type != ColumnType::empty) {
    refuse_columns(
        table, fmt::format("column '{}' is of type {}, but the model was fitted to type {}", name,
                           name_of(column.type), name_of(variable.type)));
  }
  if (variable.decimal_comma && column.point_assumed) {
    refuse_columns(table, fmt::format("in column '{}' a point may mark decimals or, as in the file "
                                      "the model was fitted to, thousands; say which mark is the "
                                      "decimal one with --decimal point or --decimal comma",
                                      name));
  }
}

void check_complete(const Table& table, const std::vector<std::size_t>& used) {
  Index missing = 0;
  std::pair<Index, std::size_t> first{table.rows, 0};
  for (const std::size_t index : used) {
    if (const Column& column = table.columns[index]; column.missing > 0) {
      missing += column.missing;
      first = std::min(first, {column.first_missing_row, index});
    }
  }
  if (missing > 0) {
    refuse_columns(table, fmt::format("{}, the first at {}; --drop-missing leaves out such rows",
                                      counted(missing, "missing cell"),
                                      table.place(first.first, first.second)));
  }
}

void match_by_position(Selection& selection, const Table& table) {
  Schema& schema = selection.schema;
  // A test table's "inputs" include its targets, and may be all its columns in another order.
  if (table.columns.size() == schema.inputs.size() &&
      table.columns.size() != schema.table_columns) {
    for (std::size_t input = 0; input < schema.inputs.size(); ++input) {
      schema.inputs[input].column = input;
    }
  } else if (table.columns.size() != schema.table_columns) {
    refuse_columns(table,
                   fmt::format("without names, columns are matched by position, and there "
                               "are {}; give the model's {} alone, or all {} columns that "
                               "it was fitted to",
                               table.columns.size(), counted(std::ssize(schema.inputs), "input"),
                               schema.table_columns));
  }
  if (schema.has_header || table.has_header) {
    selection.notes.push_back(
        fmt::format("{} has no header, so columns are matched by position",
                    table.has_header ? "the file that the model was fitted to" : table.source));
  }
}

}  // namespace

void check_columns(const Table& table, const Selection& selection, bool drop_missing) {
  for (const std::size_t index : selection.columns()) {
    if (!table.columns[index].problem.empty()) {
      refuse_columns(table, table.columns[index].problem);
    }
  }
  for (const auto* const variables : {&selection.schema.inputs, &selection.schema.targets}) {
    for (const Variable& variable : *variables) {
      check_variable(table, variable);
    }
  }
  if (!drop_missing) {
    check_complete(table, selection.needed_columns());
  }
}

Selection select_columns(const Table& table, const ColumnChoice& choice) {
  Selection selection = Casting(table, choice).result();
  const Schema& schema = selection.schema;
  if (choice.strict && choice.drop_missing) {
    throw OptionError(OptionName{"strict"}, " refuses the rows that ", OptionName{"drop_missing"},
                      " drops; give only one");
  }
  for (Variable& input : selection.schema.inputs) {
    input.may_be_missing = choice.keeps_missing() && table.columns[input.column].missing > 0;
  }
  check_columns(table, selection, choice.drop_missing || choice.keeps_missing());
  // Predictions find the inputs by name, which throws if one stands twice.
  static_cast<void>(table.find_each(names_in(schema.inputs)));
  for (const Variable& target : schema.targets) {
    if (target.type == ColumnType::text && schema.targets.size() > 1) {
      refuse_columns(table, fmt::format("column '{}' holds labels, so it must be the only target",
                                        printable(target.name)));
    }
  }
  if (selection.weight && table.columns[*selection.weight].type != ColumnType::number) {
    refuse_columns(table, "the column given to --weight must hold numbers");
  }
  for (const std::size_t index : selection.columns()) {
    if (!table.columns[index].note.empty()) {
      selection.notes.push_back(table.columns[index].note);
    }
  }
  return selection;
}

Selection match_inputs(const Schema& schema, const Table& table) {
  Selection selection{.schema = schema, .notes = table.notes};
  selection.schema.targets.clear();
  const auto found = table.find_each(names_in(schema.inputs));
  const auto absent = std::find(found.begin(), found.end(), std::nullopt);
  if (!table.has_header || (!schema.has_header && absent != found.end())) {
    match_by_position(selection, table);
    return selection;
  }
  std::vector<bool> taken(table.columns.size());
  for (std::size_t index = 0; index < found.size(); ++index) {
    Variable& input = selection.schema.inputs[index];
    const auto& column = found[index];
    if (!column || taken[*column]) {
      refuse_columns(table, fmt::format("the model's input '{}' is not among the columns {}",
                                        printable(input.name), table.listed_names()));
    }
    input.column = *column;
    taken[*column] = true;
  }
  return selection;
}

}  // namespace rbfn
