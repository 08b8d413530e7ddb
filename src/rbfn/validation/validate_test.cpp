#include "rbfn/validation/validate.hpp"

#include <array>
#include <cmath>

#include "rbfn/core/parallel.hpp"
#include "rbfn/data/generators.hpp"
#include "rbfn/models/fit.hpp"
#include "testing/support.hpp"

namespace rbfn {
namespace {
using testing::column;
using testing::near;
using testing::random_matrix;
using testing::refuses;

FitOptions gaussian_ridge(int degree = -1) {
  return {.gamma = 1.0, .centers = Centers::all(), .lambda = 0.1, .degree = degree};
}

FitOptions small_perceptron(Index hidden, std::optional<double> rate = {}) {
  return {.model = ModelKind::mlp,
          .mlp = {.hidden = {hidden}, .epochs = 15, .learning_rate = rate}};
}

Grid widths_and_lambdas(Task task) {
  Grid grid;
  for (const double sigma : {0.1, 0.2, 0.4, 0.8, 1.6, 3.2}) {
    grid.add({.task = task, .sigma = sigma, .centers = Centers::all()},
             std::array{1e-3, 1e-2, 0.1, 1.0, 10.0, 100.0});
  }
  return grid;
}

const Protocol kLeaveOneOut{.splits = {.method = SplitMethod::leave_one_out}};

}  // namespace

BOOST_AUTO_TEST_SUITE(validation)

BOOST_AUTO_TEST_CASE(leaving_each_row_out_equals_the_closed_form) {
  const Matrix x = column({0, 1, 2});
  const Matrix y = column({1, 3, 2});
  for (const auto& [degree, loo, gcv] : {std::tuple{-1, 1.685358813591563, 1.88491443954088},
                                         {0, 1.833723458323174, 2.025022771359206}}) {
    BOOST_TEST(
        near(validate(x, y, gaussian_ridge(degree), kLeaveOneOut).pooled[Metric::mse], loo, 1e-9));
    const FitSummary summary = fit(x, y, gaussian_ridge(degree)).summary;
    BOOST_TEST(near(summary.loo_mse.value_or(0), loo, 1e-9));
    BOOST_TEST(near(summary.gcv.value_or(0), gcv, 1e-9));
  }
}

BOOST_AUTO_TEST_CASE(scaling_does_not_see_the_test_rows) {
  const Matrix x{{0, 0}, {1, 0}, {0, 1}, {1, 1}, {2, 3}, {0.5, 0.5}, {40, 1}};
  const Matrix y = column({1, 3, 2, 5, 4, 3, 0});
  const FitOptions options{.kernel = Kernel::thin_plate_spline,
                           .centers = Centers::all(),
                           .lambda = 0,
                           .degree = 1,
                           .scale = Scale::standard,
                           .row_weights = column({1, 1, 1, 1, 1, 1, 0})};
  FitOptions unweighted = options;
  unweighted.row_weights = {};
  const Protocol protocol{.splits = {.method = SplitMethod::given, .test_rows = {{5, 6}}}};
  // The weight of 0 keeps the far row's error out of the metric.
  const double near_error = 3 - 2.937855128162503;
  BOOST_TEST(near(validate(x, y, options, protocol).pooled[Metric::mae], near_error, 1e-9));
  const double far_error = fit(x.topRows(5), y.topRows(5), unweighted).model.predict(x.row(6))(0);
  BOOST_TEST(near(validate(x, y, unweighted, protocol).pooled[Metric::mae],
                  (near_error + std::abs(far_error)) / 2, 1e-9));
}

BOOST_AUTO_TEST_CASE(a_category_of_the_test_rows_alone_is_not_learned) {
  const Schema schema{.inputs = {{.type = ColumnType::text, .categories = {"a", "b", "c"}}}};
  const Dataset data{Matrix{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, column({1, 3, 0})};
  const Protocol protocol{.splits = {.method = SplitMethod::given, .test_rows = {{2}}}};
  const Model model = fit(data.x.topLeftCorner(2, 2), data.y.topRows(2), gaussian_ridge()).model;
  const Findings findings = RunPlan(data, schema, gaussian_ridge(), protocol).run();
  BOOST_TEST(
      near(findings.candidates[0].pooled[Metric::mae], model.predict(Matrix{{0, 0}})(0), 1e-12));
}

BOOST_AUTO_TEST_CASE(default_folds_are_stratified_in_a_file_sorted_by_class) {
  FitOptions options = gaussian_ridge();
  options.task = Task::classification;
  const Validation result =
      validate(column({0, 0.1, 0.2, 5, 5.1, 5.2, 10, 10.1, 10.2}),
               column({1, 1, 1, 2, 2, 2, 3, 3, 3}), options, {.splits = {.folds = 3}});
  BOOST_TEST(result.runs.size() == 3);
  for (const Run& run : result.runs) {
    BOOST_TEST((run.test.confusion == Matrix::Identity(3, 3)));
  }
  BOOST_TEST(result.test(Metric::accuracy).mean == 1);
}

BOOST_AUTO_TEST_CASE(groups_stay_together) {
  const Matrix x = column({0, 0, 1, 1, 2, 2});
  const Matrix y = column({1, 1, 3, 3, 2, 2});
  const Validation grouped = validate(x, y, gaussian_ridge(), {.splits = {.folds = 3}}, x);
  BOOST_TEST(near(grouped.test(Metric::mse).mean, 1.587208583499242, 1e-9));
  Protocol protocol = kLeaveOneOut;
  BOOST_TEST(near(validate(x, y, gaussian_ridge(), protocol).pooled[Metric::mse], 1.587208583499242,
                  1e-9));
  protocol.splits.independent_rows = true;
  BOOST_TEST(near(validate(x, y, gaussian_ridge(), protocol).pooled[Metric::mse], 0.0212, 0.003));
}

BOOST_AUTO_TEST_CASE(r_squared_of_single_rows_is_pooled_not_averaged) {
  const Validation result =
      validate(column({0, 1, 2}), column({1, 3, 2}), gaussian_ridge(), {.splits = {.folds = 3}});
  BOOST_TEST(near(result.pooled[Metric::r_squared], -1.528038220387344, 1e-9));
  BOOST_TEST(std::isnan(result.test(Metric::r_squared).mean));
}

BOOST_AUTO_TEST_CASE(any_run_can_be_repeated_alone) {
  const auto [x, y] = franke(53, 0.1, 1);
  const Dataset data{x, y};
  const Schema schema;
  for (FitOptions options :
       {small_perceptron(3), small_perceptron(13), FitOptions{.sigma = 0.3, .centers = 8}}) {
    const RunPlan plan(data, schema, options, {.inits = 3, .seed = 9, .curves = true});
    const Findings findings = plan.run();
    BOOST_TEST(findings.candidates[0].test(Metric::mse).init_variance > 0);
    for (const Run& run : findings.candidates[0].runs) {
      const Split& split = plan.splits()[run.split];
      const auto all = Eigen::indexing::all;
      options.seed = run.seed;
      const Model model = fit(x(split.train(), all), y(split.train(), all), options).model;
      const double mse =
          regression_metrics(y(split.test, all), model.predict(x(split.test, all))).mse;
      BOOST_TEST(near(run.test[Metric::mse], mse, options.model == ModelKind::mlp ? 0 : 1e-9));
      BOOST_TEST((options.model == ModelKind::rbf || near(run.curves(14, 1), mse, 1e-12)));
    }
  }
}

BOOST_AUTO_TEST_CASE(a_lambda_path_equals_a_fit_for_each_value) {
  const auto [x, y] = franke(60, 0.05, 2);
  const std::array lambdas{0.0, 1e-4, 1e-3, 1e-2, 1.0, 30.0};
  for (FitOptions options :
       {FitOptions{.sigma = 0.1, .centers = Centers::all()}, {.sigma = 0.3, .centers = 12}}) {
    const SearchResult result = search(x, y, Grid().add(options, lambdas));
    for (std::size_t place = 0; place < lambdas.size(); ++place) {
      options.lambda = lambdas[place];
      BOOST_TEST(near(result.findings.candidates[place].test(Metric::mse).mean,
                      validate(x, y, options).test(Metric::mse).mean, 1e-6));
    }
    options.lambda = lambdas[result.choice.best];
    BOOST_TEST(near(result.model.predict(x), fit(x, y, options).model.predict(x), 1e-7));
  }
}

BOOST_AUTO_TEST_CASE(results_do_not_depend_on_the_threads) {
  const auto [x, y] = two_classes(61, 0.7, 1);
  Grid grid = widths_and_lambdas(Task::regression);
  grid.add(small_perceptron(2));
  const auto errors = [&, &x = x, &y = y](int threads) {
    const ThreadLimit limit(threads);
    std::vector<double> values;
    for (const Validation& candidate : search(x, y, grid, {.inits = 2}).findings.candidates) {
      values.push_back(candidate.pooled[Metric::mse]);
    }
    return values;
  };
  BOOST_TEST(errors(1) == errors(3));
}

BOOST_AUTO_TEST_CASE(noise_shows_no_skill_even_after_a_search) {
  constexpr std::uint32_t kSets = 12;
  double r_squared = 0;
  double winner = 0;
  double nested = 0;
  for (std::uint32_t seed = 1; seed <= kSets; ++seed) {
    const Matrix x = random_matrix(60, 3, seed);
    const Protocol protocol{.seed = seed, .inner_folds = 4};
    const auto values =
        search(x, random_matrix(60, 1, 100 + seed), widths_and_lambdas(Task::regression), protocol);
    r_squared += values.findings.nested.value_or(Validation()).pooled[Metric::r_squared] / kSets;
    const auto labels =
        search(x, two_classes(60, 1, 1).y, widths_and_lambdas(Task::classification), protocol);
    winner += labels.findings.candidates[labels.choice.best].pooled[Metric::accuracy] / kSets;
    nested += labels.findings.nested.value_or(Validation()).pooled[Metric::accuracy] / kSets;
  }
  BOOST_TEST(r_squared < 0);
  // The mean of 720 coin flips has the standard deviation 0.019.
  BOOST_TEST(std::abs(nested - 0.5) < 0.05);
  BOOST_TEST(winner > nested + 0.03);
}

BOOST_AUTO_TEST_CASE(one_standard_error_prefers_the_simpler_of_equals) {
  const auto [x, y] = franke(120, 0.1, 3);
  Grid grid;
  for (const Index centers : {2, 10, 15, 20, 30, 40}) {
    grid.add({.sigma = 0.25, .centers = centers});
  }
  const auto [findings, choice, model] = search(x, y, grid, {.splits = {.repeats = 4}});
  const Estimate best = findings.candidates[choice.best].test(Metric::mse);
  for (Index candidate = 0; candidate < grid.size(); ++candidate) {
    const double mean = findings.candidates[candidate].test(Metric::mse).mean;
    BOOST_TEST(mean >= best.mean);
    if (candidate <= choice.one_standard_error) {
      BOOST_TEST((mean <= best.mean + best.standard_error) ==
                 (candidate == choice.one_standard_error));
    }
  }
  const Estimate gain =
      compare(findings.candidates[0], findings.candidates[choice.best], Metric::mse);
  BOOST_TEST(near(gain.mean, findings.candidates[0].test(Metric::mse).mean - best.mean, 1e-12));
  BOOST_TEST(gain.low > 0);
  BOOST_TEST(gain.p_value < 0.05);
}

BOOST_AUTO_TEST_CASE(failed_runs_are_kept_apart) {
  // Exact interpolation fails wherever both targets of x = 1 are in the training part.
  const Matrix x = column({0, 1, 1, 2});
  const Matrix y = column({1, 3, 5, 2});
  FitOptions exact = gaussian_ridge();
  exact.lambda = 0;
  FitOptions poor = gaussian_ridge();
  poor.lambda = 1e3;
  const auto [findings, choice, model] =
      search(x, y, Grid(exact).add(poor).add(small_perceptron(8, 1e6)), kLeaveOneOut);
  BOOST_TEST(findings.candidates[0].failures() == 2);
  BOOST_TEST(near(findings.candidates[0].test(Metric::mse).mean, 4, 1e-9));
  BOOST_TEST(findings.candidates[2].runs[0].failure.starts_with("divergence"));
  BOOST_TEST(choice.best == 1);
  BOOST_TEST(refuses([&] { (void)validate(x, y, small_perceptron(8, 1e6), kLeaveOneOut); },
                     {"every run failed", "divergence"}));
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace rbfn
