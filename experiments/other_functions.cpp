// Does the finding hold beyond one function? The sweep on the standard test functions, at several
// sizes and noise levels, with the study's rule for the width and with a chosen one. Inputs and
// targets are standardised, so that the study's grid of lambda means the same for each.

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "driver/driver.hpp"
#include "rbfn/centers/kmeans.hpp"
#include "rbfn/centers/width_rules.hpp"
#include "rbfn/core/names.hpp"
#include "rbfn/data/quantile.hpp"
#include "rbfn/kernels/kernel_matrix.hpp"
#include "reference/lambda_rules.hpp"
#include "reference/problem.hpp"
#include "reference/result_file.hpp"
#include "study/test_functions.hpp"

using namespace rbfn;
using namespace rbfn::reference;

namespace {

using enum study::Generator;
constexpr std::array kFunctions{runge,    forrester,   gramacy_lee, branin,   peaks,
                                ishigami, otl_circuit, piston,      borehole, wing_weight};
constexpr std::array<Index, 3> kRows{40, 160, 640};
/// Over the function's standard deviation. The study has about the last.
constexpr std::array kNoises{0.01, 0.1, 0.3};
constexpr std::array kWidths{"rule", "chosen"};
/// Times the rule's width. Leave-one-out error chooses among these.
constexpr std::array kWidthFactors{1.0, 0.5, 2.0, 4.0, 8.0, 16.0, 32.0};
constexpr Index kTestRows = 500;

Matrix standardized(const Matrix& values, Index training_rows) {
  const RowVector mean = values.topRows(training_rows).colwise().mean();
  const Matrix centered = values.rowwise() - mean;
  return std::sqrt(training_rows) * centered *
         centered.topRows(training_rows).colwise().norm().cwiseInverse().asDiagonal();
}

/// For each width, for each noise level.
std::vector<Choices> choices_for(const study::Formula& function, Index rows, std::uint32_t seed,
                                 const Vector& lambdas) {
  const Sample sample = function.sample(rows + kTestRows, 0, seed);
  const Matrix x = standardized(sample.x, rows);
  const Vector f = standardized(sample.y, rows);
  RandomStream random(derive_seed(seed, {1}));
  const Vector noise = Vector::NullaryExpr(rows, [&] { return random.normal(); });
  const Index count = center_count_for(rows);
  const Matrix centers = kmeans(x.topRows(rows), {.clusters = count}, random).centers;

  std::vector<Choices> choices(kWidths.size() * kNoises.size());
  for (const double factor : kWidthFactors) {
    const double epsilon = epsilon_of_sigma(factor * max_distance_sigma(centers));
    Matrix design = Matrix::Ones(x.rows(), 1 + count);
    fill_kernel(Kernel::gaussian, epsilon * x, epsilon * centers, design.rightCols(count));
    for (std::size_t k = 0; k < kNoises.size(); ++k) {
      const Choices found =
          choose_lambda(design.topRows(rows), f.head(rows) + kNoises.at(k) * noise,
                        design.bottomRows(kTestRows), f.tail(kTestRows), lambdas);
      Choices& chosen = choices[kNoises.size() + k];
      if (factor == 1) {
        choices[k] = chosen = found;
      } else if (found.least_loo_mse < chosen.least_loo_mse) {
        chosen = found;
      }
    }
  }
  return choices;
}

/// A quantile over the runs of one rule's test error over another's.
double ratio(const std::vector<Choices>& runs, Rule rule, Rule other, double level) {
  std::vector<double> ratios(runs.size());
  std::ranges::transform(runs, ratios.begin(), [&](const Choices& run) {
    return run[rule].test_mse / run[other].test_mse;
  });
  return quantile(ratios, level);
}

Index improved(const std::vector<Choices>& runs, Rule rule) {
  return std::ranges::count_if(runs, [&](const Choices& run) { return run.improves(rule); });
}

void sweep_functions(const Driver& driver, const Vector& lambdas) {
  ResultFile cases(driver.file(),
                   "function,inputs,rows,width,noise,seeds,improved_study_oracle,improved_oracle,"
                   "improved_loo,loo_over_zero,loo_mse");
  std::array<std::vector<Choices>, kWidths.size()> by_width;
  for (const study::Generator generator : kFunctions) {
    const study::Formula function = study::formula_of(generator).value();
    const Index inputs = function.sample(1, 0, 1).x.cols();
    for (const Index rows : kRows) {
      std::array<std::vector<Choices>, kWidths.size() * kNoises.size()> by_case;
      driver.for_each_seed(
          [&](std::uint32_t seed) { return choices_for(function, rows, seed, lambdas); },
          [&](std::uint32_t /*seed*/, const std::vector<Choices>& choices) {
            for (std::size_t k = 0; k < choices.size(); ++k) {
              by_case.at(k).push_back(choices[k]);
              by_width.at(k / kNoises.size()).push_back(choices[k]);
            }
          });
      for (std::size_t k = 0; k < by_case.size(); ++k) {
        const std::vector<Choices>& runs = by_case.at(k);
        std::vector<double> errors(runs.size());
        std::ranges::transform(runs, errors.begin(),
                               [](const Choices& run) { return run[Rule::loo].test_mse; });
        cases.row(name_of(generator), inputs, rows, kWidths.at(k / kNoises.size()),
                  kNoises.at(k % kNoises.size()), runs.size(), improved(runs, Rule::study_oracle),
                  improved(runs, Rule::oracle), improved(runs, Rule::loo),
                  ratio(runs, Rule::loo, Rule::zero, 0.5), quantile(errors, 0.5));
      }
    }
  }

  ResultFile rules(driver.file("rules"),
                   "width,rule,runs,improved,oracle_ratio_median,oracle_ratio_q95");
  for (std::size_t k = 0; k < kWidths.size(); ++k) {
    const std::vector<Choices>& runs = by_width.at(k);
    for (const Rule rule : kRules) {
      rules.row(kWidths.at(k), name_of(rule), runs.size(), improved(runs, rule),
                ratio(runs, rule, Rule::oracle, 0.5), ratio(runs, rule, Rule::oracle, 0.95));
    }
  }
  cases.commit();
  rules.commit();
}

}  // namespace

int main(int argc, char** argv) {
  Driver driver(
      {.name = "other_functions",
       .purpose = "Sweeps lambda on ten test functions, at several sizes and noise levels.",
       .seeds = "1-20",
       .network = Driver::Network::its_own});
  Vector lambdas;
  driver.grid_option("--lambdas", lambdas, kLogGrid, "Positive penalties to choose from");
  return driver.run(argc, argv, [&] { sweep_functions(driver, lambdas); });
}
