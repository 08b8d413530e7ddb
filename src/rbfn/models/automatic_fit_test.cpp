#include <cmath>

#include "rbfn/core/random.hpp"
#include "rbfn/models/fit.hpp"
#include "rbfn/selection/likelihood.hpp"
#include "testing/plain_kernels.hpp"
#include "testing/support.hpp"

namespace rbfn::testing {
namespace {

/// It ignores every input after the second.
Matrix smooth_target(const Matrix& x) {
  return (2 * x.col(0)).array().sin() + 0.5 * x.col(1).array().square();
}

Matrix noisy_target(const Matrix& x, std::uint32_t seed) {
  return smooth_target(x) + 0.1 * random_matrix(x.rows(), 1, seed);
}

}  // namespace

BOOST_AUTO_TEST_CASE(the_likelihood_gradient_equals_finite_differences) {
  LikelihoodData data{{Rows(), Rows()}, column({0.3, 0.2, 0.1, 0.5}), 3, Vector::Ones(4)};
  for (std::uint32_t seed = 1; Rows& block : data.blocks) {
    block.x = random_matrix(40, 3, ++seed);
    block.y = random_matrix(40, 4, ++seed);
    block.weights = random_matrix(40, 1, ++seed).array().exp();
  }
  const InputMap warped{
      {0, 1, 2}, Vector::Zero(3), Vector::Ones(3), column({0.5, 2, 0.5}), column({0, 3, 0})};
  InputMap sheared = warped;
  sheared.shear = Matrix{{0, 0, 0}, {0.3, 0, 0}, {0, -0.4, 0}};
  const Term effect{
      Kernel::gaussian, {{2}, column({0}), column({1}), column({3}), column({0})}, 0.4};
  const PolynomialTail linear{1, {0, 1, 2}, Vector::Zero(3), Vector::Ones(3)};
  const auto check = [&](const Recipe& at, const FreeParameters& free) {
    const Matrix expected =
        central_differences(free.read(at).transpose(), [&](const Matrix& values) {
          return column({Likelihood(data, free.write(values.transpose(), at)).value()});
        });
    BOOST_TEST(near(Likelihood(data, at).derivatives(free).gradient, expected.transpose(), 1e-7));
  };
  for (const Kernel kernel : {Kernel::gaussian, Kernel::exponential, Kernel::matern52}) {
    check({.terms = {{kernel, warped}}, .tail = {0}, .lambda = 0.2}, {{{0, 2}, {1}}, {1}});
    check({.terms = {{kernel, sheared}, effect}, .tail = linear, .lambda = 0.2},
          {{{0}, {1}, {2}}, {}, {{1, 0}, {2, 1}}, 1});
  }
}

BOOST_AUTO_TEST_CASE(shifting_rescaling_and_reordering_leave_the_predictions_alone) {
  BOOST_TEST(holds_for_seeds([](std::uint32_t seed) {
    const Matrix x = random_matrix(20 + seed % 50, 3, seed);
    const Matrix y = noisy_target(x, seed + 1);
    const Matrix query = random_matrix(10, 3, seed + 2);
    const auto moved = [](const Matrix& at) -> Matrix {
      return (at * column({1e-6, -3, 1e5}).asDiagonal()).rowwise().reverse().rowwise() +
             RowVector{{1e6, 100, 0}};
    };
    const auto order = RandomStream(seed).sample(x.rows(), x.rows());
    const Model other = fit(moved(x(order, Eigen::indexing::all)),
                            (1e3 * y(order, Eigen::indexing::all)).array() + 7)
                            .model;
    return near((other.predict(moved(query)).array() - 7) / 1e3, fit(x, y).model.predict(query),
                1e-7);
  }));
}

BOOST_AUTO_TEST_CASE(it_finds_the_inputs_that_matter_and_covers_95_percent) {
  const Matrix x = random_matrix(500, 5, 1);
  const auto [model, summary] = fit(x, noisy_target(x, 2));
  const Matrix query = random_matrix(4000, 5, 3);
  const Matrix errors = (model.predict(query) - noisy_target(query, 4)).cwiseAbs();
  BOOST_TEST(near(std::sqrt(summary.loo_mse.value()), 0.11, 0.15));
  BOOST_TEST(input_importance(model, x).tail(3).sum() < 1e-3);
  BOOST_TEST(near((errors.array() < 1.96 * model.deviation(query).array()).cast<double>().mean(),
                  0.95, 0.025));
}

BOOST_AUTO_TEST_CASE(copies_of_the_rows_do_not_pass_for_accuracy) {
  const Matrix x = random_matrix(150, 2, 1);
  const Matrix y = smooth_target(x) + 0.5 * random_matrix(150, 1, 2);
  const FitResult thrice = fit(x.replicate(3, 1), y.replicate(3, 1));
  const FitResult once = fit(x, y);
  BOOST_TEST(near(thrice.summary.loo_mse.value(), once.summary.loo_mse.value(), 1e-6));
  BOOST_TEST(near(thrice.model.deviation(x), once.model.deviation(x), 1e-6));
}

BOOST_AUTO_TEST_CASE(a_skewed_input_is_warped) {
  const Matrix logs = 1.5 * random_matrix(300, 2, 1);
  const Matrix x = logs.array().exp();
  const auto [model, summary] = fit(x, noisy_target(logs, 2));
  BOOST_TEST(term_of(model).map.warp.minCoeff() > 1);
  BOOST_TEST(summary.loo_mse.value() < 0.1);
}

BOOST_AUTO_TEST_CASE(many_rows_get_fewer_centres) {
  const Matrix x = random_matrix(12'000, 2, 1);
  const auto [model, summary] = fit(x, noisy_target(x, 2));
  const Matrix query = 0.8 * random_matrix(500, 2, 3);
  BOOST_TEST(summary.centers <= 1024);
  BOOST_TEST(rmse(model.predict(query), smooth_target(query)) < 0.012);
}

BOOST_AUTO_TEST_CASE(each_partial_set_of_options_gives_a_good_fit) {
  const Matrix x = random_matrix(300, 2, 1);
  const Matrix y = noisy_target(x, 2);
  const Matrix query = 0.7 * random_matrix(200, 2, 3);
  for (const FitOptions& options : std::vector<FitOptions>{
           {.kernel = Kernel::multiquadric},
           {.kernel = Kernel::thin_plate_spline},
           {.kernel = Kernel::cubic, .centers = 50},
           {.sigma = 1},
           {.width_rule = WidthRule::max_distance, .centers = 50},
           {.width_rule = WidthRule::nearest_neighbor, .centers = 50},
           {.centers = 40},
           {.centers = 40, .center_method = CenterMethod::random, .penalty = Penalty::kernel},
           {.center_method = CenterMethod::kmeans},
           {.center_method = CenterMethod::forward},
           {.lambda = 0},
           {.penalty = Penalty::weights},
           {.degree = -1, .scale = Scale::none}}) {
    const auto [model, summary] = fit(x, y, options);
    BOOST_TEST(rmse(model.predict(query), smooth_target(query)) < 0.15, summary.brief_report());
  }
}

BOOST_AUTO_TEST_CASE(a_classifier_sees_past_inputs_that_do_not_matter) {
  const auto ring = [](const Matrix& x) -> Matrix {
    return (x.leftCols(2).rowwise().squaredNorm().array() > 1.4).cast<double>();
  };
  const Matrix x = random_matrix(250, 10, 1);
  const Matrix query = random_matrix(1000, 10, 2);
  const Model model = fit(x, ring(x), {.task = Task::classification}).model;
  BOOST_TEST((model.predict(query) - ring(query)).cwiseAbs().mean() < 0.06);
}

BOOST_AUTO_TEST_CASE(probabilities_are_calibrated) {
  const auto chance = [](const Matrix& x) -> Vector {
    return 1 / (1 + (-2 * x.col(0)).array().exp());
  };
  const Matrix x = random_matrix(1200, 2, 1);
  RandomStream random(2);
  std::vector<std::string> labels;
  for (const double p : chance(x)) {
    labels.emplace_back(random.uniform() < p ? "yes" : "no");
  }
  const Matrix query = random_matrix(500, 2, 3);
  for (const FitOptions& options : {FitOptions{}, {.centers = 20}}) {
    const auto [model, summary] = classify(x, labels, options);
    BOOST_TEST(rmse(model.probabilities(query).col(1), chance(query)) < 0.05);
    BOOST_TEST(near(summary.loo_accuracy.value(), 0.78, 0.05));
    BOOST_TEST(model.predict_names(Matrix{{2, 0}})[0] == "yes");
  }
}

}  // namespace rbfn::testing
