#include <cmath>
#include <map>

#include "rbfn/core/names.hpp"
#include "rbfn/core/random.hpp"
#include "rbfn/models/fit.hpp"
#include "testing/plain_kernels.hpp"
#include "testing/support.hpp"

namespace rbfn {
namespace {

using testing::near;
using testing::random_matrix;
using testing::rmse;

Matrix unit_points(Index count, Index dimensions, std::uint32_t seed) {
  RandomStream random(seed);
  return Matrix::NullaryExpr(count, dimensions, [&] { return random.uniform(); });
}

Matrix wave(const Matrix& x) {
  return (5 * x.col(0).array()).sin() * (3 * x.rightCols(1).array()).cos();
}

/// Waves of all lengths, whose heights fall as those of real terrain do.
Matrix rough_ground(const Matrix& x) {
  RandomStream random(9);
  Eigen::ArrayXd heights = Eigen::ArrayXd::Zero(x.rows());
  for (int k = 0; k < 300; ++k) {
    const double frequency = 4 * std::pow(300, k / 300.0);
    const double angle = 7 * random.uniform();
    heights += std::pow(frequency, -0.7) *
               (frequency * (std::cos(angle) * x.col(0) + std::sin(angle) * x.col(1)).array() +
                7 * random.uniform())
                   .sin();
  }
  return heights;
}

/// Whether both solvers give the same function, between the points.
testing::Verdict solvers_agree(const Matrix& x, const Matrix& y, FitOptions options,
                               double tolerance) {
  const Matrix between = 0.6 * x.topRows(200) + 0.4 * x.bottomRows(200);
  options.solver = SolverChoice::dense;
  options.loo = false;
  const Matrix dense = fit(x, y, options).model.predict(between);
  options.solver = SolverChoice::iterative;
  options.tolerance = 1e-8;
  const auto [model, summary] = fit(x, y, options);
  BOOST_TEST(summary.residual.value() <= 1e-8);
  BOOST_TEST(summary.iterations.value() < 70);
  return near(model.predict(between), dense, tolerance);
}

BOOST_AUTO_TEST_SUITE(large_fit)

BOOST_AUTO_TEST_CASE(each_kernel_gives_the_dense_function_with_weights_tails_and_targets) {
  const Matrix x = unit_points(1300, 2, 1);
  Matrix y(x.rows(), 3);
  y << wave(x), 1e6 * x.col(0).array().square() + 1e7, 1e-4 * random_matrix(x.rows(), 1, 2);
  const Vector weights = random_matrix(x.rows(), 1, 3).array().exp();
  for (const Kernel kernel : testing::euclidean_kernels()) {
    for (const int degree : {least_degree(kernel), 2}) {
      const FitOptions options{.kernel = kernel,
                               .epsilon = is_scale_free(kernel) ? Width{2, 1.2} : Width{20, 12},
                               .lambda = 0.05,
                               .degree = degree,
                               .row_weights = weights};
      BOOST_TEST_INFO(name_of(kernel) << " with degree " << degree);
      BOOST_TEST(solvers_agree(x, y, options, 1e-7));
    }
  }
}

BOOST_AUTO_TEST_CASE(awkward_layouts_give_the_dense_interpolant) {
  constexpr Index kRows = 2000;
  const Matrix even = unit_points(kRows, 3, 1);
  const Matrix jitter = random_matrix(kRows, 3, 2);
  std::map<std::string, Matrix> layouts{
      {"space", even}, {"a line", even.leftCols(1)}, {"sphere", jitter.rowwise().normalized() / 2}};
  Matrix& clusters = layouts["clusters"] = even.leftCols(2);
  Matrix& lines = layouts["lines"] = even.leftCols(2);
  Matrix& pairs = layouts["near duplicates"] = even.leftCols(2);
  Matrix& faces = layouts["faces of a cube"] = even;
  for (Index row = 0; row < kRows; ++row) {
    clusters.row(row) =
        even.row(row % 7).head(2) + 0.1 * std::pow(0.5, row % 7) * jitter.row(row).head(2);
    lines(row, 1) = std::floor(8 * even(row, 1)) / 8;
    pairs.row(row) = even.row(row / 2).head(2) + 1e-6 * jitter.row(row).head(2);
    faces(row, row % 3) = static_cast<double>(row % 2);
  }
  for (const auto& [name, x] : layouts) {
    for (const Kernel kernel : {Kernel::linear, Kernel::thin_plate_spline}) {
      BOOST_TEST_INFO(name << ", " << name_of(kernel));
      BOOST_TEST(solvers_agree(x, wave(x), {.kernel = kernel, .lambda = 0}, 1e-4));
    }
  }
  const Matrix on_a_map = (1000 * even.leftCols(2)).rowwise() + RowVector{{512'000, 5'400'000}};
  BOOST_TEST(solvers_agree(on_a_map, wave(even.leftCols(2)),
                           {.kernel = Kernel::thin_plate_spline, .lambda = 0}, 1e-6));
}

BOOST_AUTO_TEST_CASE(many_points_are_interpolated_with_the_same_bits_on_any_threads) {
  const Matrix x = unit_points(15'000, 2, 1);
  const Matrix queries = unit_points(3000, 2, 2);
  const auto fit_on = [&](int threads) {
    return fit(x, wave(x), {.kernel = Kernel::thin_plate_spline, .lambda = 0, .threads = threads});
  };
  const auto [model, summary] = fit_on(1);
  BOOST_TEST(summary.iterations.value() < 20);
  BOOST_TEST(near(model.predict(x), wave(x), 2e-6));
  BOOST_TEST((fit_on(3).model.predict(queries) == model.predict(queries)));
  BOOST_TEST(near(std::sqrt(summary.errors.expected(0)),
                  rmse(model.predict(queries), wave(queries)), 0.7));

  NetworkParameters direct = model.network().parameters();
  BOOST_TEST(std::exchange(direct.expansions[0].terms[0].tolerance, 0) == 1e-6);
  BOOST_TEST(near(model.predict(3 * queries), Network(direct).predict(3 * queries), 2e-6));
  BOOST_TEST(near(model.gradient(queries), Network(direct).gradient(queries), 1e-4));
}

BOOST_AUTO_TEST_CASE(left_out_errors_and_deviations_are_near_the_dense_ones) {
  const Matrix x = unit_points(1500, 2, 1);
  const Matrix y = wave(x) + 0.1 * random_matrix(x.rows(), 1, 2);
  FitOptions options{
      .kernel = Kernel::matern32, .epsilon = 8, .lambda = 0.02, .solver = SolverChoice::dense};
  const FitResult dense = fit(x, y, options);
  options.solver = SolverChoice::iterative;
  const FitResult iterative = fit(x, y, options);
  const Matrix queries = 1.2 * unit_points(200, 2, 3);
  BOOST_TEST(near(iterative.summary.loo_mse.value(), dense.summary.loo_mse.value(), 0.02));
  BOOST_TEST(near(iterative.model.deviation(queries), dense.model.deviation(queries), 0.05));
}

BOOST_AUTO_TEST_CASE(what_cannot_be_reached_is_refused) {
  const Matrix x = unit_points(1500, 2, 1);
  const Matrix y = random_matrix(1500, 1, 2);
  BOOST_TEST(testing::refuses(
      [&] { (void)fit(x, y, {.epsilon = 2, .lambda = 0, .solver = SolverChoice::iterative}); },
      {"iterations", "off by"}));
  BOOST_TEST(testing::refuses(
      [&] { (void)fit(unit_points(1500, 4, 1), y, {.solver = SolverChoice::iterative}); },
      {"3 coordinates"}));
  BOOST_TEST(testing::refuses([&] { (void)fit(x, y, {.centers = 9, .tolerance = 1e-3}); },
                              {"tolerance", "all rows"}));
}

BOOST_AUTO_TEST_CASE(the_automatic_fit_gains_from_every_row_and_knows_its_error) {
  const Matrix queries = unit_points(4000, 2, 2);
  const Matrix truth = rough_ground(queries) + 0.01 * random_matrix(4000, 1, 3);
  double last = HUGE_VAL;
  for (const Index rows : {5000, 9000, 20'000}) {
    const Matrix x = unit_points(rows, 2, 1);
    const auto [model, summary] = fit(x, rough_ground(x) + 0.01 * random_matrix(rows, 1, 4));
    const double error = rmse(model.predict(queries), truth);
    const auto [low, high] = model.interval(queries);
    BOOST_TEST(error < 0.9 * std::exchange(last, error));
    BOOST_TEST(near(std::sqrt(summary.errors.expected(0)), error, 0.07));
    BOOST_TEST(
        near((truth.array() > low.array() && truth.array() < high.array()).cast<double>().mean(),
             0.95, 0.02));
  }
}

BOOST_AUTO_TEST_CASE(between_survey_lines_the_error_is_that_of_the_gaps) {
  Matrix x = unit_points(20'000, 2, 1);
  x.col(1) = (20 * x.col(1)).array().round() / 20;
  const Matrix queries = unit_points(2000, 2, 2);
  const auto [model, summary] = fit(x, rough_ground(x));
  const double error = rmse(model.predict(queries), rough_ground(queries));
  const Model linear = fit(x, rough_ground(x), {.kernel = Kernel::linear, .lambda = 0}).model;
  BOOST_TEST((summary.expected_by == ErrorEstimate::neighborhoods));
  BOOST_TEST(near(std::sqrt(summary.errors.expected(0)), error, 0.3));
  BOOST_TEST(error < 1.03 * rmse(linear.predict(queries), rough_ground(queries)));
}

BOOST_AUTO_TEST_CASE(a_smooth_function_in_much_noise_still_gets_few_centres) {
  const Matrix x = unit_points(15'000, 2, 1);
  const Matrix y = wave(x) + random_matrix(x.rows(), 1, 2);
  for (const std::optional<Kernel> kernel :
       {std::optional<Kernel>(), {Kernel::thin_plate_spline}}) {
    const auto [model, summary] = fit(x, y, {.kernel = kernel});
    BOOST_TEST(summary.centers < 2000);
    BOOST_TEST(rmse(model.predict(x), wave(x)) < 0.08);
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace rbfn
