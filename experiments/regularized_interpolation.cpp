// Experiment 2 of the reference study: a Gaussian on every training point, and the weights that
// minimise |Phi w - y|^2 + lambda |w|^2.

#include "driver/single_fit.hpp"
#include "rbfn/solvers/ridge.hpp"

using namespace rbfn;
using namespace rbfn::reference;

int main(int argc, char** argv) {
  Driver driver({.name = "regularized_interpolation",
                 .purpose = "Fits a centre on every training point, with a penalty on the weights.",
                 .seeds = "1",
                 .network = Driver::Network::interpolating});
  double lambda = 0.5;
  driver.option("--lambda", lambda, "Weight of the penalty");

  const auto fit = [&](std::uint32_t seed) {
    const Trial trial = interpolation_trial(seed, driver.settings());
    return SingleFit{trial, ridge(trial.design, trial.y, lambda)};
  };
  return driver.run(argc, argv, [&] { write_single_fits(driver, fit); });
}
