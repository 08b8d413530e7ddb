#include "rbfn/perceptron/backpropagation.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "testing/support.hpp"

namespace rbfn {
namespace {
using testing::near;
using testing::random_matrix;

/// Both layouts, deep and shallow, with sizes that fill no vector exactly.
const std::vector<std::vector<Index>> kShapes{
    {2, 2, 1}, {3, 5, 3, 2}, {1, 11, 1}, {5, 37, 3}, {4, 19, 2, 35, 9}};

TrainingRun random_run(const std::vector<Index>& sizes, Activation hidden, Index samples,
                       std::uint32_t seed) {
  TrainingRun run{.train = {random_matrix(sizes.front(), samples, seed),
                            random_matrix(sizes.back(), samples, seed + 1)},
                  .test = {random_matrix(sizes.front(), 70, seed + 2),
                           random_matrix(sizes.back(), 70, seed + 3)},
                  .seed = seed};
  for (std::uint32_t i = 1; i < sizes.size(); ++i) {
    run.layers.push_back({0.4 * random_matrix(sizes[i - 1], sizes[i], seed + 10 * i),
                          0.4 * random_matrix(sizes[i], 1, seed + 100 * i), hidden});
  }
  run.layers.back().activation = seed % 2 == 0 ? Activation::tanh : Activation::identity;
  return run;
}

Matrix plain_forward(const std::vector<Layer>& layers, Matrix values) {
  for (const Layer& layer : layers) {
    const Matrix sums = layer.weights.transpose().lazyProduct(values).colwise() + layer.bias;
    values = sums.unaryExpr([&](double z) {
      const std::array results{std::tanh(z), 1 / (1 + std::exp(-z)), std::max(z, 0.0), z};
      return results[static_cast<std::size_t>(layer.activation)];
    });
  }
  return values;
}

std::vector<double*> parameters_of(std::vector<Layer>& layers) {
  std::vector<double*> all;
  for (Layer& layer : layers) {
    for (double& weight : layer.weights.reshaped()) {
      all.push_back(&weight);
    }
    for (double& bias : layer.bias) {
      all.push_back(&bias);
    }
  }
  return all;
}

Vector flattened(std::vector<Layer> layers) {
  const std::vector<double*> all = parameters_of(layers);
  return Vector::NullaryExpr(std::ssize(all), [&](Index i) { return *all[i]; });
}

/// Descent with momentum on a single sample, with the gradient from central differences.
Vector descend_by_differences(TrainingRun run, const DescentSchedule& schedule) {
  const std::vector<double*> all = parameters_of(run.layers);
  const auto loss_at = [&](double* weight, double shift) {
    const double kept = std::exchange(*weight, *weight + shift);
    const double loss = (plain_forward(run.layers, run.train.x) - run.train.y).squaredNorm() / 2;
    *weight = kept;
    return loss;
  };
  Vector velocity = Vector::Zero(std::ssize(all));
  for (Index step = 0; step < schedule.epochs; ++step) {
    for (Index i = 0; i < velocity.size(); ++i) {
      const double slope = (loss_at(all[i], 1e-6) - loss_at(all[i], -1e-6)) / 2e-6;
      velocity(i) = schedule.momentum * velocity(i) - schedule.learning_rate * slope;
    }
    for (Index i = 0; i < velocity.size(); ++i) {
      *all[i] += velocity(i);
    }
  }
  return flattened(run.layers);
}

TrainingRun trained(TrainingRun run, const DescentSchedule& schedule) {
  backpropagate(std::array{&run}, schedule);
  return run;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(backpropagation)

BOOST_AUTO_TEST_CASE(steps_equal_finite_differences) {
  const DescentSchedule schedule{.epochs = 3, .learning_rate = 0.01, .momentum = 0.7};
  std::uint32_t seed = 0;
  for (const auto& sizes : kShapes) {
    for (const auto hidden : {Activation::tanh, Activation::logistic, Activation::relu}) {
      const TrainingRun start = random_run(sizes, hidden, 1, ++seed);
      const Vector expected = descend_by_differences(start, schedule) - flattened(start.layers);
      testing::for_each_simd_target([&] {
        const Vector moved = flattened(trained(start, schedule).layers) - flattened(start.layers);
        BOOST_TEST(near(moved, expected, 1e-7));
      });
    }
  }
}

BOOST_AUTO_TEST_CASE(outputs_slopes_and_errors_equal_a_plain_loop) {
  testing::for_each_simd_target([] {
    for (const auto& sizes : kShapes) {
      const TrainingRun run = trained(random_run(sizes, Activation::logistic, 67, 1),
                                      {.epochs = 2, .learning_rate = 0.01, .curves = true});
      const Matrix expected = plain_forward(run.layers, run.test.x);
      BOOST_TEST(near(propagate(run.layers, run.test.x), expected, 1e-13));
      const Vector mse = (expected - run.test.y).rowwise().squaredNorm() / 70;
      BOOST_TEST(near(run.test_mse.row(1).transpose(), mse, 1e-13));

      Matrix shift = Matrix::Zero(sizes.front(), 70);
      shift.bottomRows(1).setConstant(1e-5);
      const Matrix rise = plain_forward(run.layers, run.test.x + shift) -
                          plain_forward(run.layers, run.test.x - shift);
      BOOST_TEST(near(propagate_derivatives(run.layers, run.test.x, sizes.back() - 1).bottomRows(1),
                      rise.bottomRows(1) / 2e-5, 1e-6));
    }
  });
}

BOOST_AUTO_TEST_CASE(a_run_has_the_same_bits_alone_and_beside_others_that_diverge) {
  const DescentSchedule schedule{.epochs = 3, .learning_rate = 0.01, .momentum = 0.5};
  testing::for_each_simd_target([&] {
    for (const auto& sizes : kShapes) {
      std::vector<TrainingRun> runs;
      std::vector<TrainingRun*> batch;
      runs.reserve(7);
      for (std::uint32_t seed = 1; seed < 14; seed += 2) {
        batch.push_back(&runs.emplace_back(random_run(sizes, Activation::tanh, 70, seed)));
      }
      runs[0].train.y.setConstant(NAN);
      const std::vector<TrainingRun> starts = runs;
      backpropagate(batch, schedule);
      for (std::size_t i = 1; i < runs.size(); ++i) {
        const TrainingRun alone = trained(starts[i], schedule);
        BOOST_TEST((flattened(alone.layers) == flattened(runs[i].layers)));
        BOOST_TEST((alone.test_mse == runs[i].test_mse));
      }
    }
  });
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace rbfn
