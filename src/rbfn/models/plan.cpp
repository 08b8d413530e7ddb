#include "rbfn/models/plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include "rbfn/centers/width_rules.hpp"
#include "rbfn/core/error.hpp"
#include "rbfn/core/memory.hpp"
#include "rbfn/linalg/qr.hpp"
#include "rbfn/linalg/svd.hpp"
#include "rbfn/models/automatic_widths.hpp"
#include "rbfn/models/center_choice.hpp"

namespace rbfn {
namespace {

double epsilon_of_sigma(double sigma) { return 1 / (std::numbers::sqrt2 * sigma); }

std::optional<Vector> given_epsilon(const FitOptions& options, Index inputs) {
  const auto convert = [&](const char* name, const Width& width, double (*to_epsilon)(double)) {
    const Index count = std::ssize(width.values);
    if (count != 1 && count != inputs) {
      throw DataError(fmt::format("{} has {} values for {} inputs; give one, or one for each input",
                                  name, count, inputs));
    }
    return Vector(
        Vector::Map(width.values.data(), count).unaryExpr(to_epsilon).replicate(inputs / count, 1));
  };
  if (options.sigma.given()) {
    return convert("sigma", options.sigma, epsilon_of_sigma);
  }
  if (options.gamma.given()) {
    return convert("gamma", options.gamma, [](double gamma) { return std::sqrt(gamma); });
  }
  if (options.epsilon.given()) {
    return convert("epsilon", options.epsilon, [](double epsilon) { return epsilon; });
  }
  return std::nullopt;
}

/// A kernel with no width takes distances as they are, as other tools do, unless the inputs'
/// spreads are so unlike that they cannot share a unit.
Scale scale_without_width(const ColumnMoments& moments) {
  constexpr double kMostVarianceRatio = 100;
  const Eigen::ArrayXd variances = moments.variance();
  return (variances > 0 && variances * kMostVarianceRatio < variances.maxCoeff()).any()
             ? Scale::standard
             : Scale::none;
}

void require_determined_tail(const TrainingSet& set, const PolynomialTail& tail) {
  if (tail.degree < 1) {
    return;
  }
  const Matrix& x = set.distinct().rows.x;
  bool determined = x.rows() >= tail.terms();
  if (determined) {
    require_memory(x.rows(), tail.terms(), 3, "use a lower degree");
    const Matrix r = ThinQr(tail.evaluate(x)).r;
    const Vector sizes = projected_svd(r, Matrix(r.rows(), 0)).singular_values;
    // Far from the origin, the inputs' own rounding lifts flat points out of their plane.
    const double offset = tail.origin.cwiseQuotient(tail.scale).lpNorm<Eigen::Infinity>();
    determined = sizes.minCoeff() >
                 sizes(0) * std::max(1e-10, 16 * std::numeric_limits<double>::epsilon() * offset);
  }
  if (!determined) {
    throw DataError(fmt::format(
        "the {} distinct points do not determine the {} terms of a polynomial tail of degree = {}: "
        "they are too few, collinear or coplanar{}; use a lower degree, with a kernel that allows "
        "it, or leave out an input that is constant or follows from the others",
        x.rows(), tail.terms(), tail.degree, tail.degree > 1 ? ", or on one quadric" : ""));
  }
}

void require_single_targets(const TrainingSet& set) {
  if (const auto& conflict = set.distinct().conflict) {
    throw DataError(
        RowList{{set.row_number(conflict->first) - 1, set.row_number(conflict->second) - 1}},
        " have the same inputs and different targets, so exact interpolation is "
        "impossible; use a lambda above 0, or set penalty to weights");
  }
}

double rule_sigma(WidthRule rule, const Layout& layout, const Matrix& rows) {
  const Matrix centers = layout.map.apply(layout.centers ? *layout.centers : rows);
  return rule == WidthRule::max_distance ? max_distance_sigma(centers)
                                         : nearest_neighbor_sigma(centers);
}

/// The likelihood speaks for a network with all rows as centres. For another, it still gives the
/// widths' proportions, and leave-one-out error then gives their common size.
void resize_widths(const TrainingSet& set, const FitOptions& options, Layout& layout) {
  constexpr Index kMostCenters = 1024;
  constexpr int kMostSteps = 12;
  const Index centers = layout.centers ? layout.centers->rows() : 0;
  if (centers > kMostCenters) {
    return;
  }
  const Rows rows = set.draw(layout.centers ? 4 * kMostCenters : kMostCenters, options.seed);
  if (const double sigma = rule_sigma(WidthRule::nearest_neighbor, layout, rows.x); sigma > 0) {
    layout.map.epsilon *= epsilon_of_sigma(2 * sigma);
  }
  double least = try_layout(layout, rows, options.lambda).error;
  const auto improves = [&](double factor) {
    Layout tried = layout;
    tried.map.epsilon *= factor;
    const double error = try_layout(tried, rows, options.lambda).error;
    if (!(error < 0.999 * least)) {
      return false;
    }
    least = error;
    layout = std::move(tried);
    return true;
  };
  for (const double factor : {0.5, 2.0}) {
    int steps = 0;
    while (steps < kMostSteps && improves(factor)) {
      ++steps;
    }
    if (steps > 0) {
      break;
    }
  }
  if (!improves(std::numbers::sqrt2)) {
    improves(1 / std::numbers::sqrt2);
  }
}

ChosenWidths search_widths(const TrainingSet& set, const FitOptions& options, const Plan& plan) {
  std::vector kernels{Kernel::gaussian, Kernel::matern52, Kernel::matern32, Kernel::exponential};
  if (options.kernel) {
    kernels = {is_positive_definite(*options.kernel) ? *options.kernel : Kernel::matern32};
  }
  const bool same_lambda =
      asks_for_all_rows(set, options) && options.kernel != Kernel::multiquadric;
  const WidthSearch search{.kernels = kernels,
                           .map = plan.layout.map,
                           .lambda = same_lambda ? options.lambda : std::nullopt,
                           .width_per_input = plan.scale == Scale::standard,
                           .bends = !options.scale,
                           .has_mean = plan.layout.tail.degree >= 0,
                           .seed = options.seed,
                           .progress = options.progress};
  return options.task == Task::classification ? choose_class_widths(set, search)
                                              : choose_widths(set, search);
}

}  // namespace

Plan plan_network(const TrainingSet& set, const FitOptions& options) {
  const Index inputs = set.inputs();
  const std::optional<Vector> epsilon = given_epsilon(options, inputs);
  const Scaling scaling = set.input_moments().scaling();
  Plan plan{.lambda = options.lambda};
  Layout& layout = plan.layout;
  layout.kernel = options.kernel.value_or(Kernel::gaussian);
  layout.tail = {options.degree.value_or(std::max(0, least_degree(layout.kernel))), scaling.mean,
                 scaling.sd};
  check_center_request(set, options, layout.tail.terms());
  require_determined_tail(set, layout.tail);
  if (options.lambda == 0.0 && asks_for_all_rows(set, options)) {
    require_single_targets(set);
  }

  const bool scale_free = is_scale_free(layout.kernel);
  plan.automatic_width = !epsilon && !options.width_rule && !scale_free;
  plan.scale = options.scale.value_or(epsilon      ? Scale::none
                                      : scale_free ? scale_without_width(set.input_moments())
                                                   : Scale::standard);
  layout.map = {scaling.mean, plan.scale == Scale::standard ? scaling.sd : Vector::Ones(inputs),
                epsilon.value_or(Vector::Ones(inputs)), Vector::Zero(inputs)};
  std::optional<double> likely_lambda;
  if (plan.automatic_width) {
    const ChosenWidths chosen = search_widths(set, options, plan);
    layout.map = chosen.best.map;
    layout.kernel = options.kernel.value_or(chosen.best.kernel);
    plan.status = chosen.converged ? Status::converged : Status::iteration_limit;
    if (chosen.has_lambda && is_positive_definite(layout.kernel)) {
      likely_lambda = chosen.best.lambda;
    }
  }

  CenterChoice choice = choose_centers(set, options, layout);
  layout.centers = std::move(choice.centers);
  layout.penalty = choice.penalty;
  plan.center_method = choice.method;
  plan.status = std::max(plan.status, choice.status);
  const bool forward = choice.method == CenterMethod::forward;
  const bool few_centers = options.centers.count || options.centers.points;
  if (options.width_rule) {
    const double sigma = rule_sigma(*options.width_rule, layout, set.distinct().rows.x);
    if (sigma == 0) {
      throw DataError(fmt::format(
          "width_rule = {} gives a width of 0, since the centres are one point; give a width",
          name_of(*options.width_rule)));
    }
    layout.map.epsilon *= epsilon_of_sigma(sigma);
  } else if (plan.automatic_width && !forward &&
             (few_centers || !is_positive_definite(layout.kernel))) {
    resize_widths(set, options, layout);
  }

  if (!plan.lambda && options.lambda_grid.empty()) {
    // An error goal is a promise about the plain least-squares fit.
    plan.lambda = options.error_goal ? 0.0 : layout.centers ? choice.lambda : likely_lambda;
  }
  return plan;
}

}  // namespace rbfn
