// What should one use? The test error of the study's four methods and of three that choose their
// own settings, as the noise, the number of centres and the width change one at a time.

#include <fmt/format.h>

#include <cmath>
#include <map>
#include <vector>

#include "driver/driver.hpp"
#include "rbfn/core/error.hpp"
#include "rbfn/data/metrics.hpp"
#include "rbfn/data/quantile.hpp"
#include "rbfn/models/fit.hpp"
#include "rbfn/solvers/ridge.hpp"
#include "reference/lambda_rules.hpp"
#include "reference/problem.hpp"
#include "reference/result_file.hpp"

using namespace rbfn;
using namespace rbfn::reference;

namespace {

using Errors = std::map<std::string_view, double>;

/// The test MSE of each method that has the setting which is being varied.
Errors try_methods(std::uint32_t seed, const Settings& settings, std::string_view varied,
                   double fixed_lambda) {
  static const Vector lambdas = parse_grid("lambdas", kLogGrid);
  Errors mse;

  const Trial full = interpolation_trial(seed, settings);
  if (varied != "centers") {
    mse["exact"] = test_errors(full, ridge(full.design, full.y, 0.0))(0);
    mse["regularized"] = test_errors(full, ridge(full.design, full.y, fixed_lambda))(0);
  }

  const Choices choices = choose_lambda(clustered_trial(seed, settings), lambdas);
  mse["fixed_centers"] = choices[Rule::zero].test_mse;
  mse["sweep"] = choices[Rule::study_oracle].test_mse;
  mse["fixed_centers_loo"] = choices[Rule::loo].test_mse;

  const auto library_error = [&](FitOptions options) {
    options.loo = false;  // The fit's own estimate of its error would take most of the time.
    const Model model = fit(training_inputs(), full.y, options).model;
    return regression_metrics(test_targets(), model.predict(test_inputs())).mse;
  };
  FitOptions forward{.centers = settings.centers, .center_method = CenterMethod::forward};
  if (settings.sigma) {
    forward.sigma = *settings.sigma;
  }
  mse["forward"] = library_error(forward);
  if (varied == "noise") {
    mse["automatic"] = library_error({});
  }
  return mse;
}

struct Ranges {
  Vector noises;
  Vector centers;
  Vector sigmas;
  double fixed_lambda = 0.5;
};

void compare_methods(const Driver& driver, const Ranges& ranges) {
  ResultFile file(
      driver.file(),
      "varied,value,method,seeds,mse_q25,mse_median,mse_q75,median_over_noise_variance");
  const auto vary = [&](std::string_view varied, const Vector& values, const auto& change) {
    for (const double value : values) {
      Settings settings = driver.settings();
      change(settings, value);
      std::map<std::string_view, std::vector<double>> by_method;
      driver.for_each_seed(
          [&](std::uint32_t seed) {
            return try_methods(seed, settings, varied, ranges.fixed_lambda);
          },
          [&](std::uint32_t /*seed*/, const Errors& errors) {
            for (const auto& [method, mse] : errors) {
              by_method[method].push_back(mse);
            }
          });
      for (const auto& [method, mse] : by_method) {
        file.row(varied, value, method, mse.size(), quantile(mse, 0.25), quantile(mse, 0.5),
                 quantile(mse, 0.75), quantile(mse, 0.5) / (settings.noise * settings.noise));
      }
    }
  };
  vary("noise", ranges.noises, [](Settings& settings, double value) { settings.noise = value; });
  vary("centers", ranges.centers, [](Settings& settings, double value) {
    if (value != std::floor(value) || value > INT32_MAX) {
      throw OptionError(fmt::format("--center-counts has {}; use small whole numbers", value));
    }
    settings.centers = static_cast<Index>(value);
  });
  vary("sigma", ranges.sigmas, [](Settings& settings, double value) { settings.sigma = value; });
  file.commit();
}

}  // namespace

int main(int argc, char** argv) {
  Driver driver({.name = "method_choice",
                 .purpose = "Compares the methods over noise level, number of centres and width.",
                 .seeds = "1-200"});
  Ranges ranges;
  driver.grid_option("--noises", ranges.noises, "0.01,0.03,0.1,0.3,1", "Noise levels");
  driver.grid_option("--center-counts", ranges.centers, "4,6,8,10,15,20,30", "Numbers of centres");
  driver.grid_option("--sigmas", ranges.sigmas, "0.03,0.05,0.1,0.2,0.3,0.5", "Widths");
  driver.option("--lambda", ranges.fixed_lambda, "Penalty of the regularized interpolation");
  return driver.run(argc, argv, [&] { compare_methods(driver, ranges); });
}
