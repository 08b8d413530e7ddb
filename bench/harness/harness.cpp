#include "harness/harness.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <map>
#include <optional>
#include <span>
#include <utility>

#include "rbfn/core/parallel.hpp"
#include "rbfn/core/random.hpp"
#include "rbfn/io/setting.hpp"
#include "rbfn/kernels/tile_simd.hpp"
#include "rbfn/linalg/lapack.hpp"
#include "rbfn/validation/validation.hpp"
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

/// Passes all on to the reporter that the flags ask for, and keeps a CSV row for each case.
class RowReporter : public benchmark::BenchmarkReporter {
 public:
  explicit RowReporter(std::vector<std::string> counters) : counters_(std::move(counters)) {}

  bool ReportContext(const Context& context) override { return display_->ReportContext(context); }
  void Finalize() override { display_->Finalize(); }

  void ReportRuns(const std::vector<Run>& runs) override {
    display_->ReportRuns(runs);
    for (const Run& run : runs) {
      // One repetition has no aggregates, and stands for them all.
      for (const char* statistic : {"median", "least", "greatest"}) {
        if (run.aggregate_name == statistic || run.repetitions == 1) {
          cases_[run.family_index].insert_or_assign(statistic, run);
        }
      }
    }
  }

  /// In the order in which the cases were added.
  [[nodiscard]] std::string rows() const {
    CsvText csv;
    for (const auto& [index, runs] : cases_) {
      const Run& median = runs.at("median");
      std::string cells = median.run_name.function_name;
      std::ranges::replace(cells, '/', ',');
      const double least = seconds(runs.at("least"));
      const double greatest = seconds(runs.at("greatest"));
      csv.raw(cells).cell(rounded(seconds(median))).cell(median.repetitions);
      csv.cell(median.repetitions > 1 ? rounded((greatest - least) / seconds(median)) : NAN);
      csv.cell(rounded(least)).cell(rounded(greatest));
      for (const std::string& name : counters_) {
        const auto counter = median.counters.find(name);
        csv.cell(counter == median.counters.end() ? NAN : rounded(counter->second));
      }
      csv.row(cpu_name(), simd::target_name(), openblas_get_corename(), thread_count());
    }
    return csv.str();
  }

 private:
  static double rounded(double value) {
    return std::strtod(fmt::format("{:.4g}", value).c_str(), nullptr);
  }
  static double seconds(const Run& run) {
    return run.real_accumulated_time / static_cast<double>(run.iterations);
  }

  std::vector<std::string> counters_;
  /// Google Benchmark owns it.
  benchmark::BenchmarkReporter* display_ = benchmark::CreateDefaultDisplayReporter();
  std::map<std::int64_t, std::map<std::string, Run>> cases_;
};

/// Takes `--name value` and `--name=value`.
void set_options(const Settings& options, std::span<char*> words) {
  for (std::size_t at = 0; at < words.size(); ++at) {
    const std::string_view word = words[at];
    const std::size_t equals = word.find('=');
    const Setting* const option =
        word.starts_with("--") ? find_setting(options, word.substr(0, equals).substr(2)) : nullptr;
    if (option == nullptr) {
      throw OptionError(fmt::format("{} is no option; see --help", word));
    }
    if (equals != std::string_view::npos) {
      option->set(word.substr(equals + 1));
    } else if (option->value.empty()) {
      option->set("true");
    } else {
      option->set(++at < words.size() ? words[at] : "");
    }
  }
}

}  // namespace

void add_case(const std::string& name, const std::function<void(benchmark::State&)>& body) {
  using Values = std::vector<double>;
  benchmark::RegisterBenchmark(name.c_str(), body)
      ->ComputeStatistics("least", [](const Values& all) { return std::ranges::min(all); })
      ->ComputeStatistics("greatest", [](const Values& all) { return std::ranges::max(all); })
      ->UseRealTime()
      ->Unit(benchmark::kMicrosecond);
}

int Harness::run(int argc, char** argv) const try {
  std::filesystem::path csv;
  static Settings all;
  all = options;
  all.push_back(setting("csv", "FILE", "Write a row for each case", csv));
  // The user's flags come later, and so prevail. Nine repetitions are the least that compare.py
  // trusts. Shuffling them spreads a slow minute of the machine over all cases.
  std::vector<std::string> defaults{"--benchmark_repetitions=9",
                                    "--benchmark_min_time=0.02" RBFN_SECONDS_SUFFIX,
                                    "--benchmark_enable_random_interleaving=true"};

  std::vector<char*> words{argv[0]};
  std::ranges::transform(defaults, std::back_inserter(words), [](auto& one) { return one.data(); });
  words.insert(words.end(), argv + 1, argv + argc);
  int count = static_cast<int>(words.size());
  words.push_back(nullptr);
  benchmark::Initialize(&count, words.data(), [] {
    for (const Setting& option : all) {
      fmt::print("  --{:24}{}\n", option.name + ' ' + option.value, option.help);
    }
    benchmark::PrintDefaultHelp();
  });
  set_options(all, std::span(words).subspan(1, count - 1));
  add_cases();

  std::optional<reference::ResultFile> file;
  if (!csv.empty()) {
    file.emplace(
        csv, fmt::format("{},seconds,repetitions,spread,least,greatest,{},cpu,simd,blas,threads",
                         header, fmt::join(counters, ",")));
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
  return dynamic_cast<const OptionError*>(&error) != nullptr ? 2 : 1;
}

Matrix normal_matrix(Index rows, Index columns, std::uint32_t seed) {
  RandomStream random(seed);
  Matrix values(rows, columns);
  std::generate_n(values.data(), values.size(), [&] { return random.normal(); });
  return values;
}

}  // namespace rbfn::bench
