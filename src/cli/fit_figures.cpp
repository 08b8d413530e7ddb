#include "cli/fit_figures.hpp"

#include <algorithm>
#include <cmath>

#include "cli/class_names.hpp"
#include "plot/figures.hpp"
#include "rbfn/core/error.hpp"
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

Matrix side_by_side(const MatrixView& left, const MatrixView& right) {
  Matrix both(left.rows(), left.cols() + right.cols());
  both << left, right;
  return both;
}

Vector steps_across(const Variable& input, Index count) {
  const double margin = input.least < input.greatest ? 0 : 1 + 0.01 * std::abs(input.least);
  return Vector::LinSpaced(count, input.least - margin, input.greatest + margin);
}

plot::Figure curve_figure(const Schema& schema, const Model& model, const Dataset& rows) {
  constexpr Index kPoints = 400;
  constexpr double kDeviationsFor95 = 1.96;
  constexpr double kSecondsPerDay = 86400;
  const Variable& input = schema.inputs.front();
  const Vector x = steps_across(input, kPoints);
  const Vector y = model.predict(x).col(0);
  const bool has_band = model.has_deviation();
  const Vector half =
      has_band ? Vector(kDeviationsFor95 * model.deviation(x).col(0)) : Vector::Zero(kPoints);
  const bool is_date = input.type == ColumnType::date;
  const double unit = is_date ? kSecondsPerDay : 1;
  Matrix curve(kPoints, 4);
  curve << unit * x, y, y - half, y + half;
  plot::Figure figure{
      .script = "fitted_curve",
      .tables = {{"data", table_text({"x", "y"}, side_by_side(unit * rows.x, rows.y.col(0)))},
                 {"data2", table_text({"x", "y", "low", "high"}, curve)}},
      .texts = {{"xlabel", printable(input.name)}, {"ylabel", printable(schema.targets[0].name)}},
      .numbers = {{"band", has_band ? 1 : 0}}};
  if (is_date) {
    figure.numbers["days"] = input.greatest - input.least;
  }
  return figure;
}

plot::Figure surface_figure(const Schema& schema, const Model& model, const Dataset& rows) {
  constexpr Index kSide = 150;
  constexpr Index kMostPoints = 1000;
  const Matrix grid = side_by_side(
      steps_across(schema.inputs[0], kSide).replicate(kSide, 1),
      steps_across(schema.inputs[1], kSide).transpose().replicate(kSide, 1).reshaped());
  // Too many points would hide the map.
  const Matrix points = side_by_side(rows.x, rows.y.col(0))(
      Eigen::seq(0, Eigen::indexing::last, 1 + (rows.x.rows() - 1) / kMostPoints),
      Eigen::indexing::all);
  return {.script = "fitted_surface",
          .tables = {{"data", table_text({"x", "y", "z"}, points)},
                     {"data2",
                      table_text({"x", "y", "z"}, side_by_side(grid, model.predict(grid).col(0)))}},
          .texts = {{"xlabel", printable(schema.inputs[0].name)},
                    {"ylabel", printable(schema.inputs[1].name)},
                    {"zlabel", printable(schema.targets[0].name)}}};
}

}  // namespace

plot::Figure model_figure(const Schema& schema, const Model& model, const Dataset& rows) {
  const auto& classes = model.classes();
  const bool has_categories =
      std::ranges::count(schema.inputs, ColumnType::text, &Variable::type) > 0;
  if (!classes && !has_categories && schema.inputs.size() <= 2) {
    return (schema.inputs.size() == 1 ? curve_figure : surface_figure)(schema, model, rows);
  }
  const Vector predicted = model.predict(rows.x).col(0);
  plot::Figure figure =
      classes ? plot::confusion_figure(confusion_matrix(rows.y.col(0), predicted, classes->labels),
                                       class_names(*classes))
              : plot::predicted_actual_figure(rows.y.col(0), predicted, schema.targets[0].name);
  figure.texts["title"] = printable(schema.targets[0].name) + " on training rows";
  return figure;
}

plot::Figure lambda_figure(const FitSummary& summary) {
  const PathScores& path = summary.path;
  if (path.lambdas.size() == 0 || !(path.training_mse.maxCoeff() > 0)) {
    throw DataError("--plot-lambda has nothing to draw: this fit has no error that lambda changes");
  }
  Matrix values(path.lambdas.size(), 4);
  values << path.lambdas, path.loo_mse.cwiseSqrt(), path.gcv.cwiseSqrt(),
      path.training_mse.cwiseSqrt();
  // The training error falls towards 0, and would squeeze the others into a line.
  const double floor = 0.05 * std::sqrt(summary.loo_mse.value_or(0));
  values.col(3) = (values.col(3).array() < floor).select(NAN, values.col(3));
  return {.script = "lambda_path",
          .tables = {{"data", table_text({"lambda", "loo", "gcv", "training"}, values)}},
          .texts = {{"xlabel", "λ"}, {"ylabel", "RMSE"}},
          .numbers = {{"chosen", summary.lambda}}};
}

}  // namespace rbfn::cli
