#include "cli/fit_figures.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "cli/class_names.hpp"
#include "cli/residuals.hpp"
#include "plot/figures.hpp"
#include "rbfn/core/error.hpp"
#include "rbfn/core/parallel.hpp"
#include "rbfn/core/random.hpp"
#include "rbfn/data/range.hpp"
#include "rbfn/tables/csv_text.hpp"
#include "rbfn/tables/text.hpp"

namespace rbfn::cli {
namespace {

std::string table_text(std::initializer_list<std::string_view> names, const MatrixView& values) {
  CsvText csv;
  csv.cells(names).row();
  for (const auto& row : values.rowwise()) {
    csv.cells(row).row();
  }
  return csv.str();
}

template <class... Parts>
Matrix side_by_side(const Parts&... parts) {
  Matrix all(std::max({parts.rows()...}), (parts.cols() + ...));
  Index first = 0;
  ((all.middleCols(std::exchange(first, first + parts.cols()), parts.cols()) = parts), ...);
  return all;
}

const NetworkParameters* network_of(const FitView& view) {
  const auto* const network = std::get_if<Network>(&view.result.model.function());
  return network == nullptr ? nullptr : &network->parameters();
}

bool fits_log_of_target(const FitView& view) {
  return network_of(view) != nullptr && network_of(view)->links.front().kind == Link::Kind::log;
}

/// One column of x as a figure spans it: without the bad rows, and in ratios if the fit takes its
/// logarithm, which is a warp about 0.
Range axis_of(const FitView& view, Index column, Index count) {
  const RowVerdicts verdicts(view.result.summary);
  Range axis{HUGE_VAL, -HUGE_VAL, count};
  for (Index i = 0; i < view.rows.x.rows(); ++i) {
    if (verdicts.wild_column(view.rows.rows[i]).empty()) {
      axis.from = std::min(axis.from, view.rows.x(i, column));
      axis.to = std::max(axis.to, view.rows.x(i, column));
    }
  }
  if (const NetworkParameters* const network = network_of(view)) {
    const InputMap& map = network->expansions.front().terms.front().map;
    for (Index k = 0; k < map.size(); ++k) {
      axis.in_ratios |= network->encoding.input_of(map.features[k]) == column && map.warp(k) > 0 &&
                        map.origin(k) == 0 && axis.from > 0;
    }
  }
  const double margin = axis.from < axis.to ? 0 : 1 + 0.01 * std::abs(axis.from);
  return {axis.from - margin, axis.to + margin, count, axis.in_ratios};
}

Vector values_of(const Range& axis) {
  return Vector::NullaryExpr(axis.count, [&](Index step) { return axis.at(step); });
}

/// 1 for each bad row, and 0 for the others.
Vector bad_marks(const FitView& view) {
  const RowVerdicts verdicts(view.result.summary);
  return Vector::NullaryExpr(view.rows.x.rows(), [&](Index i) {
    return verdicts.wild_column(view.rows.rows[i]).empty() ? 0.0 : 1.0;
  });
}

plot::Figure curve_figure(const FitView& view, bool of_deviation) {
  constexpr Index kPoints = 400;
  constexpr double kSecondsPerDay = 86400;
  const Variable& input = view.schema.inputs.front();
  const Model& model = view.result.model;
  const Range axis = axis_of(view, 0, kPoints);
  const Vector x = values_of(axis);
  const Vector y = (of_deviation ? model.deviation(x) : model.predict(x)).col(0);
  const bool has_band = !of_deviation && model.has_deviation();
  const Interval band = has_band ? model.interval(x) : Interval{y, y};
  const double unit = input.type == ColumnType::date ? kSecondsPerDay : 1;
  const Vector bad = bad_marks(view);
  plot::Figure figure{
      .script = "fitted_curve",
      .tables = {{"data", table_text({"x", "y", "bad"},
                                     side_by_side(unit * view.rows.x, view.rows.y.col(0), bad))},
                 {"data2",
                  table_text({"x", "y", "low", "high"},
                             side_by_side(unit * x, y, band.low.col(0), band.high.col(0)))}},
      .texts = {{"xlabel", printable(input.name)},
                {"ylabel",
                 (of_deviation ? "deviation of " : "") + printable(view.schema.targets[0].name)}},
      .numbers = {{"band", has_band},
                  {"rows", !of_deviation},
                  {"bad", of_deviation ? 0 : bad.sum()},
                  {"logx", axis.in_ratios},
                  {"logy", fits_log_of_target(view)},
                  {"from", unit * axis.from},
                  {"to", unit * axis.to}}};
  if (input.type == ColumnType::date) {
    figure.numbers["days"] = axis.to - axis.from;
  }
  return figure;
}

/// The height over the width at which a map of coordinates keeps its shapes, or 0 for other inputs.
double aspect_ratio(const FitView& view, const Range& across, const Range& up) {
  double ratio = (up.to - up.from) / (across.to - across.from);
  if (const NetworkParameters* const network = network_of(view);
      network != nullptr && !network->encoding.is_identity()) {
    const ColumnEncoding& first = network->encoding.columns.front();
    const Range& latitudes = first.latitude == 0 ? across : up;
    const double shrink =
        std::cos(std::midpoint(latitudes.from, latitudes.to) * std::numbers::pi / 180);
    ratio *= first.kind != ColumnEncoding::Kind::globe ? 0
             : first.latitude == 0                     ? shrink
                                                       : 1 / shrink;
  }
  constexpr double kMostRatio = 5;
  return ratio < kMostRatio && ratio > 1 / kMostRatio && !across.in_ratios && !up.in_ratios ? ratio
                                                                                            : 0;
}

plot::Figure map_figure(const FitView& view, bool of_deviation) {
  constexpr Index kSide = 120;
  constexpr Index kMostPoints = 1000;
  const Model& model = view.result.model;
  const Range across = axis_of(view, 0, kSide);
  const Range up = axis_of(view, 1, kSide);
  const Matrix grid = side_by_side(values_of(across).replicate(kSide, 1),
                                   values_of(up).transpose().replicate(kSide, 1).reshaped());
  const Vector z = (of_deviation ? model.deviation(grid) : model.predict(grid)).col(0);
  // Too many points would hide the map.
  const Vector bad = bad_marks(view);
  std::vector<Index> shown = indices_below(bad.size());
  std::erase_if(shown, [&](Index row) {
    return bad(row) == 0 && row % block_count(bad.size(), kMostPoints) != 0;
  });
  return {.script = "fitted_surface",
          .tables = {{"data", table_text({"x", "y", "z", "bad"},
                                         side_by_side(view.rows.x, view.rows.y.col(0), bad)(
                                             shown, Eigen::indexing::all))},
                     {"data2", table_text({"x", "y", "z"}, side_by_side(grid, z))}},
          .texts = {{"xlabel", printable(view.schema.inputs[0].name)},
                    {"ylabel", printable(view.schema.inputs[1].name)},
                    {"zlabel", (of_deviation ? "deviation of " : "") +
                                   printable(view.schema.targets[0].name)}},
          .numbers = {{"rows", !of_deviation},
                      {"bad", bad.sum()},
                      {"aspect", aspect_ratio(view, across, up)},
                      {"logx", across.in_ratios},
                      {"logy", up.in_ratios},
                      {"logz", fits_log_of_target(view)},
                      {"left", across.from},
                      {"right", across.to},
                      {"bottom", up.from},
                      {"top", up.to}}};
}

/// The mean response to each of `settings`, rows of values for the input's columns.
Vector partial_dependence(const Model& model, Matrix rows, Index column, const Matrix& settings) {
  Vector means(settings.rows());
  for (Index k = 0; k < means.size(); ++k) {
    rows.middleCols(column, settings.cols()).rowwise() = settings.row(k);
    means(k) = model.classes() ? model.probabilities(rows).rightCols(1).mean()
                               : model.predict(rows).col(0).mean();
  }
  return means;
}

}  // namespace

bool is_curve_or_map(const Schema& schema) {
  return schema.inputs.size() <= 2 &&
         std::ranges::count(schema.inputs, ColumnType::text, &Variable::type) == 0;
}

plot::Figure model_figure(const FitView& view) {
  const auto& [model, summary] = view.result;
  if (!model.classes() && is_curve_or_map(view.schema)) {
    return (view.schema.inputs.size() == 1 ? curve_figure : map_figure)(view, false);
  }
  const bool has_left_out = !summary.left_out.rows.empty();
  const Matrix fitted = model.predict(view.rows.x);
  const Vector predicted =
      (has_left_out ? RowVerdicts(summary).left_out(view.rows, fitted) : fitted).col(0);
  std::vector<Index> shown = indices_below(predicted.size());
  std::erase_if(
      shown, [&](Index row) { return std::isnan(predicted(row)) || view.rows.weights(row) == 0; });
  const Vector actual = view.rows.y(shown, 0);
  const std::string& target = view.schema.targets[0].name;
  plot::Figure figure =
      model.classes()
          ? plot::confusion_figure(
                confusion_matrix(actual, predicted(shown), model.classes()->labels),
                class_names(*model.classes()))
          : plot::predicted_actual_figure(actual, predicted(shown), target, bad_marks(view)(shown),
                                          fits_log_of_target(view));
  figure.texts["title"] =
      printable(target) + (has_left_out ? ", with each row left out" : " on training rows");
  return figure;
}

plot::Figure deviation_figure(const FitView& view) {
  return (view.schema.inputs.size() == 1 ? curve_figure : map_figure)(view, true);
}

plot::Figure effects_figure(const FitView& view) {
  constexpr Index kRows = 100;
  constexpr Index kSteps = 40;
  constexpr Index kMostLevels = 12;
  constexpr Index kMostPanels = 12;
  const Model& model = view.result.model;
  const Vector bad = bad_marks(view);
  std::vector<Index> chosen = RandomStream(1).sample(bad.size(), std::min(bad.size(), kRows));
  std::erase_if(chosen, [&](Index row) { return bad(row) > 0; });
  const Matrix rows = view.rows.x(chosen, Eigen::indexing::all);

  struct Effect {
    const Variable* input;
    Range axis;
    Vector means;
  };
  std::vector<Effect> effects;
  for (Index column = 0; const Variable& input : view.schema.inputs) {
    const Index levels = std::min(input.width(), kMostLevels);
    const bool is_text = input.type == ColumnType::text;
    const Range axis =
        is_text ? Range{0, static_cast<double>(levels - 1), levels} : axis_of(view, column, kSteps);
    effects.push_back({&input, axis,
                       partial_dependence(model, rows, column,
                                          is_text ? Matrix::Identity(levels, input.width())
                                                  : Matrix(values_of(axis)))});
    column += input.width();
  }
  std::ranges::stable_sort(effects, std::greater(), [](const Effect& one) {
    return one.means.maxCoeff() - one.means.minCoeff();
  });
  effects.resize(std::min(std::ssize(effects), kMostPanels));

  plot::Figure figure{
      .script = "input_effects",
      .texts = {{"response", model.classes() ? "probability of " +
                                                   printable(class_names(*model.classes()).back())
                                             : printable(view.schema.targets[0].name)}},
      .numbers = {{"panels", std::ssize(effects)},
                  {"logy", fits_log_of_target(view)},
                  {"low", HUGE_VAL},
                  {"high", -HUGE_VAL}}};
  CsvText csv;
  csv.row("panel", "x", "y");
  for (Index panel = 1; const auto& [input, axis, means] : effects) {
    figure.texts[fmt::format("name{}", panel)] =
        printable(input->name) + (input->type == ColumnType::date ? " (days since 1970)" : "");
    figure.numbers[fmt::format("logx{}", panel)] = axis.in_ratios ? 1 : 0;
    figure.numbers[fmt::format("levels{}", panel)] =
        input->categories.empty() ? 0 : static_cast<double>(axis.count);
    for (Index step = 0; step < axis.count; ++step) {
      csv.row(panel, axis.at(step), means(step));
      if (!input->categories.empty()) {
        figure.texts[fmt::format("level{}_{}", panel, step)] =
            plot::tic_label(input->categories[step]);
      }
    }
    figure.numbers["low"] = std::min(figure.numbers["low"], means.minCoeff());
    figure.numbers["high"] = std::max(figure.numbers["high"], means.maxCoeff());
    ++panel;
  }
  figure.tables["data"] = csv.str();
  return figure;
}

plot::Figure lambda_figure(const FitView& view) {
  const FitSummary& summary = view.result.summary;
  const PathScores& path = summary.path;
  if (path.lambdas.size() == 0 || !(path.training_mse.maxCoeff() > 0)) {
    throw DataError("--plot-lambda has nothing to draw: this fit has no error that lambda changes");
  }
  Matrix values(path.lambdas.size(), 4);
  values << path.lambdas, path.loo_mse.cwiseSqrt(), path.gcv.cwiseSqrt(),
      path.training_mse.cwiseSqrt();
  // The training error falls towards 0, and would squeeze the others into a line.
  const double floor = 0.05 * values.col(1).minCoeff();
  values.col(3) = (values.col(3).array() < floor).select(NAN, values.col(3));
  return {.script = "lambda_path",
          .tables = {{"data", table_text({"lambda", "loo", "gcv", "training"}, values)}},
          .texts = {{"xlabel", "λ"},
                    {"ylabel", fits_log_of_target(view) ? "RMSE of the logarithm" : "RMSE"}},
          .numbers = {{"chosen", summary.lambda}}};
}

}  // namespace rbfn::cli
