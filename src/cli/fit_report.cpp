#include "cli/fit_report.hpp"

#include <algorithm>
#include <cmath>

#include "cli/class_names.hpp"
#include "cli/residuals.hpp"
#include "rbfn/core/names.hpp"
#include "rbfn/core/parallel.hpp"
#include "rbfn/data/generators.hpp"

namespace rbfn::cli {
namespace {

Json names_json(const std::vector<Variable>& variables) {
  Json names = Json::array();
  for (const Variable& variable : variables) {
    names.push_back(variable.name);
  }
  return names;
}

void describe_function(Json& report, const Network& function) {
  const Expansion& first = function.parameters().expansions.front();
  report["model"] = "rbf";
  report["kernel"] = name_of(first.terms.front().kernel);
  report["centers"] = first.main_centers();
  report["degree"] = first.tail.degree;
  report["has_deviation"] = function.has_deviation();
}

void describe_function(Json& report, const Perceptron& function) {
  const std::vector<Layer>& layers = function.parameters().layers;
  report["model"] = "mlp";
  for (const Layer& layer : std::span(layers).first(layers.size() - 1)) {
    report["hidden"].push_back(layer.bias.size());
  }
  report["activation"] = name_of(layers.front().activation);
}

/// One share for each input, with a category's 0/1 columns taken together.
Json importance_json(const Schema& schema, const FitResult& result, const MatrixView& x) {
  // Each input costs one prediction for the rows, so very many inputs get fewer rows, or none.
  constexpr double kBudget = 1e10;
  constexpr Index kLeastRows = 16;
  const double row_cost =
      static_cast<double>(schema.inputs.size()) *
      static_cast<double>(x.cols() * std::max<Index>(result.summary.centers, 32));
  const auto affordable = static_cast<Index>(kBudget / row_cost);
  if (affordable < kLeastRows || x.rows() == 0) {
    return {};
  }
  std::vector<Index> widths;
  std::ranges::transform(schema.inputs, std::back_inserter(widths), &Variable::width);
  // The whole budget takes a second, which only the first few rows are worth.
  constexpr Index kEnoughRows = 48;
  const Index count = std::max(affordable / 8, std::min(affordable, kEnoughRows));
  const auto rows = Eigen::seq(0, Eigen::indexing::last, block_count(x.rows(), count));
  return json_list(input_importance(result.model, x(rows, Eigen::indexing::all), widths));
}

Json root_list(const Vector& squares) {
  return squares.size() > 0 ? json_list(squares.cwiseSqrt()) : Json();
}

void describe_solution(Json& report, const FitSummary& summary) {
  report["center_method"] = summary.center_method   ? name_of(*summary.center_method)
                            : summary.centers_given ? "given"
                                                    : "all";
  report["penalty"] = name_of(summary.penalty);
  report["scale"] = name_of(summary.scale);
  report["lambda"] = summary.lambda;
  report["epsilon"] = json_list(summary.epsilon);
  // The iterative solver knows neither.
  report["rank"] = summary.iterations ? Json() : Json(summary.rank);
  report["condition"] = summary.iterations ? Json() : Json(summary.condition);
  if (summary.iterations) {
    report["iterations"] = json_or_null(summary.iterations);
    report["residual"] = json_or_null(summary.residual);
  }
  report["degrees_of_freedom"] = json_or_null(summary.degrees_of_freedom);
  report["gcv"] = json_or_null(summary.gcv);
  report["choices"] = Json::array();
  for (const auto& [what, why] : summary.decisions) {
    report["choices"].push_back({{"what", what}, {"why", why}});
  }
}

}  // namespace

Json model_report(const Schema& schema, const Model& model) {
  const auto& classes = model.classes();
  Json report{{"task", name_of(classes ? Task::classification : Task::regression)},
              {"target_names", names_json(schema.targets)},
              {"inputs", model.inputs()},
              {"input_names", names_json(schema.inputs)},
              {"categories", Json::object()}};
  for (const Variable& input : schema.inputs) {
    if (input.type == ColumnType::text) {
      report["categories"][input.name] = input.categories;
    }
  }
  if (classes) {
    report["classes"] = class_names(*classes);
  }
  std::visit([&](const auto& function) { describe_function(report, function); }, model.function());
  return report;
}

Json fit_report(const Table& table, const Selection& selection, const FileRows::Sample& sample,
                const FitResult& result) {
  const FitSummary& summary = result.summary;
  const Schema& schema = selection.schema;
  Json report{{"rows", summary.rows},
              {"dropped_rows", table.rows - sample.used_rows},
              {"incomplete_rows", sample.incomplete_rows},
              {"repeated_rows", json_or_null(summary.repeated_rows)}};
  report.update(model_report(schema, result.model));
  report["status"] = name_of(summary.status);
  if (std::holds_alternative<Network>(result.model.function())) {
    describe_solution(report, summary);
  } else {
    report["scale"] = name_of(summary.scale);
    report["epochs"] = json_or_null(summary.mlp.epochs);
    report["learning_rate"] = json_or_null(summary.mlp.learning_rate);
    report["momentum"] = json_or_null(summary.mlp.momentum);
  }
  report["bad_rows"] = Json::array();
  for (const auto& [row, column] : summary.bad_rows) {
    report["bad_rows"].push_back({{"line", table.line_of(row)}, {"column", column}});
  }
  report["expected_by"] = summary.loo_mse ? Json(name_of(summary.expected_by)) : Json();
  report["training_mse"] = summary.training_mse;
  report["loo_mse"] = json_or_null(summary.loo_mse);
  if (result.model.classes()) {
    const auto labels = sample.data.y.col(0).array();
    const Vector& weights = sample.data.weights;
    const auto predicted = result.model.predict(sample.data.x).col(0).array().eval();
    report["expected_accuracy"] = json_or_null(summary.expected_accuracy);
    report["log_loss"] = json_or_null(summary.log_loss);
    report["auc"] = json_or_null(summary.auc);
    report["recall"] = summary.recall.size() > 0 ? json_list(summary.recall) : Json();
    report["loo_accuracy"] = json_or_null(summary.loo_accuracy);
    report["training_accuracy"] = (predicted == labels).select(weights, 0).sum() / weights.sum();
    report["baseline_accuracy"] = json_or_null(summary.baseline_accuracy);
  } else {
    report["r_squared"] = json_or_null(summary.r_squared);
    report["expected_rmse"] = root_list(summary.errors.expected);
    report["loo_rmse"] = root_list(summary.errors.loo);
    report["training_rmse"] = root_list(summary.errors.training);
    report["baseline_rmse"] = root_list(summary.errors.baseline);
  }
  const RowVerdicts verdicts(summary);
  std::vector<Index> good = indices_below(sample.data.x.rows());
  std::erase_if(good, [&](Index i) {
    return sample.data.weights(i) == 0 || !verdicts.wild_column(sample.data.rows[i]).empty();
  });
  report["importance"] = importance_json(schema, result, sample.data.x(good, Eigen::indexing::all));
  const std::vector<std::string> columns = schema.input_names();
  report["constant_inputs"] = Json::array();
  for (const Index column : summary.constant_columns) {
    report["constant_inputs"].push_back(columns[column]);
  }
  return report;
}

}  // namespace rbfn::cli
