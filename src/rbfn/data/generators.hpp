#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <utility>

#include "rbfn/core/matrix.hpp"

namespace rbfn {

/// Inputs and targets, with a row per sample. In each generator below, `noise` is the standard
/// deviation of normal noise, and a shorter sample is a prefix of a longer one.
struct Sample {
  Matrix x{};
  Matrix y{};
};

/// Any function at uniform points of a box, which has a (low, high) for each input.
[[nodiscard]] Sample sample_box(Index rows, std::span<const std::pair<double, double>> box,
                                double noise, std::uint32_t seed,
                                const std::function<double(std::span<const double>)>& function);

/// Franke's test function, two peaks and a dip, at uniform points of the unit square.
[[nodiscard]] Sample franke(Index rows, double noise, std::uint32_t seed);

/// Friedman's first problem, 10 sin(pi x1 x2) + 20 (x3 - 1/2)^2 + 10 x4 + 5 x5, at uniform points
/// of the unit cube. Inputs beyond the fifth have no effect.
[[nodiscard]] Sample friedman(Index rows, Index inputs, double noise, std::uint32_t seed);

/// The chaotic series s' = 0.2 s(t - 17) / (1 + s(t - 17)^10) - 0.1 s, with s(t) = 1.2 up to t = 0,
/// observed with noise at whole t. Row i has the inputs s(t - 18), s(t - 12), s(t - 6), s(t) and
/// the target s(t + 6), for t = 118 + i. The rows are in time order.
[[nodiscard]] Sample mackey_glass(Index rows, double noise, std::uint32_t seed);

/// Two classes in alternate rows, with the targets +1 and -1. The first input is normal with mean
/// -target and standard deviation `spread`; the second is uniform on (-1, 1) and has no effect.
[[nodiscard]] Sample two_classes(Index rows, double spread, std::uint32_t seed);

/// What no model can beat on fresh rows of two_classes().
struct BayesLimits {
  double mse = 0;
  double error_rate = 0;
};
[[nodiscard]] BayesLimits two_class_limits(double spread);

}  // namespace rbfn
