#include "rbfn/models/resolve.hpp"

#include <fmt/format.h>

#include <cmath>

#include "rbfn/centers/width_rules.hpp"
#include "rbfn/core/checks.hpp"
#include "rbfn/core/error.hpp"
#include "rbfn/core/names.hpp"
#include "rbfn/selection/solver_choice.hpp"

namespace rbfn {
namespace {

void resolve_width(const FitOptions& options, Request& request) {
  int given = 0;
  const auto take = [&](const char* name, const Width& width, double (*to_epsilon)(double)) {
    for (const double value : width.values) {
      require_positive(name, value);
    }
    if (width.given()) {
      ++given;
      request.width_option = name;
      request.epsilon =
          Vector::Map(width.values.data(), std::ssize(width.values)).unaryExpr(to_epsilon);
    }
  };
  take("sigma", options.sigma, epsilon_of_sigma);
  take("gamma", options.gamma, [](double gamma) { return std::sqrt(gamma); });
  take("epsilon", options.epsilon, [](double epsilon) { return epsilon; });
  if (given + (options.width_rule ? 1 : 0) > 1) {
    throw OptionError("sigma, gamma, epsilon and ", OptionName{"width_rule"},
                      " each set the width; give only one");
  }
  request.scale = options.scale;
  request.kernel = options.kernel;
  if (given > 0) {
    request.width = Request::Width::given;
    request.scale = options.scale.value_or(Scale::none);
  } else if (options.width_rule) {
    request.width = Request::Width::rule;
    request.width_rule = *options.width_rule;
  } else if (options.kernel && is_scale_free(*options.kernel)) {
    request.width = Request::Width::none;
  }
  if (request.width != Request::Width::automatic) {
    request.kernel = options.kernel.value_or(Kernel::gaussian);
  }
}

void check_centers(const FitOptions& options) {
  const Centers& centers = options.centers;
  const bool forward = options.center_method == CenterMethod::forward;
  if (centers.count) {
    require_positive("centers", static_cast<double>(*centers.count));
  }
  require_positive("restarts", static_cast<double>(options.restarts));
  const bool runs_kmeans = options.center_method ? options.center_method == CenterMethod::kmeans
                                                 : centers.count.has_value();
  if (options.restarts > 1 && !runs_kmeans) {
    throw OptionError(OptionName{"restarts"}, " repeats k-means; give a number of centres, or set ",
                      OptionName{"center_method"}, " to kmeans");
  }
  if (options.center_method && (centers.all_rows || centers.points)) {
    throw OptionError(
        OptionName{"center_method"},
        fmt::format(" = {} chooses the centres, but they are given; give a number of centres",
                    name_of(*options.center_method)));
  }
  if (options.error_goal) {
    require_non_negative("error_goal", *options.error_goal);
    if (!forward) {
      throw OptionError(OptionName{"error_goal"}, " stops forward selection; set ",
                        OptionName{"center_method"}, " to forward");
    }
  }
  if (forward && options.width_rule) {
    throw OptionError(OptionName{"width_rule"},
                      " needs the centres first, and forward selection the width; give a width");
  }
}

void check_tail_and_penalty(const FitOptions& options) {
  const Kernel kernel = options.kernel.value_or(Kernel::gaussian);
  if (options.degree && (*options.degree < least_degree(kernel) || *options.degree > 2)) {
    throw OptionError(OptionName{"degree"},
                      fmt::format(" = {}; the {} kernel takes a degree from {} to 2",
                                  *options.degree, name_of(kernel), least_degree(kernel)));
  }
  const bool fewer = options.centers.count || options.centers.points || options.center_method;
  if (fewer && options.penalty == Penalty::kernel && !is_positive_definite(kernel)) {
    throw OptionError(fmt::format(
        "penalty = kernel with fewer centres than rows needs a positive definite kernel, and {} is "
        "not one; set penalty to weights",
        name_of(kernel)));
  }
  if (options.keep_deviation &&
      (!is_positive_definite(kernel) || options.task == Task::classification)) {
    throw OptionError(OptionName{"keep_deviation"},
                      " needs regression with a positive definite kernel, such as gaussian");
  }
  if (options.lambda) {
    require_non_negative("lambda", *options.lambda);
  }
  for (const double lambda : options.lambda_grid) {
    require_non_negative("lambda_grid", lambda);
  }
  if (options.lambda && !options.lambda_grid.empty()) {
    throw OptionError("lambda and ", OptionName{"lambda_grid"}, " are both given; give only one");
  }
}

void check_model(const FitOptions& options) {
  check_options(options.mlp);
  if (options.model == ModelKind::rbf && options.mlp != PerceptronOptions()) {
    throw OptionError(
        "hidden, activation, epochs, learning rate, momentum and initial range are settings of the "
        "perceptron; set model to mlp");
  }
  const Centers& centers = options.centers;
  const bool width = options.sigma.given() || options.gamma.given() || options.epsilon.given();
  for (const auto& [name, given] :
       {std::pair{"kernel", options.kernel.has_value()},
        {"the width", width || options.width_rule},
        {"centers", centers.count || centers.all_rows || centers.points || options.center_method},
        {"restarts", options.restarts != 1},
        {"lambda", options.lambda || !options.lambda_grid.empty()},
        {"penalty", options.penalty.has_value()},
        {"degree", options.degree.has_value()},
        {"solver", options.solver != SolverChoice::automatic},
        {"tolerance", options.tolerance.has_value()},
        {"keep_deviation", options.keep_deviation},
        {"transform", options.transform == Transform::log},
        {"periodic", !options.periodic.empty()}}) {
    if (given && options.model == ModelKind::mlp) {
      throw OptionError(OptionName{name}, " is a setting of the RBF network, not of model = mlp");
    }
  }
}

void check_solver(const FitOptions& options) {
  const bool fewer = options.centers.count || options.centers.points || options.center_method ||
                     options.penalty == Penalty::weights;
  if (fewer && (options.solver != SolverChoice::automatic || options.tolerance)) {
    throw OptionError(OptionName{options.tolerance ? "tolerance" : "solver"},
                      " is for all rows as centres, with the kernel penalty");
  }
  if (options.solver == SolverChoice::iterative && options.kernel &&
      !has_fast_sums(*options.kernel)) {
    throw OptionError(
        OptionName{"solver"},
        fmt::format(" = iterative needs a kernel of the Euclidean distance, and {} is not one",
                    name_of(*options.kernel)));
  }
  if (options.tolerance && (!(*options.tolerance >= 1e-14 && *options.tolerance < 1) ||
                            options.solver == SolverChoice::dense)) {
    throw OptionError(
        fmt::format("tolerance = {}; the iterative solver takes one from 1e-14 to below 1",
                    *options.tolerance));
  }
}

void resolve_centers_and_penalty(const FitOptions& options, Request& request) {
  using enum Request::Centers;
  const Centers& centers = options.centers;
  const bool is_definite = is_positive_definite(options.kernel.value_or(Kernel::gaussian));
  request.center_count = centers.count;
  request.center_method = options.center_method.value_or(CenterMethod::kmeans);
  request.restarts = options.restarts;
  request.error_goal = options.error_goal;
  if (centers.points) {
    request.centers = given;
    request.center_points = *centers.points;
  } else if (centers.count || options.center_method) {
    request.centers = placed;
  } else if (centers.all_rows || options.solver != SolverChoice::automatic ||
             (options.penalty == Penalty::kernel && !is_definite) ||
             (options.penalty != Penalty::weights && options.lambda == 0.0)) {
    // Only all rows as centres can interpolate, or give such a kernel its own penalty.
    request.centers = all_rows;
  }
  request.penalty = options.penalty.value_or(
      request.centers == given || request.centers == placed ? Penalty::weights : Penalty::kernel);
}

}  // namespace

Request internal::resolve(const FitOptions& options) {
  Request request{
      .task = options.task,
      .lambda = options.lambda,
      .lambda_grid = Vector::Map(options.lambda_grid.data(), std::ssize(options.lambda_grid)),
      .degree = options.degree,
      .solver = options.solver,
      .tolerance = options.tolerance,
      .loo = options.loo,
      .path = options.path,
      .keep_deviation = options.keep_deviation,
      .seed = options.seed,
      .transform = options.transform,
      .periodic = options.periodic,
      .globe = options.globe,
      .missing_inputs = options.missing_inputs};
  for (const Periodic& periodic : options.periodic) {
    require_positive("periodic", periodic.period);
  }
  if (options.transform == Transform::log && options.task == Task::classification) {
    throw OptionError(OptionName{"transform"}, " = log needs regression; labels have no logarithm");
  }
  check_model(options);
  resolve_width(options, request);
  check_centers(options);
  check_tail_and_penalty(options);
  check_solver(options);
  resolve_centers_and_penalty(options, request);
  if (options.model == ModelKind::mlp) {
    request.perceptron = options.mlp;
  }
  // An error goal is a promise about the plain least-squares fit.
  if (options.error_goal && !options.lambda && options.lambda_grid.empty()) {
    request.lambda = 0;
  }
  return request;
}

bool takes_missing_inputs(const FitOptions& options) { return resolve(options).takes_missing(); }

void check_options(const FitOptions& options) { static_cast<void>(resolve(options)); }

}  // namespace rbfn
