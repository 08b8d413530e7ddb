#pragma once

#include <benchmark/benchmark.h>

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "rbfn/core/matrix.hpp"
#include "rbfn/io/setting.hpp"

namespace rbfn::bench {

/// Registers a benchmark whose name is its cells of the result row, joined by slashes.
void add_case(const std::string& name, const std::function<void(benchmark::State&)>& body);

/// The usual loop, for a function whose result must not be optimised away. Returns the last result.
template <class Work>
auto measure(benchmark::State& state, const Work& work) {
  decltype(work()) result{};
  for ([[maybe_unused]] auto iteration : state) {
    result = work();
    benchmark::DoNotOptimize(result);
  }
  return result;
}

/// A program of benchmarks. It takes Google Benchmark's flags, its own options, and --csv FILE.
/// There each case gets a row: the cells that `header` names; the median, least and greatest time;
/// the counters; and the machine.
struct Harness {
  std::string header;
  std::vector<std::string> counters;
  /// Called once the options are set.
  std::function<void()> add_cases;
  Settings options{};

  /// Returns the exit status.
  [[nodiscard]] int run(int argc, char** argv) const;
};

/// Standard normal entries.
[[nodiscard]] Matrix normal_matrix(Index rows, Index columns, std::uint32_t seed);

}  // namespace rbfn::bench
