// Can lambda be chosen honestly? The study picks it on the test set. Leave-one-out, GCV and the
// marginal likelihood see the training points alone.

#include <vector>

#include "driver/driver.hpp"
#include "rbfn/core/names.hpp"
#include "rbfn/data/quantile.hpp"
#include "reference/lambda_rules.hpp"
#include "reference/result_file.hpp"

using namespace rbfn;
using namespace rbfn::reference;

namespace {

void compare_rules(const Driver& driver, const Vector& lambdas) {
  ResultFile file(driver.file(),
                  "rule,seeds,lambda_median,mse_q05,mse_q25,mse_median,mse_q75,mse_q95,"
                  "oracle_ratio_median,oracle_ratio_q95");
  std::vector<Choices> all;
  driver.for_each_seed(
      [&](std::uint32_t seed) {
        return choose_lambda(clustered_trial(seed, driver.settings()), lambdas);
      },
      [&](std::uint32_t /*seed*/, const Choices& choices) { all.push_back(choices); });

  for (const Rule rule : kRules) {
    std::vector<double> lambda;
    std::vector<double> mse;
    std::vector<double> ratio;
    for (const Choices& choices : all) {
      lambda.push_back(choices[rule].lambda);
      mse.push_back(choices[rule].test_mse);
      ratio.push_back(choices[rule].test_mse / choices[Rule::oracle].test_mse);
    }
    file.row(name_of(rule), all.size(), quantile(lambda, 0.5), quantile(mse, 0.05),
             quantile(mse, 0.25), quantile(mse, 0.5), quantile(mse, 0.75), quantile(mse, 0.95),
             quantile(ratio, 0.5), quantile(ratio, 0.95));
  }
  file.commit();
}

}  // namespace

int main(int argc, char** argv) {
  Driver driver({.name = "lambda_choice",
                 .purpose = "Compares rules for choosing lambda by the test error they lead to.",
                 .seeds = "1-10000"});
  Vector lambdas;
  driver.grid_option("--lambdas", lambdas, kLogGrid, "Positive penalties to choose from");
  return driver.run(argc, argv, [&] { compare_rules(driver, lambdas); });
}
