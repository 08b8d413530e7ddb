// Noise or initialisation? In the study one seed draws both. Here each draw of the noise is
// clustered from several independent starts, and an analysis of variance tells the two apart:
// for the test error, and for the verdict on whether the seed improves.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "driver/driver.hpp"
#include "rbfn/core/error.hpp"
#include "rbfn/core/names.hpp"
#include "rbfn/validation/estimate.hpp"
#include "reference/lambda_rules.hpp"
#include "reference/problem.hpp"
#include "reference/result_file.hpp"

using namespace rbfn;
using namespace rbfn::reference;

namespace {

/// `draws` has the runs of each draw of the noise.
void write_verdicts(const Driver& driver, const std::vector<std::vector<Choices>>& draws) {
  ResultFile file(driver.file("verdicts"),
                  "rule,percent_improved,percent_mixed,percent_new_start,percent_new_seed");
  for (const Rule rule : std::span(kRules).subspan(1)) {
    const auto starts = static_cast<double>(draws.front().size());
    const Eigen::ArrayXd improved = Eigen::ArrayXd::NullaryExpr(std::ssize(draws), [&](Index draw) {
      return static_cast<double>(std::ranges::count_if(
          draws[draw], [&](const Choices& choices) { return choices.improves(rule); }));
    });
    const double share = improved.mean() / starts;
    // The chances that two runs disagree: if they share their noise, and if they share nothing.
    const double new_start = 2 * (improved * (starts - improved)).mean() / (starts * (starts - 1));
    file.row(name_of(rule), 100 * share,
             100 * (improved > 0 && improved < starts).cast<double>().mean(), 100 * new_start,
             200 * share * (1 - share));
  }
  file.commit();
}

void split_variance(const Driver& driver, Index starts, const Vector& lambdas) {
  if (starts < 2) {
    throw OptionError(fmt::format("starts = {}; a variance needs at least 2", starts));
  }
  ResultFile file(driver.file(),
                  "rule,seeds,starts,noise_variance,start_variance,percent_noise,percent_start");

  const auto compute = [&](std::uint32_t seed) {
    RandomStream noise(seed);
    const Vector y = noisy_targets(driver.settings().noise, noise);
    std::vector<Choices> runs;
    for (Index start = 0; start < starts; ++start) {
      RandomStream stream(derive_seed(seed, {static_cast<std::uint32_t>(start)}));
      runs.push_back(choose_lambda(clustered_trial(y, stream, driver.settings()), lambdas));
    }
    return runs;
  };
  std::array<std::vector<Observation>, kRules.size()> by_rule;
  std::vector<std::vector<Choices>> draws;
  driver.for_each_seed(compute, [&](std::uint32_t seed, const std::vector<Choices>& runs) {
    draws.push_back(runs);
    for (const Choices& choices : runs) {
      for (std::size_t r = 0; r < kRules.size(); ++r) {
        // On a logarithmic scale, so that the few very poor fits do not decide the answer.
        by_rule[r].push_back({.split = seed, .value = std::log(choices[kRules[r]].test_mse)});
      }
    }
  });

  for (std::size_t r = 0; r < kRules.size(); ++r) {
    const Estimate found = estimate(by_rule[r], 0);
    const double percent = 100 / (found.split_variance + found.init_variance);
    file.row(name_of(kRules[r]), driver.seeds().count, starts, found.split_variance,
             found.init_variance, percent * found.split_variance, percent * found.init_variance);
  }
  file.commit();
  write_verdicts(driver, draws);
}

}  // namespace

int main(int argc, char** argv) {
  Driver driver({.name = "variance_sources",
                 .purpose = "Splits the variance of ln(test MSE) between the noise and k-means.",
                 .seeds = "1-1000"});
  Index starts = 10;
  Vector lambdas;
  driver.option("--starts", starts, "Runs of k-means on each draw of the noise");
  driver.grid_option("--lambdas", lambdas, kLogGrid, "Positive penalties to choose from");
  return driver.run(argc, argv, [&] { split_variance(driver, starts, lambdas); });
}
