#pragma once

#include <string>
#include <vector>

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

}  // namespace rbfn::cli
