#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "driver/seed_loop.hpp"
#include "rbfn/core/matrix.hpp"
#include "rbfn/core/progress.hpp"
#include "reference/grid.hpp"
#include "reference/trial.hpp"

namespace rbfn::reference {

/// What every experiment shares: the options --seeds, --noise, --centers, --sigma, --threads and
/// --out, the progress line, and errors as one line with an exit status.
class Driver {
 public:
  /// The study's two networks take --noise and --sigma, and the first also --centers.
  enum class Network { clustered, interpolating, its_own };

  struct About {
    /// Of the program, and the start of its files' names.
    std::string name;
    std::string purpose;
    std::string seeds;
    Network network = Network::clustered;
  };

  explicit Driver(About about);
  ~Driver();
  Driver(const Driver&) = delete;
  Driver& operator=(const Driver&) = delete;

  /// Further options. The variable holds the default until run() reads the command line.
  void option(const std::string& name, double& value, const std::string& help);
  void option(const std::string& name, Index& value, const std::string& help);
  void grid_option(const std::string& name, Vector& values, std::string_view default_grid,
                   const std::string& help);

  /// Reads the command line, calls the experiment, and returns the program's exit status.
  int run(int argc, char** argv, const std::function<void()>& experiment);

  [[nodiscard]] const Settings& settings() const { return settings_; }
  [[nodiscard]] const Seeds& seeds() const { return seeds_; }

  /// OUT/NAME.csv, or OUT/NAME_PART.csv.
  [[nodiscard]] std::filesystem::path file(std::string_view part = {}) const;

  /// Calls compute(seed) in parallel, and consume(seed, its result) in the order of the seeds.
  template <class Compute, class Consume>
  void for_each_seed(const Compute& compute, const Consume& consume) const {
    map_seeds(seeds_, compute, consume, [this](double done) { report(progress_, "seeds", done); });
  }

 private:
  struct Parser;
  std::unique_ptr<Parser> parser_;
  About about_;
  Settings settings_;
  Seeds seeds_;
  std::string out_ = "results";
  int threads_ = 0;
  Progress progress_;
};

}  // namespace rbfn::reference
