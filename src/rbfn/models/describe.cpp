#include "rbfn/models/describe.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <tuple>
#include <unordered_map>

#include "rbfn/data/metrics.hpp"

namespace rbfn::internal {
namespace {

std::optional<double> if_finite(double value) {
  return std::isfinite(value) ? std::optional(value) : std::nullopt;
}

/// For each column of x, in its own units at the mean of the rows.
Vector epsilon_by_input(const TrainingSet& set, const InputMap& map) {
  const Encoding& encoding = set.preparation().encoding;
  Vector by_feature = Vector::Zero(set.features());
  by_feature(map.features) = map.epsilon.cwiseProduct(
      map.warp_derivatives(set.feature_moments().scaling().mean.transpose()).transpose());
  Vector epsilon = encoding.is_identity() ? by_feature : Vector(encoding.inputs);
  for (Index first = 0; const ColumnEncoding& one : encoding.columns) {
    if (one.kind != ColumnEncoding::Kind::missing) {
      epsilon.segment(one.column, one.kind == ColumnEncoding::Kind::category ? one.table.rows() : 1)
          .setConstant(by_feature(first));
    }
    if (one.kind == ColumnEncoding::Kind::globe) {
      epsilon(one.latitude) = by_feature(first + 1);
    }
    first += one.features();
  }
  return epsilon;
}

void describe_solution(const Request& request, const Plan& plan, const Solved& solved,
                       FitSummary& summary) {
  const TrainingSet& set = *plan.set;
  const Recipe& recipe = plan.recipe;
  summary.repeated_rows =
      set.complete() ? std::optional(set.rows() - set.solver_rows()) : std::nullopt;
  summary.kernel = recipe.main().kernel;
  summary.centers = solved.expansion.main_centers();
  summary.center_method = plan.center_method;
  summary.centers_given = request.centers == Request::Centers::given;
  summary.penalty = recipe.penalty;
  summary.scale = plan.scale;
  summary.degree = recipe.tail.degree;
  summary.lambda = recipe.lambda;
  summary.epsilon = epsilon_by_input(set, recipe.main().map);
  summary.rank = solved.solution.rank;
  summary.condition = solved.solution.condition;
  summary.path = path_scores(set, recipe, plan.path.lambdas, plan.path.errors);
  if (solved.has_loo) {
    const PathScores scores =
        path_scores(set, recipe, Vector::Constant(1, recipe.lambda), {&solved.solution.errors, 1});
    summary.degrees_of_freedom = if_finite(scores.degrees_of_freedom(0));
    summary.gcv = if_finite(scores.gcv(0));
  }
}

bool has_left_out(const Solved& solved) {
  return solved.solution.left_out.residuals.size() > 0 && solved.solution.errors.loo.allFinite();
}

/// For each row of the sample.
Matrix left_out_outputs(const TrainingSet& set, const Solved& solved) {
  return set.for_sample((set.held().y - solved.solution.left_out.residuals).rowwise() +
                        set.offset());
}

OutputErrors errors_of(const TrainingSet& set, const Solved& solved) {
  const ErrorSums& sums = solved.solution.errors;
  if (std::ranges::all_of(solved.links, &Link::is_identity) &&
      set.preparation().missing_noise.size() == 0) {
    const auto mean_of = [&](const Vector& squares) -> Vector {
      return (squares + set.hidden_scatter()) / set.feature_moments().total_weight();
    };
    return {mean_of(sums.training),
            solved.has_loo && sums.loo.allFinite() ? mean_of(sums.loo) : Vector(),
            set.output_variance()};
  }
  // The solver's errors are those of its own outputs and weights, so these are measured on the
  // sample.
  const Rows& sample = set.sample();
  const Vector shares = set.sample_weights() / set.sample_weights().sum();
  const auto mean_square = [&](const Matrix& predicted) -> Vector {
    return differences(solved.links, predicted, set.sample_targets())
        .cwiseAbs2()
        .transpose()
        .lazyProduct(shares);
  };
  std::vector<Link> averaged = solved.links;
  for (Link& link : averaged) {
    link = link.kind == Link::Kind::angle ? link : Link();
  }
  const Matrix mean = apply_links(
      averaged, shares.transpose().lazyProduct(outputs_for(averaged, set.sample_targets())));
  const Network network({{set.features()}, {solved.expansion}, solved.links});
  return {mean_square(network.predict(sample.x)),
          has_left_out(solved)
              ? mean_square(apply_links(solved.links, left_out_outputs(set, solved)))
              : Vector(),
          mean_square(mean.replicate(sample.size(), 1))};
}

/// Returns the left-out labels of the sample.
Vector describe_classes(const TrainingSet& set, const Solved& solved, FitSummary& summary) {
  const Matrix probabilities = softmax(solved.classes.logits(left_out_outputs(set, solved)));
  const Vector labels = set.sample_targets();
  const Vector weights = set.sample_weights();
  Vector predicted(labels.size());
  for (Index row = 0, best = 0; row < labels.size(); ++row) {
    probabilities.row(row).maxCoeff(&best);
    predicted(row) = set.labels()(best);
  }
  const ClassificationMetrics metrics =
      classification_metrics(confusion_matrix(labels, predicted, set.labels(), weights));
  const std::vector<Index> indices = class_indices(labels, set.labels());
  summary.loo_accuracy = metrics.accuracy;
  summary.log_loss = log_loss(indices, probabilities, weights);
  summary.auc = area_under_roc(indices, probabilities, weights);
  summary.recall.resize(set.labels().size());
  std::ranges::transform(metrics.per_class, summary.recall.begin(), &ClassScores::recall);
  return predicted;
}

/// Adds columns to the left-out predictions, and rows where the sample has new ones.
void add_left_out(const TrainingSet& set, const Matrix& predicted, LeftOutPredictions& all) {
  std::unordered_map<Index, Index> positions;
  for (const Index row : all.rows) {
    positions.emplace(row, positions.size());
  }
  std::vector<Index> own;
  for (Index i = 0; i < predicted.rows(); ++i) {
    const auto known = positions.find(set.source_row(i));
    own.push_back(known == positions.end() ? std::ssize(all.rows) : known->second);
    if (known == positions.end()) {
      all.rows.push_back(set.source_row(i));
    }
  }
  all.predicted.conservativeResizeLike(
      Matrix::Constant(std::ssize(all.rows), all.predicted.cols() + predicted.cols(), NAN));
  all.predicted.rightCols(predicted.cols())(own, Eigen::indexing::all) = predicted;
}

void append(Vector& all, const Vector& more) {
  all.conservativeResize(all.size() + more.size());
  all.tail(more.size()) = more;
}

/// Adds what one plan shows of its targets.
void describe_targets(const Plan& plan, const Solved& solved, const ExpectedError& expected,
                      FitSummary& summary) {
  const TrainingSet& set = *plan.set;
  const OutputErrors errors = errors_of(set, solved);
  append(summary.errors.training, errors.training);
  append(summary.errors.loo, errors.loo);
  append(summary.errors.baseline, errors.baseline);
  if (has_left_out(solved)) {
    add_left_out(set,
                 set.classifies() ? Matrix(describe_classes(set, solved, summary))
                                  : apply_links(solved.links, left_out_outputs(set, solved)),
                 summary.left_out);
  }
  const bool has_value = expected.value.size() > 0;
  if (summary.expected_by == ErrorEstimate::leave_one_out) {
    summary.expected_by =
        plan.has_learned_terms() && !has_value ? ErrorEstimate::nested : expected.by;
  }
  const double optimism = plan.optimism.value_or(1);
  if (set.classifies()) {
    if (has_value || summary.loo_accuracy) {
      summary.expected_accuracy =
          has_value
              ? expected.value(0)
              : std::max(0.0, *summary.loo_accuracy - (optimism - 1) * (1 - *summary.loo_accuracy));
    }
  } else {
    // Leaving out more cannot truly lower the error.
    append(summary.errors.expected, !has_value               ? optimism * errors.loo
                                    : errors.loo.size() == 0 ? expected.value
                                                             : expected.value.cwiseMax(errors.loo));
  }
  summary.status =
      std::max({summary.status, plan.status,
                solved.solution.converged ? Status::converged : Status::iteration_limit});
  if (plan.recipe.solver == SolverKind::iterative) {
    summary.iterations = std::max(summary.iterations, std::optional(solved.solution.iterations));
    summary.residual = std::max(summary.residual, solved.solution.residual);
  }
  summary.bad_rows.append_range(plan.bad_rows);
}

}  // namespace

Model assemble(std::span<const Plan> plans, std::span<const Solved> solved) {
  const TrainingSet& set = *plans.front().set;
  NetworkParameters network{set.preparation().encoding};
  for (const Solved& one : solved) {
    network.expansions.emplace_back(one.expansion).first_output = output_count(network.links);
    network.links.append_range(one.links);
  }
  const auto& [sharpness, bias, power] = solved.front().classes;
  const Classes classes{set.labels(), {}, sharpness, bias, power};
  return Model(Network(std::move(network)),
               set.classifies() ? std::optional(classes) : std::nullopt);
}

FitSummary describe_rows(const TrainingSet& set) {
  const Encoding& encoding = set.preparation().encoding;
  FitSummary summary{.rows = set.rows(),
                     .inputs = encoding.inputs,
                     .outputs = set.outputs(),
                     .baseline_accuracy = set.baseline_accuracy()};
  // An input is constant if all of its features are.
  std::set<Index> varying;
  for (Index feature = 0; !encoding.is_identity() && feature < set.features(); ++feature) {
    if (!set.feature_moments().is_constant(feature)) {
      varying.insert(encoding.input_of(feature));
    }
  }
  for (const Index feature : set.feature_moments().constant_columns()) {
    if (varying.insert(encoding.input_of(feature)).second) {
      summary.constant_columns.push_back(encoding.input_of(feature));
    }
  }
  return summary;
}

FitSummary describe(const Survey& survey, const Request& request, std::span<const Plan> plans,
                    std::span<const Solved> solved, std::span<const ExpectedError> expected) {
  FitSummary summary = describe_rows(*survey.set);
  describe_solution(request, plans.front(), solved.front(), summary);
  summary.decisions = survey.columns.decisions;
  if (plans.size() > 1) {
    summary.decisions.push_back({"a model for each target", "one for all had less evidence"});
  }
  for (std::size_t k = 0; k < plans.size(); ++k) {
    describe_targets(plans[k], solved[k], expected[k], summary);
    for (const auto& [what, why] : plans[k].decisions) {
      summary.decisions.push_back(
          {plans.size() > 1 ? fmt::format("for {}, {}", survey.columns.target_names[k], what)
                            : what,
           why});
    }
  }
  std::ranges::sort(summary.bad_rows, {},
                    [](const BadRow& bad) { return std::tie(bad.row, bad.column); });
  summary.bad_rows.erase(std::unique(summary.bad_rows.begin(), summary.bad_rows.end()),
                         summary.bad_rows.end());

  OutputErrors& errors = summary.errors;
  for (Vector* some : {&errors.loo, &errors.expected}) {
    some->conservativeResize(some->size() == summary.outputs ? summary.outputs : 0);
  }
  summary.training_mse = errors.training.mean();
  summary.loo_mse = errors.loo.size() > 0 ? if_finite(errors.loo.mean()) : std::nullopt;
  summary.r_squared = r_squared(errors.training, errors.baseline);
  return summary;
}

}  // namespace rbfn::internal
