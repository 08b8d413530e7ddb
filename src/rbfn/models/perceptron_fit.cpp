#include "rbfn/models/perceptron_fit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <tuple>

#include "rbfn/core/error.hpp"
#include "rbfn/core/memory.hpp"
#include "rbfn/core/parallel.hpp"
#include "rbfn/core/random.hpp"
#include "rbfn/data/metrics.hpp"
#include "rbfn/models/describe.hpp"
#include "rbfn/selection/calibration.hpp"
#include "rbfn/selection/training_set.hpp"

namespace rbfn::internal {
namespace {

/// Every row, with repeats, and with the offset back on the targets.
Rows all_rows_of(const TrainingSet& set) {
  Rows rows = set.sample();
  if (!set.complete()) {
    require_memory(set.rows(), set.features() + set.outputs(), 3,
                   "use an RBF network with centres");
    rows.x.resize(set.rows(), set.features());
    rows.y.resize(set.rows(), set.outputs());
    rows.weights.setOnes(set.rows());
    Index done = 0;
    set.read([&](const RowBlock& block) {
      rows.x.middleRows(done, block.x.rows()) = block.x;
      rows.y.middleRows(done, block.x.rows()) = block.y;
      rows.weights.segment(done, block.weights.size()) = block.weights;
      done += block.x.rows();
    });
  }
  rows.y.rowwise() += set.offset();
  return rows;
}

PerceptronOptions with_defaults(PerceptronOptions options, Index rows, Index inputs) {
  if (options.hidden.empty()) {
    options.hidden = {32};
  }
  options.activation = options.activation.value_or(Activation::tanh);
  options.momentum = options.momentum.value_or(0.5);
  // 200 epochs, but enough steps to converge on few rows and no more than needed on very many.
  constexpr Index kFewestSteps = 50'000;
  constexpr Index kMostSteps = 5'000'000;
  options.epochs = options.epochs.value_or(std::clamp(Index{200}, block_count(kFewestSteps, rows),
                                                      std::max(kMostSteps / rows, Index{5})));
  // The loss's curvature grows with the number of values that enter the layers, and momentum
  // multiplies a step by 1 / (1 - momentum).
  const Index values = std::ranges::fold_left(options.hidden, inputs + 8, std::plus());
  options.learning_rate =
      options.learning_rate.value_or((1 - *options.momentum) / static_cast<double>(values));
  return options;
}

std::vector<Layer> starting_layers(const PerceptronOptions& options, Index inputs, Index outputs,
                                   Activation last, RandomStream& random) {
  std::vector<Index> sizes = options.hidden;
  sizes.push_back(outputs);
  std::vector<Layer> layers;
  for (const Index units : sizes) {
    require_memory(inputs + 8, units + 8, 4.0 * std::ssize(sizes), "use fewer hidden units");
    const double range = options.initial_range.value_or(std::sqrt(6.0 / (inputs + units)));
    const auto draw = [&] { return range * (2 * random.uniform() - 1); };
    Layer& layer = layers.emplace_back(
        Layer{Matrix(inputs, units), Vector(units), options.activation.value_or(Activation::tanh)});
    std::generate_n(layer.weights.data(), layer.weights.size(), draw);
    std::generate_n(layer.bias.data(), units, draw);
    inputs = units;
  }
  layers.back().activation = last;
  return layers;
}

}  // namespace

PerceptronTraining::PerceptronTraining(const RowSource& rows, const Request& request) {
  const TrainingSet set(rows, request);
  const PerceptronOptions& given = request.perceptron.value();
  summary_ = describe_rows(set);
  const Rows all = all_rows_of(set);
  labels_ = set.labels();
  weights_ = all.weights;
  summary_.model = ModelKind::mlp;
  summary_.errors.baseline = set.output_variance();
  summary_.mlp = with_defaults(given, set.rows(), set.features());
  summary_.scale = request.scale.value_or(Scale::standard);
  schedule_ = {.epochs = summary_.mlp.epochs.value_or(0),
               .learning_rate = summary_.mlp.learning_rate.value_or(0),
               .momentum = summary_.mlp.momentum.value_or(0),
               .decay = !given.learning_rate,
               .curves = request.path};

  inputs_ = summary_.scale == Scale::standard
                ? set.feature_moments().scaling()
                : Scaling{Vector::Zero(set.features()), Vector::Ones(set.features())};
  const Vector halves = Vector::Constant(set.outputs(), 0.5);
  const Vector spreads = set.output_variance().cwiseSqrt();
  // The least positive sd makes a constant target's prediction exact.
  outputs_ = classifies() ? Scaling{halves, halves}
                          : Scaling{set.offset().transpose(), spreads.cwiseMax(1e-300)};
  const Index units = labels_.size() == 2 ? 1 : set.outputs();
  Matrix targets = outputs_.apply(all.y).rightCols(units);
  if (classifies()) {
    targets = targets.array().sign();
  } else {
    targets = (spreads.array() > 0).transpose().replicate(set.rows(), 1).select(targets, 0);
  }
  run_.train = {inputs_.apply(all.x).transpose(), targets.transpose()};
  run_.cumulative_weights.resize(weights_.size());
  std::partial_sum(weights_.begin(), weights_.end(), run_.cumulative_weights.begin());

  RandomStream random(request.seed);
  run_.layers = starting_layers(summary_.mlp, set.features(), units,
                                classifies() ? Activation::tanh : Activation::identity, random);
  // A constant input is 0 once scaled, so its weights would stay as drawn and act on new rows.
  if (summary_.scale == Scale::standard) {
    run_.layers.front().weights(summary_.constant_columns, Eigen::indexing::all).setZero();
  }
  run_.seed = static_cast<std::uint64_t>(random.uniform() * 0x1p53);
}

void PerceptronTraining::record_curves(const MatrixView& test_x, const MatrixView& test_y) {
  schedule_.curves = true;
  require_memory(schedule_.epochs, summary_.outputs, 8, "use fewer epochs, or record no curves");
  run_.test.x = inputs_.apply(test_x).transpose();
  if (!classifies()) {
    run_.test.y = outputs_.apply(test_y).transpose().cwiseMax(-1e150).cwiseMin(1e150);
    return;
  }
  const Vector labels = labels_.tail(run_.train.y.rows());
  run_.test.y = Matrix::NullaryExpr(labels.size(), test_y.rows(), [&](Index unit, Index row) {
    return test_y(row, 0) == labels(unit) ? 1.0 : -1.0;
  });
}

void PerceptronTraining::train(std::span<PerceptronTraining> trainings) {
  // The rows and inputs also decide the default schedule.
  using Shape = std::tuple<Index, Index, Index, Index, bool>;
  std::map<Shape, std::pair<DescentSchedule, std::vector<TrainingRun*>>> batches;
  for (PerceptronTraining& training : trainings) {
    TrainingRun& run = training.run_;
    auto& [schedule, runs] = batches[{run.train.x.rows(), run.train.x.cols(), run.train.y.rows(),
                                      run.test.x.cols(), training.schedule_.curves}];
    schedule = training.schedule_;
    runs.push_back(&run);
  }
  for (const auto& [shape, batch] : batches) {
    backpropagate(batch.second, batch.first);
  }
}

void PerceptronTraining::require_convergence() const {
  // Predicting the mean has a scaled error of 1 at most. A saturated output keeps the error
  // bounded whatever happens, so there the weights tell.
  const double error = run_.train_mse.bottomRows(1).mean();
  const double limit = 1e3 * std::max(1.0, summary_.mlp.initial_range.value_or(1));
  const bool bounded = std::ranges::all_of(run_.layers, [&](const Layer& layer) {
    return (layer.weights.array().abs() < limit).all() && (layer.bias.array().abs() < limit).all();
  });
  if (!bounded || !(error <= 2 * std::max(1.0, run_.starting_mse))) {
    throw NumericalError(fmt::format(
        "divergence at learning rate {:g} and momentum {:g}: {}; lower the learning rate",
        schedule_.learning_rate, schedule_.momentum,
        bounded ? "the error has grown" : "the weights diverged"));
  }
}

Model PerceptronTraining::model() const {
  require_convergence();
  std::vector<Layer> layers = run_.layers;
  if (labels_.size() == 2) {
    // tanh is odd, so the first class's output is the second's with its weights negated.
    Layer& last = layers.back();
    last.weights = (last.weights * RowVector{{-1.0, 1.0}}).eval();
    last.bias = Vector{{-last.bias(0), last.bias(0)}};
  }
  return Model(Perceptron({inputs_, std::move(layers), outputs_}),
               classifies() ? std::optional(Classes{.labels = labels_}) : std::nullopt);
}

FitResult PerceptronTraining::result() const {
  const Model trained = model();
  const auto& parameters = std::get<Perceptron>(trained.function()).parameters();
  Matrix targets = run_.train.y.transpose();
  if (labels_.size() == 2) {
    targets = (targets * RowVector{{-1.0, 1.0}}).eval();
  }
  const auto unscaled = [&](const Matrix& values) -> Matrix {
    return (values * outputs_.sd.asDiagonal()).rowwise() + outputs_.mean.transpose();
  };
  const Matrix outputs = propagate(parameters.layers, run_.train.x).transpose();
  const Vector weights = all_weights(weights_, summary_.rows);

  FitSummary summary = summary_;
  const Vector scaled_errors = regression_metrics(targets, outputs, weights).sse_by_target;
  summary.errors.training = scaled_errors.cwiseProduct(outputs_.sd.cwiseAbs2()) / weights.sum();
  summary.training_mse = summary.errors.training.mean();
  summary.r_squared = r_squared(summary.errors.training, summary.errors.baseline);
  if (schedule_.curves) {
    summary.mse_by_epoch = curves().col(0) / (classifies() ? 4 : 1);
  }
  std::optional<Classes> classes = trained.classes();
  if (classes) {
    classes->sharpness =
        calibrate({unscaled(outputs), unscaled(targets), weights}, false).inverse_temperature;
  }
  return {Model(trained.function(), std::move(classes)), std::move(summary)};
}

Matrix PerceptronTraining::curves() const {
  const Index units = run_.train.y.rows();
  const Vector shares = (classifies() ? Vector::Ones(units) : Vector(outputs_.sd.cwiseAbs2())) /
                        static_cast<double>(units);
  Matrix errors = Matrix::Constant(run_.train_mse.rows(), 2, NAN);
  errors.col(0) = run_.train_mse.lazyProduct(shares);
  errors.col(1).head(run_.test_mse.rows()) = run_.test_mse.lazyProduct(shares);
  return errors;
}

FitResult fit_perceptron(const RowSource& rows, const Request& request) {
  PerceptronTraining training(rows, request);
  report("training", 0);
  PerceptronTraining::train({&training, 1});
  report("training", 1);
  return training.result();
}

Index fits_per_batch(const FitOptions& options) {
  return options.model == ModelKind::mlp && shares_batches(options.mlp.hidden) ? kMostRunsPerBatch
                                                                               : 1;
}

}  // namespace rbfn::internal
