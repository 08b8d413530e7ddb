#include "harness/harness.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <iostream>
#include <optional>
#include <utility>

#include "rbfn/core/parallel.hpp"
#include "rbfn/core/random.hpp"
#include "rbfn/data/quantile.hpp"
#include "rbfn/kernels/tile_simd.hpp"
#include "rbfn/linalg/lapack.hpp"
#include "reference/result_file.hpp"

namespace rbfn::bench {
namespace {

std::string cpu_name() {
  std::ifstream info("/proc/cpuinfo");
  for (std::string line; std::getline(info, line);) {
    if (line.starts_with("model name")) {
      return line.substr(line.find(':') + 2);
    }
  }
  return "unknown";
}

/// Prints as usual, and keeps a CSV row for each case.
class RowReporter : public benchmark::ConsoleReporter {
 public:
  explicit RowReporter(std::vector<std::string> counters)
      : ConsoleReporter(OO_None), counters_(std::move(counters)) {}

  void ReportRuns(const std::vector<Run>& runs) override {
    if (runs.front().run_type != Run::RT_Iteration) {
      return;
    }
    ConsoleReporter::ReportRuns({runs.back()});
    std::vector<double> seconds(runs.size());
    std::ranges::transform(runs, seconds.begin(), [](const Run& run) {
      return run.real_accumulated_time / static_cast<double>(run.iterations);
    });
    const double median = quantile(seconds, 0.5);
    const auto [least, most] = std::ranges::minmax(seconds);

    std::string cells = runs.front().run_name.function_name;
    std::ranges::replace(cells, '/', ',');
    rows_.raw(cells).cell(rounded(median)).cell(runs.size());
    rows_.cell(runs.size() > 1 ? rounded((most - least) / median) : std::nan(""));
    for (const std::string& name : counters_) {
      const auto counter = runs.back().counters.find(name);
      rows_.cell(counter == runs.back().counters.end() ? std::nan("") : rounded(counter->second));
    }
    rows_.row(cpu_name(), simd::target_name(), openblas_get_corename(), thread_count());
  }

  [[nodiscard]] const std::string& rows() const { return rows_.str(); }

 private:
  static double rounded(double value) { return std::stod(fmt::format("{:.4g}", value)); }

  std::vector<std::string> counters_;
  CsvText rows_;
};

}  // namespace

void add_case(const std::string& name, int repetitions,
              const std::function<void(benchmark::State&)>& body) {
  benchmark::RegisterBenchmark(name.c_str(), body)
      ->Repetitions(repetitions)
      ->MinTime(0.02)
      ->UseRealTime()
      ->Unit(benchmark::kMicrosecond);
}

int run_cases(int argc, char** argv, const std::string& header,
              const std::vector<std::string>& counters) try {
  constexpr std::string_view kOption = "--csv=";
  benchmark::Initialize(&argc, argv, [] {
    std::cout << "--csv=FILE writes a row for each case. The other options are those of ";
    benchmark::PrintDefaultHelp();
  });
  std::optional<reference::ResultFile> file;
  if (argc == 2 && std::string_view(argv[1]).starts_with(kOption)) {
    file.emplace(argv[1] + kOption.size(),
                 fmt::format("{},seconds,repetitions,spread,{},cpu,simd,blas,threads", header,
                             fmt::join(counters, ",")));
  } else if (benchmark::ReportUnrecognizedArguments(argc, argv)) {
    return 2;
  }
  RowReporter reporter(counters);
  if (benchmark::RunSpecifiedBenchmarks(&reporter) == 0) {
    return 2;
  }
  if (file) {
    file->write(reporter.rows());
    file->commit();
  }
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}

Matrix normal_matrix(Index rows, Index columns, std::uint32_t seed) {
  RandomStream random(seed);
  Matrix values(rows, columns);
  std::generate_n(values.data(), values.size(), [&] { return random.normal(); });
  return values;
}

}  // namespace rbfn::bench
