#include "rbfn/core/error.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace rbfn {
namespace {

std::string message_of(const std::vector<Error::Part>& parts) {
  std::string message;
  for (const Error::Part& part : parts) {
    message += Error::text_of(part);
  }
  return message;
}

template <class Field>
const Field* first_field(const std::vector<Error::Part>& parts) {
  const auto found =
      std::ranges::find_if(parts, [](auto& part) { return std::holds_alternative<Field>(part); });
  return found == parts.end() ? nullptr : &std::get<Field>(*found);
}

}  // namespace

Error::Error(std::vector<Part> parts)
    : std::runtime_error(message_of(parts)),
      parts_(std::make_shared<const std::vector<Part>>(std::move(parts))) {}

std::optional<std::string> Error::option() const {
  const auto* field = first_field<OptionName>(parts());
  return field == nullptr ? std::nullopt : std::optional(field->name);
}

std::optional<std::ptrdiff_t> Error::row() const {
  const auto* field = first_field<RowList>(parts());
  return field == nullptr ? std::nullopt : std::optional(field->rows.at(0));
}

std::optional<std::ptrdiff_t> Error::column() const {
  for (const Part& part : parts()) {
    if (const auto* field = std::get_if<MatrixPart>(&part); field != nullptr && field->column) {
      return field->column;
    }
  }
  return std::nullopt;
}

std::string Error::text_of(const Part& part) {
  if (const auto* option = std::get_if<OptionName>(&part)) {
    return option->name;
  }
  if (const auto* of = std::get_if<MatrixPart>(&part)) {
    return of->column ? fmt::format("column {}{}{}", *of->column + 1,
                                    of->matrix.empty() ? "" : " of ", of->matrix)
                      : of->matrix;
  }
  if (const auto* list = std::get_if<RowList>(&part)) {
    std::string numbers;
    for (const std::ptrdiff_t row : list->rows) {
      numbers += fmt::format("{}{}", numbers.empty() ? "" : " and ", row + 1);
    }
    return (list->rows.size() > 1 ? "rows " : "row ") + numbers;
  }
  return std::get<std::string>(part);
}

}  // namespace rbfn
