#include "rbfn/models/fit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "rbfn/core/error.hpp"
#include "rbfn/core/parallel.hpp"
#include "rbfn/core/random.hpp"
#include "rbfn/models/describe.hpp"
#include "rbfn/models/perceptron_fit.hpp"
#include "rbfn/models/resolve.hpp"
#include "rbfn/selection/select.hpp"

namespace rbfn {
namespace {

FitResult fit_rows(const RowSource& rows, const FitOptions& options) {
  const Request request = resolve(options);
  const ThreadLimit limit(options.threads);
  const ProgressScope progress(options.progress);
  if (request.perceptron) {
    return fit_perceptron(rows, request);
  }
  const Survey survey = survey_rows(rows, request);
  std::vector<Plan> plans = select(survey, request);
  std::vector<Solved> solved;
  std::vector<ExpectedError> expected;
  for (Plan& plan : plans) {
    solved.push_back(solve(plan, request));
    expected.push_back(expected_error(survey, request, plan, solved.back()));
  }
  return {assemble(plans, solved), describe(survey, request, plans, solved, expected)};
}

}  // namespace

FitResult fit(const MatrixView& x, const MatrixView& y, const FitOptions& options) {
  return fit_rows(MatrixSource(x, y, options.row_weights), options);
}

FitResult fit(const RowSource& rows, const FitOptions& options) {
  if (options.row_weights.size() > 0) {
    throw OptionError("row_weights is for matrices; a RowSource gives its weights with its rows");
  }
  return fit_rows(rows, options);
}

FitResult classify(const MatrixView& x, std::span<const std::string> labels, FitOptions options) {
  std::vector<std::string> names(labels.begin(), labels.end());
  std::sort(names.begin(), names.end());
  names.erase(std::unique(names.begin(), names.end()), names.end());
  Vector codes(std::ssize(labels));
  std::transform(labels.begin(), labels.end(), codes.begin(), [&](const std::string& label) {
    return static_cast<double>(std::lower_bound(names.begin(), names.end(), label) - names.begin());
  });
  options.task = Task::classification;
  FitResult result = fit(x, codes, options);
  // A class whose rows all have the weight 0 is not in the model.
  Classes classes = result.model.classes().value();
  for (const double code : classes.labels) {
    classes.names.push_back(names[static_cast<std::size_t>(code)]);
  }
  return {Model(result.model.function(), std::move(classes)), std::move(result.summary)};
}

std::vector<std::optional<Model>> fit_each_lambda(const MatrixView& x, const MatrixView& y,
                                                  std::span<const double> lambdas,
                                                  const FitOptions& options) {
  return fit_each_lambda(MatrixSource(x, y, options.row_weights), lambdas, options);
}

std::vector<std::optional<Model>> fit_each_lambda(const RowSource& rows,
                                                  std::span<const double> lambdas,
                                                  FitOptions options) {
  std::vector<std::optional<Model>> models;
  if (lambdas.empty()) {
    return models;
  }
  options.lambda.reset();
  options.lambda_grid.assign_range(lambdas);
  options.loo = false;
  const Request request = resolve(options);
  const ThreadLimit limit(options.threads);
  const ProgressScope progress(options.progress);
  const Survey survey = survey_rows(rows, request);
  Plan plan = std::move(select_shapes(survey, request).front());
  for (const std::optional<Solved>& solved : solve_each_lambda(plan, request)) {
    models.push_back(solved ? std::optional(assemble({&plan, 1}, {&*solved, 1})) : std::nullopt);
  }
  return models;
}

Vector input_importance(const Model& model, const MatrixView& x, std::vector<Index> widths) {
  constexpr Index kMostRows = 512;
  if (widths.empty()) {
    widths.assign(x.cols(), 1);
  }
  if (std::ranges::fold_left(widths, Index{0}, std::plus()) != x.cols() ||
      std::ranges::any_of(widths, [](Index width) { return width < 1; })) {
    throw DataError(
        fmt::format("the widths must be positive, and add up to the {} columns of x", x.cols()));
  }
  RandomStream random(1);
  const Index count = std::min(x.rows(), kMostRows);
  Matrix rows = x(random.sample(x.rows(), count), Eigen::indexing::all);
  const Matrix scores = model.scores(rows);
  // Each output counts by its own spread, and a constant one not at all.
  const RowVector spreads =
      (scores.rowwise() - scores.colwise().mean().eval()).colwise().squaredNorm();
  const RowVector units = (spreads.array() > 0).select(spreads.cwiseInverse(), 0);
  Vector changes = Vector::Zero(std::ssize(widths));
  for (Index k = 0, first = 0; count > 1 && k < changes.size(); first += widths[k++]) {
    // The rows are in random order, so a rotation shuffles them and leaves none where it was.
    auto columns = rows.middleCols(first, widths[k]);
    const Matrix kept = columns;
    columns << kept.bottomRows(count - 1), kept.topRows(1);
    changes(k) = (model.scores(rows) - scores).colwise().squaredNorm().dot(units);
    columns = kept;
  }
  return changes.sum() > 0 ? Vector(changes / changes.sum()) : changes;
}

}  // namespace rbfn
