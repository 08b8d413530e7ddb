// Experiment 1 of the reference study: a Gaussian on every training point, and Phi w = y.

#include <fmt/format.h>

#include "driver/single_fit.hpp"
#include "rbfn/core/error.hpp"
#include "rbfn/solvers/ridge.hpp"

using namespace rbfn;
using namespace rbfn::reference;

namespace {

SingleFit interpolate(const Trial& trial) {
  const Vector weights = ridge(trial.design, trial.y, 0.0);
  // Wide Gaussians make Phi singular to rounding, and the solution is then no interpolant.
  if (!trial.y.isApprox(trial.design * weights, 1e-6)) {
    throw NumericalError(
        fmt::format("sigma = {} is too wide to interpolate in double precision; use a smaller one, "
                    "or regularized_interpolation",
                    trial.basis.sigma));
  }
  return {trial, weights};
}

}  // namespace

// NOLINTNEXTLINE(bugprone-exception-escape): the lambda runs inside Driver::run, which catches.
int main(int argc, char** argv) {
  Driver driver({.name = "exact_interpolation",
                 .purpose = "Fits a curve through every noisy training point.",
                 .seeds = "1",
                 .network = Driver::Network::interpolating});

  const auto fit = [&](std::uint32_t seed) {
    return interpolate(interpolation_trial(seed, driver.settings()));
  };
  return driver.run(argc, argv, [&] { write_single_fits(driver, fit); });
}
