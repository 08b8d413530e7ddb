#pragma once

#include <optional>
#include <string>
#include <vector>

#include "rbfn/data/schema.hpp"
#include "rbfn/models/model.hpp"
#include "rbfn/tables/csv_text.hpp"

namespace rbfn::cli {

/// The text of each class, whether it was given as text or as a number.
[[nodiscard]] inline std::vector<std::string> class_names(const Classes& classes) {
  std::vector<std::string> names = classes.names;
  for (Index index = std::ssize(names); index < classes.labels.size(); ++index) {
    names.push_back(CsvText().cell(classes.labels(index)).str());
  }
  return names;
}

/// The model, with the text of a text target's classes.
[[nodiscard]] inline Model with_class_names(const Model& model, const Variable& target) {
  std::optional<Classes> classes = model.classes();
  if (classes && target.type == ColumnType::text) {
    for (const double index : classes->labels) {
      classes->names.push_back(target.categories[static_cast<std::size_t>(index)]);
    }
  }
  return Model(model.function(), std::move(classes));
}

}  // namespace rbfn::cli
