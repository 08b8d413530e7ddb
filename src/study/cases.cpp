#include "study/cases.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>

#include "rbfn/tables/text.hpp"

namespace rbfn::study {

std::string label_of(const Study& study, const Subject& search, std::optional<Index> candidate,
                     std::string_view left_out) {
  std::vector<std::string> parts;
  const auto add = [&](const Coordinates& coordinates) {
    for (const auto& [name, value] : coordinates) {
      if (name == left_out) {
        continue;
      }
      double number = 0;
      const bool is_long_number =
          value.size() > 6 &&
          std::from_chars(value.data(), value.data() + value.size(), number).ptr ==
              value.data() + value.size();
      parts.push_back(name + ' ' +
                      (is_long_number ? fmt::format("{:.4g}", number) : printable(value)));
    }
  };
  add(search.point.coordinates);
  if (study.models.size() > 1) {
    parts.push_back(printable(search.model.name));
  }
  if (candidate) {
    add(search.model.candidates[*candidate]);
  }
  return parts.empty() ? printable(search.model.name) : fmt::to_string(fmt::join(parts, ", "));
}

std::vector<Case> cases_of(const Searches& searches) {
  std::vector<Case> cases;
  Index panels = 0;
  for (const Search& search : searches.all()) {
    for (Index candidate = 0; const Validation& validation : search.findings.candidates) {
      const bool has_curves = std::ranges::any_of(
          validation.runs, [](const Run& run) { return run.curves.size() > 0; });
      cases.push_back({search, validation, candidate, label_of(searches.study(), search, candidate),
                       has_curves ? ++panels : 0});
      ++candidate;
    }
    if (const auto& nested = search.findings.nested) {
      cases.push_back(
          {search, *nested, std::nullopt, label_of(searches.study(), search) + ", nested"});
    }
  }
  // gnuplot cannot read a comma or a double quote inside a cell.
  for (Case& one : cases) {
    std::ranges::replace(one.label, ',', ';');
    std::ranges::replace(one.label, '"', '\'');
  }
  return cases;
}

KeyColumns::KeyColumns(const Study& study) : shown_(true) {
  for (const auto& [name, value] : study.data.front().coordinates) {
    data_axes_.push_back(name == "seed" ? "data_seed" : name);
  }
  for (const ModelGrid& model : study.models) {
    for (const auto& [name, value] : model.candidates.front()) {
      if (std::ranges::count(model_axes_, name) == 0) {
        model_axes_.push_back(name);
      }
    }
  }
}

CsvText& KeyColumns::data_header(CsvText& csv) const { return csv.cells(data_axes_); }

CsvText& KeyColumns::data_cells(CsvText& csv, const Subject& search) const {
  for (const auto& [name, value] : search.point.coordinates) {
    csv.cell(value);
  }
  return csv;
}

CsvText& KeyColumns::header(CsvText& csv) const {
  return shown_ ? data_header(csv).cell("model").cells(model_axes_) : csv;
}

CsvText& KeyColumns::cells(CsvText& csv, const Subject& search,
                           std::optional<Index> candidate) const {
  if (!shown_) {
    return csv;
  }
  data_cells(csv, search).cell(search.model.name);
  const Coordinates none;
  const Coordinates& own = candidate ? search.model.candidates[*candidate] : none;
  for (const std::string& axis : model_axes_) {
    const auto found = std::ranges::find(own, axis, &Coordinates::value_type::first);
    csv.cell(found == own.end() ? "" : found->second);
  }
  return csv;
}

}  // namespace rbfn::study
