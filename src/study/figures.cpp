#include "study/figures.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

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

}  // namespace

std::vector<std::pair<std::string, plot::Figure>> figures_of(const Searches& searches) {
  const std::vector<Case> cases = cases_of(searches);
  const Metric metric = searches.all().front().plan.metric();
  std::vector<std::pair<std::string, plot::Figure>> figures;
  const auto has_value = [&](const Case& one) {
    return !std::isnan(one.validation.test(metric).mean);
  };
  if (std::any_of(cases.begin(), cases.begin() + std::min(std::ssize(cases), kMostBoxes),
                  has_value)) {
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
