#include <algorithm>
#include <cmath>

#include "rbfn/core/random.hpp"
#include "rbfn/models/fit.hpp"
#include "testing/support.hpp"

// Ordinary tables on which a naive automatic fit goes wrong.

namespace rbfn::testing {
namespace {

using Array = Eigen::ArrayXd;

Matrix uniform(Index rows, Index columns, std::uint32_t seed) {
  RandomStream random(seed);
  return Matrix::NullaryExpr(rows, columns, [&] { return random.uniform(); });
}

Vector hills(const Matrix& x) {
  return (5 * x.col(0)).array().sin() * (4 * x.col(1)).array().cos();
}
Vector noise(Index rows, double size, std::uint32_t seed = 9) {
  return size * random_matrix(rows, 1, seed);
}

std::vector<Index> bad_rows_of(const FitSummary& summary) {
  std::vector<Index> rows(summary.bad_rows.size());
  std::ranges::transform(summary.bad_rows, rows.begin(), &BadRow::row);
  return rows;
}

/// The true error over the one that the summary expects.
double error_over_expected(const FitResult& result, const Matrix& query, const Matrix& truth) {
  return rmse(result.model.predict(query), truth) / std::sqrt(result.summary.errors.expected(0));
}

struct Square {
  Matrix x = uniform(200, 2, 1);
  Matrix query = uniform(1000, 2, 2);
  Vector y = hills(x) + noise(200, 0.05);
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(hard_data, Square)

BOOST_AUTO_TEST_CASE(a_fast_wave_is_no_noise) {
  const auto wave = [](const Matrix& at) -> Vector { return (90 * at.col(0)).array().sin(); };
  BOOST_TEST(rmse(fit(x.col(0), wave(x)).model.predict(query.col(0)), wave(query)) < 0.01);
}

BOOST_AUTO_TEST_CASE(a_target_over_decades_has_small_relative_errors_and_a_skewed_interval) {
  const Vector rates = (6 * y).array().exp();
  const Model model = fit(x, rates).model;
  const Array predicted = model.predict(query);
  BOOST_TEST(rmse(predicted.log(), 6 * hills(query)) < 0.2);
  const auto [low, high] = model.interval(query);
  BOOST_TEST((high.array() - predicted > predicted - low.array()).all());
  BOOST_TEST(fit(x, rates, {.transform = Transform::none}).model.predict(query).minCoeff() < 0);
}

BOOST_AUTO_TEST_CASE(an_input_over_decades_is_resolved_in_each) {
  const auto spread = [](const Matrix& at) -> Matrix { return (14 * at).array().exp(); };
  BOOST_TEST(rmse(fit(spread(x), y).model.predict(spread(query)), hills(query)) < 0.05);
}

BOOST_AUTO_TEST_CASE(predictions_stay_above_a_bound_on_which_the_targets_pile_up) {
  BOOST_TEST(fit(x, y.cwiseMax(0)).model.predict(query).minCoeff() == 0);
}

BOOST_AUTO_TEST_CASE(a_trend_goes_on) {
  const auto rising = [](const Matrix& at) -> Vector {
    return 10 * at.col(0).array() + (60 * at.col(0)).array().sin();
  };
  const Model model = fit(x.col(0), rising(x) + noise(200, 0.2)).model;
  BOOST_TEST(near(model.predict(column({4}))(0), 40, 0.15));
}

BOOST_AUTO_TEST_CASE(ridges_may_run_across_the_axes) {
  const auto ridges = [](const Matrix& at) -> Vector {
    return (25 * (at.col(0) - at.col(1))).array().sin();
  };
  BOOST_TEST(rmse(fit(x, ridges(x) + noise(200, 0.1)).model.predict(query), ridges(query)) < 0.08);
}

BOOST_AUTO_TEST_CASE(a_second_target_costs_the_first_nothing) {
  Matrix both(200, 2);
  both << y + noise(200, 0.3, 3), x.rowwise().squaredNorm();
  BOOST_TEST(near(fit(x, both).model.predict(query).col(0),
                  fit(x, both.col(0)).model.predict(query), 1e-6));
}

BOOST_AUTO_TEST_CASE(a_few_of_very_many_inputs_are_found) {
  const auto sparse = [](const Matrix& at) -> Vector {
    return (3 * at.col(7)).array().sin() + 2 * at.col(200).array().square();
  };
  const Matrix wide = uniform(420, 270, 3);
  const Matrix other = uniform(200, 270, 4);
  BOOST_TEST(rmse(fit(wide, sparse(wide) + noise(420, 0.05)).model.predict(other), sparse(other)) <
             0.05);
}

BOOST_AUTO_TEST_CASE(slips_and_codes_lose_their_weight) {
  y.array() += 5;
  y(3) *= 10;
  y(50) /= 10;
  y(70) = y(71) = -999;
  x(120, 1) *= 1000;
  x(150, 0) = -999;
  const auto [model, summary] = fit(x, y);
  BOOST_TEST(bad_rows_of(summary) == (std::vector<Index>{3, 50, 70, 71, 120, 150}),
             boost::test_tools::per_element());
  BOOST_TEST(rmse(model.predict(query).array() - 5, hills(query)) < 0.04);
  BOOST_TEST(fit(x, y, {.lambda = 0.01}).summary.bad_rows.empty());
}

BOOST_AUTO_TEST_CASE(a_peak_a_step_and_a_heavy_tail_are_kept) {
  const Array at = x.col(0);
  const Vector peak = 20 * (-((at - 0.5) / 0.015).square()).exp();
  const Vector step = 10 * (at > 0.9).cast<double>();
  const Vector heavy =
      noise(200, 0.1, 3).array() / random_matrix(200, 3, 4).rowwise().norm().array();
  for (const Vector& feature : {peak, step, heavy}) {
    BOOST_TEST(fit(x.col(0), x.col(0) + feature + noise(200, 0.02)).summary.bad_rows.empty());
  }
}

BOOST_AUTO_TEST_CASE(one_tiny_or_huge_weight_does_not_ruin_the_others) {
  Vector weights = Vector::Ones(200);
  weights(0) = 1e-14;
  BOOST_TEST(rmse(fit(x, y, {.row_weights = weights}).model.predict(query), hills(query)) < 0.04);
  const double even = rmse(fit(x, y, {.centers = 25}).model.predict(query), hills(query));
  weights(0) = 1e12;
  BOOST_TEST(rmse(fit(x, y, {.centers = 25, .row_weights = weights}).model.predict(query),
                  hills(query)) < 2 * even);
}

BOOST_AUTO_TEST_CASE(an_angle_wraps_as_an_input_and_as_a_target) {
  const Model of_angle = fit(360 * x, y, {.periodic = {{"x1", 360}}}).model;
  BOOST_TEST(near(of_angle.predict(Matrix{{-10, 90}}), of_angle.predict(Matrix{{350, 90}}), 1e-9));
  const Vector bearings =
      (40 * y).unaryExpr([](double angle) { return std::fmod(angle + 360, 360); });
  const Array misses =
      fit(x, bearings, {.periodic = {{"y", 360}}}).model.predict(query) - 40 * hills(query);
  BOOST_TEST(misses.unaryExpr([](double miss) { return std::remainder(miss, 360); }).abs().mean() <
             2);
}

BOOST_AUTO_TEST_CASE(clumps_and_lines_do_not_pass_for_accuracy) {
  const auto rough = [](const Matrix& at) -> Vector { return hills(at) + 0.3 * hills(4 * at); };
  const Matrix clumps = x.topRows(80).replicate(3, 1) + 1e-5 * random_matrix(240, 2, 3);
  Matrix lines = uniform(900, 2, 3);
  lines.col(1) = ((9 * lines.col(1).array()).floor() + 0.5) / 9;
  for (const Matrix& sites : {clumps, lines}) {
    const FitResult result = fit(sites, rough(sites));
    BOOST_TEST((result.summary.expected_by == ErrorEstimate::neighborhoods));
    BOOST_TEST(rmse(result.model.predict(query), rough(query)) < 0.3);
    BOOST_TEST(error_over_expected(result, query, rough(query)) < 2.5);
  }
}

BOOST_AUTO_TEST_CASE(a_small_table_allows_for_its_tuning) {
  const Matrix other = uniform(1000, 10, 2);
  double ratios = 0;
  for (std::uint32_t seed = 3; seed < 7; ++seed) {
    const Matrix few = uniform(50, 10, seed);
    ratios += error_over_expected(fit(few, hills(few) + noise(50, 0.2, 10 + seed)), other,
                                  hills(other) + noise(1000, 0.2));
  }
  BOOST_TEST(near(ratios / 4, 1, 0.25));
}

BOOST_AUTO_TEST_CASE(deviations_follow_the_noise) {
  const Matrix many = uniform(600, 2, 3);
  const Vector sizes = 0.02 * (3 * many.col(0)).array().exp();
  const Model model = fit(many, hills(many) + noise(600, 1).cwiseProduct(sizes)).model;
  const Vector deviations = model.deviation(Matrix{{0.15, 0.5}, {0.85, 0.5}});
  BOOST_TEST(near(deviations(0), 0.02 * std::exp(0.45), 0.5));
  BOOST_TEST(near(deviations(1), 0.02 * std::exp(2.55), 0.5));
}

BOOST_AUTO_TEST_CASE(deviations_grow_away_from_a_few_centres) {
  const Vector deviations = fit(x, y, {.centers = 30}).model.deviation(Matrix{{0.5, 0.5}, {4, 4}});
  BOOST_TEST(near(deviations(0), 0.06, 0.5));
  BOOST_TEST(deviations(1) > 0.3);
}

BOOST_AUTO_TEST_CASE(a_rare_class_gets_its_true_chances_and_weights_shift_its_odds) {
  const auto logits = [](const Matrix& at) -> Array { return 2.5 * at.col(0).array() - 5.5; };
  const Matrix cases = random_matrix(1000, 3, 1);
  const Matrix other = random_matrix(2000, 3, 2);
  const Vector labels = (uniform(1000, 1, 3).array() < logits(cases).logistic()).cast<double>();
  for (const double weight : {1.0, 12.0}) {
    const auto [model, summary] =
        fit(cases, labels,
            {.task = Task::classification, .row_weights = 1 + (weight - 1) * labels.array()});
    BOOST_TEST(rmse(model.probabilities(other).col(1),
                    (logits(other) + std::log(weight)).logistic()) < 0.07);
    BOOST_TEST(summary.auc.value() > 0.9);
    BOOST_TEST((summary.recall(1) > 0.6) == (weight > 1), summary.recall(1));
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace rbfn::testing
