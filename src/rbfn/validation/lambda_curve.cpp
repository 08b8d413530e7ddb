#include "rbfn/validation/lambda_curve.hpp"

#include <algorithm>
#include <cmath>

#include "rbfn/models/resolve.hpp"
#include "rbfn/network/network.hpp"
#include "rbfn/selection/select.hpp"

namespace rbfn::internal {
namespace {

/// The rows must outlive the plan.
Plan plan_for_lambdas(FitOptions options, const RowSource& rows, const Vector& lambdas) {
  options.lambda_grid.assign_range(lambdas);
  const Request request = resolve(options);
  Plan plan = std::move(select_shapes(survey_rows(rows, request), request).front());
  plan.solver = make_solver(plan.recipe, *plan.set, true);
  return plan;
}

/// One network with the outputs of all lambdas, so that each kernel is evaluated once.
Network joint_network(const Plan& plan, const std::vector<std::optional<Matrix>>& each) {
  const TrainingSet& set = *plan.set;
  const bool dense = plan.recipe.has_all_rows();
  Matrix weights = Matrix::Zero(
      plan.recipe.tail.terms() + (dense ? set.held().size() : center_count(plan.recipe.terms)),
      set.outputs() * std::ssize(each));
  NetworkParameters network{set.preparation().encoding};
  const std::vector<Link> links =
      set.classifies() ? std::vector<Link>(set.outputs()) : set.preparation().links;
  for (Index i = 0; i < std::ssize(each); ++i) {
    if (const auto& own = each[i]) {
      weights.middleCols(i * set.outputs(), set.outputs()) = *own;
    }
    network.links.append_range(links);
  }
  network.expansions.push_back(
      with_weights(plan.recipe, weights, set.held(), set.offset().replicate(1, std::ssize(each))));
  return Network(std::move(network));
}

}  // namespace

LambdaCurve lambda_curve(const FitOptions& options, const Trial& trial, const Vector& lambdas) {
  const DatasetRows rows(trial.train, trial.schema);
  const Plan plan = plan_for_lambdas(trial.options(options), rows, lambdas);
  const TrainingSet& set = *plan.set;
  LambdaCurve curve{path_scores(set, plan.recipe, lambdas, plan.solver->errors_each(lambdas)),
                    Vector::Constant(lambdas.size(), NAN)};
  const auto each = plan.solver->solve_each(lambdas);
  const Network network = joint_network(plan, each);

  Matrix actual = trial.test.y;
  if (set.classifies()) {
    actual = (actual.replicate(1, set.outputs()).array() ==
              set.labels().transpose().replicate(actual.rows(), 1).array())
                 .cast<double>();
  }
  const Vector weights = all_weights(trial.test.weights, actual.rows());
  const Matrix predicted = network.predict(trial.test.x);
  const std::span links = std::span(network.parameters().links).first(actual.cols());
  // Classes are scored as -1 and +1, not as 0 and 1.
  const double unit =
      (set.classifies() ? 4 : 1) / (weights.sum() * static_cast<double>(links.size()));
  const bool has_conflict = plan.recipe.has_all_rows() && set.distinct().conflict;
  for (Index i = 0; i < lambdas.size(); ++i) {
    if (each[i] && !(has_conflict && lambdas(i) == 0)) {
      const Matrix errors =
          differences(links, predicted.middleCols(i * actual.cols(), actual.cols()), actual);
      double sum = 0;
      for (const auto& column : errors.colwise()) {
        sum += column.cwiseAbs2().dot(weights);
      }
      curve.test_mse(i) = unit * sum;
    }
  }
  return curve;
}

Vector lambdas_that_matter(const FitOptions& options, const Trial& trial) {
  const DatasetRows rows(trial.train, trial.schema);
  return plan_for_lambdas(trial.options(options), rows, Vector::Ones(1))
      .solver->natural_path()
      .lambdas;
}

}  // namespace rbfn::internal
