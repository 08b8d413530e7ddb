#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "rbfn/tables/csv_text.hpp"
#include "study/searches.hpp"

namespace rbfn::study {

/// One candidate, or the nested estimate, of a concluded search.
struct Case {
  const Search& search;
  const Validation& validation;
  /// Unset for the nested estimate.
  std::optional<Index> candidate{};
  /// What tells it from the study's other cases, for a figure.
  std::string label{};
  /// Its place among the cases that have learning curves, from 1; or 0.
  Index panel = 0;
};

[[nodiscard]] std::vector<Case> cases_of(const Searches& searches);

/// What tells a search, or one of its candidates, from the study's others, apart from one key.
[[nodiscard]] std::string label_of(const Study& study, const Subject& search,
                                   std::optional<Index> candidate = std::nullopt,
                                   std::string_view left_out = "");

/// The columns with which every table starts: the data's axes, the model, and the model's axes.
class KeyColumns {
 public:
  /// No columns at all.
  KeyColumns() = default;
  explicit KeyColumns(const Study& study);

  CsvText& data_header(CsvText& csv) const;
  CsvText& data_cells(CsvText& csv, const Subject& search) const;
  CsvText& header(CsvText& csv) const;
  /// A model's axes are empty without a candidate, and where they are another model's.
  CsvText& cells(CsvText& csv, const Subject& search, std::optional<Index> candidate) const;

 private:
  bool shown_ = false;
  std::vector<std::string> data_axes_;
  std::vector<std::string> model_axes_;
};

}  // namespace rbfn::study
