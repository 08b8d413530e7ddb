#include "rbfn/data/generators.hpp"

#include <fmt/format.h>

#include <cmath>
#include <numbers>
#include <vector>

#include "rbfn/core/checks.hpp"
#include "rbfn/core/error.hpp"
#include "rbfn/core/memory.hpp"
#include "rbfn/core/random.hpp"

namespace rbfn {
namespace {

double squared(double value) { return value * value; }

Sample blank_sample(Index rows, Index inputs) {
  if (rows < 1) {
    throw OptionError(fmt::format("rows = {}; generate at least 1", rows));
  }
  require_memory(rows, inputs, 2, "generate fewer rows");
  return {Matrix(rows, inputs), Matrix(rows, 1)};
}

std::vector<std::pair<double, double>> unit_cube(Index inputs) {
  require_memory(inputs, 2, 1, "use fewer inputs");
  return {static_cast<std::size_t>(inputs), {0, 1}};
}

/// s(0) ... s(count - 1). The decay is integrated exactly and the delayed term by the trapezoidal
/// rule, which needs the past on the grid only.
Vector mackey_glass_series(Index count) {
  constexpr Index kStepsPerUnit = 100;
  constexpr Index kDelay = 17 * kStepsPerUnit;
  constexpr double kStep = 1.0 / kStepsPerUnit;
  const auto production = [](double s) { return 0.2 * s / (1 + std::pow(s, 10)); };
  const double decay = std::exp(-0.1 * kStep);
  double s = 1.2;
  std::vector<double> delayed(kDelay, production(s));
  double earlier = production(s);
  Vector series(count);
  for (Index step = 0; step < count * kStepsPerUnit; ++step) {
    if (step % kStepsPerUnit == 0) {
      series(step / kStepsPerUnit) = s;
    }
    double& later = delayed[step % kDelay];
    s = decay * s + kStep / 2 * (decay * earlier + later);
    earlier = later;
    later = production(s);
  }
  return series;
}

}  // namespace

Sample sample_box(Index rows, std::span<const std::pair<double, double>> box, double noise,
                  std::uint32_t seed,
                  const std::function<double(std::span<const double>)>& function) {
  require_non_negative("noise", noise);
  Sample sample = blank_sample(rows, std::ssize(box));
  RandomStream random(seed);
  std::vector<double> point(box.size());
  for (Index row = 0; row < rows; ++row) {
    for (Index input = 0; const auto& [low, high] : box) {
      sample.x(row, input) = point[input] = low + (high - low) * random.uniform();
      ++input;
    }
    sample.y(row, 0) = function(point) + noise * random.normal();
  }
  return sample;
}

Sample franke(Index rows, double noise, std::uint32_t seed) {
  return sample_box(rows, unit_cube(2), noise, seed, [](std::span<const double> point) {
    const double a = 9 * point[0];
    const double b = 9 * point[1];
    return 0.75 * std::exp(-(squared(a - 2) + squared(b - 2)) / 4) +
           0.75 * std::exp(-squared(a + 1) / 49 - (b + 1) / 10) +
           0.5 * std::exp(-(squared(a - 7) + squared(b - 3)) / 4) -
           0.2 * std::exp(-squared(a - 4) - squared(b - 7));
  });
}

Sample friedman(Index rows, Index inputs, double noise, std::uint32_t seed) {
  if (inputs < 5) {
    throw OptionError(fmt::format("inputs = {}; Friedman's function takes at least 5", inputs));
  }
  return sample_box(rows, unit_cube(inputs), noise, seed, [](std::span<const double> x) {
    return 10 * std::sin(std::numbers::pi * x[0] * x[1]) + 20 * squared(x[2] - 0.5) + 10 * x[3] +
           5 * x[4];
  });
}

Sample mackey_glass(Index rows, double noise, std::uint32_t seed) {
  constexpr Index kTransient = 100;
  constexpr Index kLag = 6;
  constexpr Index kInputs = 4;
  require_non_negative("noise", noise);
  Sample sample = blank_sample(rows, kInputs);
  Vector series = mackey_glass_series(kTransient + kInputs * kLag + rows);
  RandomStream random(seed);
  for (double& value : series) {
    value += noise * random.normal();
  }
  for (Index input = 0; input < kInputs; ++input) {
    sample.x.col(input) = series.segment(kTransient + input * kLag, rows);
  }
  sample.y = series.tail(rows);
  return sample;
}

Sample two_classes(Index rows, double spread, std::uint32_t seed) {
  require_positive("spread", spread);
  Sample sample = blank_sample(rows, 2);
  RandomStream random(seed);
  for (Index row = 0; row < rows; ++row) {
    const double target = row % 2 == 0 ? 1 : -1;
    sample.x(row, 0) = spread * random.normal() - target;
    sample.x(row, 1) = 2 * random.uniform() - 1;
    sample.y(row, 0) = target;
  }
  return sample;
}

BayesLimits two_class_limits(double spread) {
  require_positive("spread", spread);
  // The best prediction is -tanh(x / spread^2), so the least MSE is the mean of 1 - tanh^2 over
  // either class. The trapezoidal rule converges geometrically on such a smooth, decaying function.
  constexpr int kNodes = 4000;
  constexpr double kStep = 10.0 / kNodes;
  double integral = 0;
  for (int node = -kNodes; node <= kNodes; ++node) {
    const double z = node * kStep;
    integral += std::exp(-z * z / 2) / squared(std::cosh((1 + spread * z) / squared(spread)));
  }
  return {.mse = integral * kStep / std::sqrt(2 * std::numbers::pi),
          .error_rate = std::erfc(1 / (spread * std::numbers::sqrt2)) / 2};
}

}  // namespace rbfn
