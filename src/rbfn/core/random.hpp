#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <random>
#include <vector>

namespace rbfn {

/// The stream of MATLAB's `rng(seed)`: uniform() is `rand` and normal() is `randn`. Unlike the
/// distributions of <random>, it gives the same values with every standard library.
class RandomStream {
 public:
  explicit RandomStream(std::uint32_t seed);

  /// In (0, 1), with 53 random bits.
  double uniform();

  /// Standard normal, from a ziggurat of 256 layers.
  double normal();

  /// floor(uniform() * count): one of 0 ... count - 1.
  std::ptrdiff_t below(std::ptrdiff_t count);

  /// `count` different values of 0 ... population - 1, in random order. A shorter sample is a
  /// prefix of a longer one, and count = population is a shuffle.
  std::vector<std::ptrdiff_t> sample(std::ptrdiff_t population, std::ptrdiff_t count);

 private:
  /// std::mt19937, but on 32-bit words where that has 64, so that its refill can be vectorised.
  std::mersenne_twister_engine<std::uint32_t, 32, 624, 397, 31, 0x9908b0df, 11, 0xffffffff, 7,
                               0x9d2c5680, 15, 0xefc60000, 18, 1812433253>
      engine_;
};

/// The seed of an independent stream for one part of a larger job, such as {split, start}.
[[nodiscard]] std::uint32_t derive_seed(std::uint32_t seed,
                                        std::initializer_list<std::uint32_t> path);

}  // namespace rbfn
