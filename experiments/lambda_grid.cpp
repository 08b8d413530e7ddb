// Why only three seeds? The sweep on a logarithmic grid shows where the best lambda lies, and how
// little of that range the study's grid covers.

#include <algorithm>
#include <vector>

#include "driver/driver.hpp"
#include "rbfn/data/quantile.hpp"
#include "reference/result_file.hpp"
#include "reference/sweep.hpp"

using namespace rbfn;
using namespace rbfn::reference;

namespace {

void run_grids(const Driver& driver, const Vector& lambdas) {
  ResultFile curve(driver.file(), "lambda,mse_q10,mse_median,mse_q90,percent_best");
  ResultFile summary(driver.file("summary"),
                     "seeds,mse_at_zero,best_mse,best_lambda_q10,best_lambda,best_lambda_q90,"
                     "study_first_step,study_last_step,percent_below_first_step");

  std::vector<std::vector<double>> mse(lambdas.size());
  std::vector<double> at_zero;
  std::vector<double> best_mse;
  std::vector<double> best_lambda;
  driver.for_each_seed(
      [&](std::uint32_t seed) { return sweep(clustered_trial(seed, driver.settings()), lambdas); },
      [&](std::uint32_t /*seed*/, const Sweep& found) {
        for (Index k = 0; k < lambdas.size(); ++k) {
          mse[k].push_back(found.mse(k));
        }
        at_zero.push_back(found.mse_at_zero);
        best_mse.push_back(found.best_mse());
        best_lambda.push_back(lambdas(found.best));
      });

  const auto percent_of_best = [&](const auto& test) {
    return 100 * static_cast<double>(std::ranges::count_if(best_lambda, test)) /
           static_cast<double>(best_lambda.size());
  };
  for (Index k = 0; k < lambdas.size(); ++k) {
    curve.row(lambdas(k), quantile(mse[k], 0.1), quantile(mse[k], 0.5), quantile(mse[k], 0.9),
              percent_of_best([&](double best) { return best == lambdas(k); }));
  }
  const Vector study = parse_grid("lambdas", kStudyGrid);
  summary.row(driver.seeds().count, quantile(at_zero, 0.5), quantile(best_mse, 0.5),
              quantile(best_lambda, 0.1), quantile(best_lambda, 0.5), quantile(best_lambda, 0.9),
              study(1), study.maxCoeff(),
              percent_of_best([&](double best) { return best < study(1); }));
  curve.commit();
  summary.commit();
}

}  // namespace

int main(int argc, char** argv) {
  Driver driver({.name = "lambda_grid",
                 .purpose = "Finds where on a logarithmic grid the best lambda lies.",
                 .seeds = "1-10000"});
  Vector lambdas;
  driver.grid_option("--lambdas", lambdas, kLogGrid, "Penalties");
  return driver.run(argc, argv, [&] { run_grids(driver, lambdas); });
}
