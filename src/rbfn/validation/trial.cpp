#include "rbfn/validation/trial.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "rbfn/core/error.hpp"
#include "rbfn/models/fit.hpp"
#include "rbfn/models/perceptron_fit.hpp"
#include "rbfn/models/resolve.hpp"

namespace rbfn::internal {
namespace {

FitOptions options_for(FitOptions options, std::uint32_t seed) {
  options.seed = seed;
  // The rows bring their weights, and the plan reports the progress.
  options.row_weights = {};
  options.progress = {};
  return options;
}

Index parameter_count(const Model& model) {
  if (const auto* perceptron = std::get_if<Perceptron>(&model.function())) {
    return perceptron->weight_count();
  }
  return model.network().weight_count();
}

template <class Action>
void record_failure(std::span<Run> runs, const Action& action) {
  try {
    action();
  } catch (const Error& error) {
    for (Run& run : runs) {
      run = {run.candidate, run.split, run.init, run.seed, error.what()};
    }
  }
}

void score_run(Run& run, const Model& model, const MatrixView& on_train, const MatrixView& on_test,
               const Trial& trial, const Vector& classes) {
  run.parameters = parameter_count(model);
  run.train = score_outputs(model, on_train, trial.train.y, classes, trial.train.weights);
  run.test = score_outputs(model, on_test, trial.test.y, classes, trial.test.weights);
}

void score_run(Run& run, const Model& model, const Trial& trial, const Vector& classes) {
  score_run(run, model, model.scores(trial.train.x), model.scores(trial.test.x), trial, classes);
}

/// The networks of a path differ in their weights alone, so one network with all their outputs
/// evaluates each kernel once.
std::optional<Network> side_by_side(const std::vector<std::optional<Model>>& models) {
  const auto any = std::ranges::find_if(models, &std::optional<Model>::has_value);
  if (any == models.end()) {
    return std::nullopt;
  }
  NetworkParameters joint = any->value().network().parameters();
  Expansion& all = joint.expansions.front();
  const Index outputs = all.outputs();
  all.deviation.reset();
  all.coefficients.setZero(all.tail.terms(), outputs * std::ssize(models));
  for (Term& term : all.terms) {
    term.weights.setZero(term.centers.rows(), outputs * std::ssize(models));
  }
  joint.links.clear();
  for (Index first = 0; const std::optional<Model>& model : models) {
    const NetworkParameters& own = (model ? *model : any->value()).network().parameters();
    const Expansion& one = own.expansions.front();
    all.coefficients.middleCols(first, outputs) = one.coefficients;
    for (std::size_t term = 0; term < all.terms.size(); ++term) {
      all.terms[term].weights.middleCols(first, outputs) = one.terms[term].weights;
    }
    joint.links.append_range(own.links);
    first += outputs;
  }
  return Network(std::move(joint));
}

/// For a lambda that the path cannot serve, a fit of its own finds a model or names the cause.
Model fit_alone(const DatasetRows& rows, FitOptions options, double lambda) {
  options.lambda = lambda;
  return fit(rows, options).model;
}

void run_path(const Family& family, const Trial& trial, const Vector& classes,
              std::span<Run> runs) {
  const FitOptions options = trial.options(family.options);
  const DatasetRows rows(trial.train, trial.schema);
  const auto models = fit_each_lambda(rows, family.lambdas, options);
  const std::optional<Network> joint = side_by_side(models);
  const Matrix on_train = joint ? joint->predict(trial.train.x) : Matrix();
  const Matrix on_test = joint ? joint->predict(trial.test.x) : Matrix();
  const Index outputs = on_test.cols() / family.size();
  for (Index member = 0; member < family.size(); ++member) {
    record_failure(runs.subspan(member, 1), [&] {
      if (const auto& model = models[member]) {
        score_run(runs[member], *model, on_train.middleCols(member * outputs, outputs),
                  on_test.middleCols(member * outputs, outputs), trial, classes);
      } else {
        score_run(runs[member], fit_alone(rows, options, family.lambdas[member]), trial, classes);
      }
    });
  }
}

void run_perceptrons(const FitOptions& options, std::span<const Trial> trials,
                     const Vector& classes, bool curves, std::span<Run> runs) {
  std::vector<PerceptronTraining> trainings;
  std::vector<std::size_t> trained;
  for (std::size_t member = 0; member < trials.size(); ++member) {
    const Trial& trial = trials[member];
    record_failure(runs.subspan(member, 1), [&] {
      const Dataset& rows = trial.train;
      PerceptronTraining training(MatrixSource(rows.x, rows.y, rows.weights),
                                  resolve(trial.options(options)));
      if (curves) {
        training.record_curves(trial.test.x, trial.test.y);
      }
      trainings.push_back(std::move(training));
      trained.push_back(member);
    });
  }
  PerceptronTraining::train(trainings);
  for (std::size_t index = 0; index < trained.size(); ++index) {
    Run& run = runs[trained[index]];
    record_failure({&run, 1}, [&] {
      score_run(run,
                classes.size() > 0 ? trainings[index].result().model : trainings[index].model(),
                trials[trained[index]], classes);
      if (curves) {
        run.curves = trainings[index].curves();
      }
    });
  }
}

}  // namespace

Dataset take_rows(const Dataset& data, std::span<const Index> rows) {
  const auto take = [&](const Vector& all) { return all.size() == 0 ? all : Vector(all(rows)); };
  return {data.x(rows, Eigen::indexing::all), data.y(rows, Eigen::indexing::all),
          take(data.weights), take(data.groups)};
}

Trial::Trial(const Dataset& data, const Schema& all, const Split& split, Run blank)
    : columns(data.x.cols()), all_columns(data.x.cols()), schema(all), blank_run(std::move(blank)) {
  const std::vector<Index> rows = split.train();
  train = take_rows(data, rows);
  test = take_rows(data, split.test);
  std::ranges::iota(columns, 0);
  if (!schema.inputs.empty()) {
    columns = columns_seen_in(schema, data.x, rows);
  }
  if (std::ssize(columns) < all_columns) {
    train.x = Matrix(train.x(Eigen::indexing::all, columns));
    test.x = Matrix(test.x(Eigen::indexing::all, columns));
    for (Index first = 0; Variable& input : schema.inputs) {
      const Index end = first + input.width();
      const auto kept = std::ranges::lower_bound(columns, end) -
                        std::ranges::lower_bound(columns, std::exchange(first, end));
      input.categories.resize(input.categories.empty() ? 0 : kept);
    }
  }
}

FitOptions Trial::options(const FitOptions& given) const {
  FitOptions own = options_for(given, blank_run.seed);
  // A run is judged on its test rows.
  own.loo = own.keep_deviation = false;
  for (Width* width : {&own.sigma, &own.gamma, &own.epsilon}) {
    if (std::ssize(width->values) == all_columns) {
      const std::vector<double> all = std::exchange(width->values, {});
      for (const Index column : columns) {
        width->values.push_back(all[column]);
      }
    }
  }
  if (auto& points = own.centers.points; points && points->cols() == all_columns) {
    points = Matrix((*points)(Eigen::indexing::all, columns));
  }
  return own;
}

std::vector<Run> run_trials(const Family& family, std::span<const Trial> trials,
                            const Vector& classes, bool curves) {
  std::vector<Run> runs;
  for (const Trial& trial : trials) {
    for (Index member = 0; member < family.size(); ++member) {
      runs.emplace_back(trial.blank_run).candidate = family.first + member;
    }
  }
  if (family.options.model == ModelKind::mlp) {
    run_perceptrons(family.options, trials, classes, curves, runs);
    return runs;
  }
  for (Index index = 0; index < std::ssize(trials); ++index) {
    const Trial& trial = trials[index];
    const std::span<Run> own = std::span(runs).subspan(index * family.size(), family.size());
    record_failure(own, [&] {
      if (family.lambdas.empty()) {
        const FitOptions options = trial.options(family.options);
        score_run(own.front(), fit(DatasetRows(trial.train, trial.schema), options).model, trial,
                  classes);
      } else {
        run_path(family, trial, classes, own);
      }
    });
  }
  return runs;
}

Model fit_candidate(const Family& family, const DatasetRows& rows, std::uint32_t seed) {
  FitOptions options = options_for(family.options, seed);
  if (family.lambdas.empty()) {
    return fit(rows, options).model;
  }
  auto model = fit_each_lambda(rows, family.lambdas, options).front();
  return model ? *std::move(model) : fit_alone(rows, options, family.lambdas.front());
}

}  // namespace rbfn::internal
