#include "rbfn/core/random.hpp"

#include <array>
#include <cmath>
#include <numbers>
#include <numeric>

namespace rbfn {
namespace {

constexpr std::size_t kLayers = 256;
constexpr double kTailStart = 3.6541528853610088;

double bell(double x) { return std::exp(-0.5 * x * x); }

/// Layers of equal area under the bell curve (Marsaglia and Tsang's ziggurat).
struct Ziggurat {
  std::array<double, kLayers + 1> edge{};
  std::array<double, kLayers + 1> height{};

  Ziggurat() {
    const double area = kTailStart * bell(kTailStart) +
                        std::sqrt(std::numbers::pi / 2) * std::erfc(kTailStart / std::sqrt(2.0));
    edge[kLayers] = area / bell(kTailStart);
    edge[kLayers - 1] = kTailStart;
    for (std::size_t i = kLayers - 2; i >= 1; --i) {
      edge[i] = std::sqrt(-2 * std::log(area / edge[i + 1] + bell(edge[i + 1])));
    }
    for (std::size_t i = 0; i <= kLayers; ++i) {
      height[i] = bell(edge[i]);
    }
  }
};

}  // namespace

RandomStream::RandomStream(std::uint32_t seed)
    : engine_(seed == 0 ? std::mt19937::default_seed : seed) {}

double RandomStream::uniform() {
  std::uint64_t bits = 0;
  while (bits == 0) {
    const std::uint64_t high = engine_() >> 5U;
    bits = (high << 26U) + (engine_() >> 6U);
  }
  return static_cast<double>(bits) * 0x1p-53;
}

double RandomStream::normal() {
  static const Ziggurat ziggurat;
  while (true) {
    const std::uint64_t a = engine_();
    const std::uint64_t b = engine_();
    const std::size_t i = (b >> 24U) + 1;
    const auto bits = static_cast<double>(((a >> 3U) << 24U) + (b & 0xffffffU));
    const double z = (bits * 0x1p-52 - 1) * ziggurat.edge[i];
    if (std::abs(z) <= ziggurat.edge[i - 1]) {
      return z;
    }
    if (i == kLayers) {
      while (true) {
        const double t = std::log(uniform()) / kTailStart;
        if (-2 * std::log(uniform()) > t * t) {
          return z < 0 ? t - kTailStart : kTailStart - t;
        }
      }
    }
    if (ziggurat.height[i] + uniform() * (ziggurat.height[i - 1] - ziggurat.height[i]) < bell(z)) {
      return z;
    }
  }
}

std::ptrdiff_t RandomStream::below(std::ptrdiff_t count) {
  return static_cast<std::ptrdiff_t>(uniform() * static_cast<double>(count));
}

std::vector<std::ptrdiff_t> RandomStream::sample(std::ptrdiff_t population, std::ptrdiff_t count) {
  std::vector<std::ptrdiff_t> values(population);
  std::ranges::iota(values, 0);
  for (std::ptrdiff_t i = 0; i < count; ++i) {
    std::swap(values[i], values[i + below(population - i)]);
  }
  values.resize(count);
  return values;
}

std::uint32_t derive_seed(std::uint32_t seed, std::initializer_list<std::uint32_t> path) {
  std::vector<std::uint32_t> words{seed};
  words.insert(words.end(), path);
  // The standard fixes seed_seq's algorithm, so this is portable.
  std::seed_seq sequence(words.begin(), words.end());
  std::array<std::uint32_t, 4> mixed{};
  sequence.generate(mixed.begin(), mixed.end());
  return mixed[0];
}

}  // namespace rbfn
