#include "study/figures.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <map>
#include <set>

#include "plot/figures.hpp"
#include "study/cases.hpp"
#include "study/tables.hpp"

namespace rbfn::study {
namespace {

constexpr Index kMostBoxes = 200;
constexpr Index kMostPanels = 12;
constexpr Index kMostHeatRows = 40;
// gnuplot reads the file again for each run that it draws.
constexpr Index kMostCurvePoints = 50'000;

double at_most(Index count, Index limit) { return static_cast<double>(std::min(count, limit)); }

std::string axis_title(Metric metric) {
  constexpr std::array kTitles{"MSE",       "RMSE",   "MAE",     "R²",       "accuracy",
                               "precision", "recall", "F-score", "log loss", "AUC"};
  return kTitles.at(static_cast<std::size_t>(metric));
}

/// The keys of a candidate's grids whose values are numbers.
std::map<std::string, double> numeric_keys(const Case& one) {
  std::map<std::string, double> keys;
  for (const Coordinates& grid :
       {one.search.point.coordinates, one.search.model.candidates[one.candidate.value_or(0)]}) {
    for (const auto& [name, text] : grid) {
      const char* const end = text.data() + text.size();
      if (double value = 0; std::from_chars(text.data(), end, value).ptr == end) {
        keys[name] = value;
      }
    }
  }
  return keys;
}

/// The numeric key with the most values. Seeds have no order, so they come last.
std::optional<std::string> axis_key(const std::vector<Case>& cases) {
  std::map<std::string, std::set<double>> values;
  for (const Case& one : cases) {
    for (const auto& [name, value] : numeric_keys(one)) {
      values[name].insert(value);
    }
  }
  std::erase_if(values, [](const auto& key) { return key.second.size() < 2; });
  const auto most = std::ranges::max_element(
      values, {}, [](const auto& key) { return key.first == "seed" ? 0 : key.second.size(); });
  return most == values.end() ? std::nullopt : std::optional(most->first);
}

/// The mean test metric along one key, with a line for each choice of the others.
plot::Figure metric_along(const std::string& key, const Study& study,
                          const std::vector<Case>& cases, Metric metric) {
  std::vector<plot::Line> lines;
  for (const Case& one : cases) {
    if (!one.candidate) {
      continue;
    }
    const std::map<std::string, double> keys = numeric_keys(one);
    const std::string name =
        label_of(study, one.search, one.candidate, keys.contains(key) ? key : "");
    auto line = std::ranges::find(lines, name, &plot::Line::name);
    if (line == lines.end()) {
      if (std::ssize(lines) == kMostBoxes) {
        continue;
      }
      line = lines.insert(line, {name});
    }
    const double mean = one.validation.test(metric).mean;
    if (keys.contains(key)) {
      line->points[keys.at(key)] = mean;
    } else {
      line->level = mean;
    }
  }
  plot::Figure figure =
      plot::lines_figure(lines, key == "lambda" ? "λ" : key, "test " + axis_title(metric));
  figure.numbers["joined"] = key == "seed" ? 0 : 1;
  return figure;
}

}  // namespace

NamedFigures figures_of(const Searches& searches) {
  const std::vector<Case> cases = cases_of(searches);
  const Metric metric = searches.all().front().plan.metric();
  NamedFigures figures;
  const auto has_value = [&](const Case& one) {
    return !std::isnan(one.validation.test(metric).mean);
  };
  const bool has_values = std::any_of(
      cases.begin(), cases.begin() + std::min(std::ssize(cases), kMostBoxes), has_value);
  if (const std::optional<std::string> key = axis_key(cases); key && has_values) {
    figures.emplace_back("errors", metric_along(*key, searches.study(), cases, metric));
  } else if (has_values) {
    figures.push_back(
        {"errors",
         {.script = "boxes",
          .tables = {{"data", summary_for_figures(searches)}},
          .texts = {{"metric", std::string(name_of(metric))}, {"ylabel", axis_title(metric)}},
          .numbers = {{"cases", at_most(std::ssize(cases), kMostBoxes)}}}});
  }

  Index panels = 0;
  Index points = 0;
  bool has_errors = false;
  for (const Case& one : cases) {
    panels = std::max(panels, one.panel);
    for (const Run& run : one.validation.runs) {
      points += run.curves.rows();
      has_errors = has_errors || (run.curves.size() > 0 && run.curves.minCoeff() > 0);
    }
  }
  if (panels > 0) {
    plot::Figure figure{.script = "learning_curves",
                        .tables = {{"data", mean_curves_for_figures(searches)}},
                        .numbers = {{"panels", at_most(panels, kMostPanels)}}};
    figures.emplace_back("bands", figure);
    // Its scale is logarithmic, and a constant target has no error.
    if (panels > 1 && has_errors) {
      figures.push_back(
          {"heat",
           {"epoch_heat", figure.tables, {}, {{"panels", at_most(panels, kMostHeatRows)}}}});
    }
    if (searches.study().curves == Curves::each && points <= kMostCurvePoints) {
      figure.tables["data2"] = curves_table(searches);
      figures.emplace_back("curves", figure);
    }
  }

  for (Index index = 0; index < std::min(std::ssize(searches.all()), kMostPanels); ++index) {
    const Search& search = searches.all()[index];
    if (const Validation* outcome = outcome_of(search);
        outcome != nullptr && outcome->pooled.confusion.size() > 0) {
      plot::Figure figure =
          plot::confusion_figure(outcome->pooled.confusion, search.plan.class_names());
      figure.texts["title"] = label_of(searches.study(), search) + " on test rows";
      figures.emplace_back(fmt::format("confusion-{}", index + 1), figure);
    }
  }
  return figures;
}

}  // namespace rbfn::study
