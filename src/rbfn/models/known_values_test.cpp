#include <cmath>

#include "rbfn/models/fit.hpp"
#include "testing/support.hpp"

// Small problems whose answers were computed independently, each of a kind that RBF tools get
// wrong.

namespace rbfn::testing {
namespace {

/// Three points on a line, and exact Gaussian interpolation with no tail.
struct Line {
  Matrix x = column({0, 1, 2});
  Matrix y = column({1, 3, 2});
  FitOptions options{.gamma = 1, .centers = Centers::all(), .lambda = 0, .degree = -1};

  [[nodiscard]] FitResult fitted() const { return fit(x, y, options); }
  [[nodiscard]] Matrix at(std::initializer_list<double> point) const {
    return fitted().model.predict(column(point).transpose());
  }
  [[nodiscard]] Verdict gives(std::initializer_list<double> point, double expected,
                              double tolerance = 1e-9) const {
    return near(at(point)(0), expected, tolerance);
  }
  [[nodiscard]] Verdict is_refused(std::initializer_list<std::string_view> words) const {
    return refuses([&] { (void)fitted(); }, words);
  }
};

/// Five points in the plane, and the thin-plate spline.
struct Plane : Line {
  Plane() {
    x = Matrix{{0, 0}, {1, 0}, {0, 1}, {1, 1}, {2, 3}};
    y = column({1, 3, 2, 5, 4});
    options = {.kernel = Kernel::thin_plate_spline, .lambda = 0};
  }
};

}  // namespace

BOOST_FIXTURE_TEST_CASE(the_three_width_conventions, Line) {
  BOOST_TEST(gives({0.5}, 2.158396238384879));
  options.gamma = {};
  options.sigma = 2;
  BOOST_TEST(gives({0.5}, 2.321419167447929));
  options.sigma = {};
  options.epsilon = 2;
  BOOST_TEST(gives({0.5}, 1.432414454379652));
}

BOOST_FIXTURE_TEST_CASE(the_two_penalties, Line) {
  options.lambda = 0.5;
  BOOST_TEST(gives({1}, 2.140097762677317));
  options.penalty = Penalty::weights;
  BOOST_TEST(gives({1}, 2.238506226257098));
}

BOOST_FIXTURE_TEST_CASE(smoothing_has_the_right_sign, Line) {
  options = {.kernel = Kernel::multiquadric, .epsilon = 1, .lambda = 0.5};
  BOOST_TEST(gives({0.5}, 1.909650982572882));
}

BOOST_FIXTURE_TEST_CASE(impossible_settings_are_refused, Line) {
  const auto refused = [&](FitOptions given, std::initializer_list<std::string_view> words) {
    options = std::move(given);
    return is_refused(words);
  };
  BOOST_TEST(refused({.lambda = -0.1}, {"lambda = -0.1", "at least 0"}));
  BOOST_TEST(refused({.sigma = -1}, {"sigma = -1", "greater than 0"}));
  BOOST_TEST(refused({.gamma = 0}, {"gamma = 0", "greater than 0"}));
  BOOST_TEST(refused({.gamma = NAN}, {"gamma = nan", "finite"}));
  BOOST_TEST(refused({.sigma = 1, .gamma = 1}, {"only one"}));
  BOOST_TEST(refused({.sigma = {1.0, 2.0}}, {"sigma has 2 values for 1 inputs"}));
  BOOST_TEST(refused({.centers = 0}, {"centers = 0"}));
  BOOST_TEST(refused({.kernel = Kernel::cubic, .degree = 0}, {"degree = 0", "from 1"}));
  BOOST_TEST(refused({.row_weights = column({1, -2, 1})}, {"-2 in row 2"}));
}

BOOST_FIXTURE_TEST_CASE(a_very_wide_kernel_is_right_or_refused, Line) {
  x = column({0, 1, 2, 3, 4, 5});
  y = column({1, 3, 2, 5, 4, 6});
  options.gamma = 1e-4;
  BOOST_TEST(is_refused({"conditioning", "width", "lambda"}));
}

BOOST_FIXTURE_TEST_CASE(the_automatic_width_follows_the_units, Line) {
  options.gamma = {};
  options.kernel = Kernel::gaussian;
  for (const Scale scale : {Scale::none, Scale::standard}) {
    options.scale = scale;
    x = column({0, 1, 2});
    const double expected = at({0.5})(0);
    BOOST_TEST(expected > 1);
    x *= 1000;
    BOOST_TEST(gives({500}, expected, 1e-6));
  }
}

BOOST_FIXTURE_TEST_CASE(the_tail_holds_the_level_far_from_the_data, Line) {
  y.array() += 100;
  options.lambda = 0.1;
  options.degree = 0;
  BOOST_TEST(gives({10}, 101.81071897083834));
  options.penalty = Penalty::weights;
  BOOST_TEST(gives({10}, 101.4015815085476));
}

BOOST_FIXTURE_TEST_CASE(a_repeated_row_changes_nothing, Line) {
  x = column({0, 1, 1, 2});
  y = column({1, 3, 3, 2});
  BOOST_TEST(gives({0.5}, 2.158396238384879));
  BOOST_TEST(fitted().summary.rank == 3);
  BOOST_TEST(fitted().summary.repeated_rows.value() == 1);
}

BOOST_FIXTURE_TEST_CASE(one_input_with_two_targets, Line) {
  x = column({0, 1, 1, 2});
  y = column({1, 3, 5, 2});
  BOOST_TEST(is_refused({"rows 2 and 3"}));
  options.penalty = Penalty::weights;
  BOOST_TEST(gives({1}, 4));
  BOOST_TEST(gives({0.5}, 2.784075493886635));
  BOOST_TEST(fitted().summary.rank == 3);
  BOOST_TEST(near(fitted().summary.training_mse, 0.5, 1e-9));
  options.penalty = Penalty::kernel;
  options.lambda = 0.1;
  BOOST_TEST(gives({1}, 3.813536397920451));
}

BOOST_FIXTURE_TEST_CASE(flat_points_leave_the_tail_undetermined, Plane) {
  x = Matrix{{0, 0, 1}, {1, 0, 0}, {0, 1, 0}, {0.1, 0.2, 0.7}, {0.3, 0.3, 0.4}};
  BOOST_TEST(is_refused({"coplanar", "tail"}));
  x = Matrix{{0, 0}, {1, 1}, {2, 2}, {3, 3}};
  y = column({1, 3, 2, 5});
  BOOST_TEST(is_refused({"collinear", "tail"}));
  x = (0.1 * x).rowwise() + RowVector{{500000.1, 4649776.3}};
  BOOST_TEST(is_refused({"collinear", "tail"}));
}

BOOST_FIXTURE_TEST_CASE(the_thin_plate_spline, Plane) {
  BOOST_TEST(gives({1, 1}, 5));
  BOOST_TEST(gives({0.5, 0.5}, 2.914363122164999));
  options.lambda = 0.5;
  BOOST_TEST(gives({0.5, 0.5}, 2.861668149503354));
}

BOOST_AUTO_TEST_CASE(gradients_at_a_centre) {
  BOOST_TEST(near(Line().fitted().model.gradient(column({1}))(0), 0.7494862009516035, 1e-9));
  BOOST_TEST(near(Plane().fitted().model.gradient(Matrix{{1, 1}}),
                  Matrix{{2.017426281541279, 0.8047343533397426}}, 1e-9));
}

BOOST_FIXTURE_TEST_CASE(more_centres_than_distinct_points, Line) {
  x = column({0, 0, 1, 1, 2, 2});
  y = column({1, 1, 3, 3, 2, 2});
  options.centers = 4;
  BOOST_TEST(is_refused({"4 centres", "3 distinct points"}));
}

BOOST_FIXTURE_TEST_CASE(a_single_centre, Line) {
  options.centers = 1;
  options.degree = 0;
  BOOST_TEST(near(term_of(fitted().model).centers, column({1}), 1e-15));
  BOOST_TEST(gives({0.5}, 2.475101986861841));
  options.gamma = {};
  BOOST_TEST(std::isnormal(fitted().summary.epsilon(0)));
  options.width_rule = WidthRule::max_distance;
  BOOST_TEST(is_refused({"width of 0"}));
}

BOOST_FIXTURE_TEST_CASE(a_single_row, Line) {
  x = column({2});
  y = column({5});
  BOOST_TEST(gives({2}, 5));
  BOOST_TEST(gives({3}, 1.839397205857212));
  options.degree = 0;
  BOOST_TEST(gives({3}, 5));
  BOOST_TEST(!fitted().summary.loo_mse);
  options = {};
  BOOST_TEST(gives({3}, 5));
  options = {.gamma = 1};
  BOOST_TEST(gives({3}, 5));
}

BOOST_FIXTURE_TEST_CASE(values_that_are_not_finite_are_named, Line) {
  BOOST_TEST(refuses([&] { (void)at({NAN}); }, {"nan in row 1, column 1"}));
  BOOST_TEST(refuses([&] { (void)at({INFINITY}); }, {"inf in row 1, column 1"}));
  y(2) = INFINITY;
  BOOST_TEST(is_refused({"y has inf in row 3, column 1"}));
  x(1) = NAN;
  BOOST_TEST(is_refused({"x has nan in row 2, column 1"}));
}

BOOST_FIXTURE_TEST_CASE(shapes_that_do_not_match_are_named, Line) {
  BOOST_TEST(refuses([&] { (void)at({1, 2}); }, {"2 columns", "1 inputs"}));
  y = column({1, 2});
  BOOST_TEST(is_refused({"3 rows", "y has 2"}));
  x = y = Matrix(0, 1);
  BOOST_TEST(is_refused({"no rows"}));
}

BOOST_FIXTURE_TEST_CASE(a_prediction_that_overflows_is_refused, Plane) {
  BOOST_TEST(refuses([&] { (void)at({1e200, 0}); }, {"row 1", "overflows"}));
}

BOOST_FIXTURE_TEST_CASE(map_coordinates_do_not_cancel, Line) {
  x = Matrix{{500000.1, 4649776.3}, {500000.7, 4649777.1}, {500001.3, 4649777.9}};
  BOOST_TEST(gives({500000.4, 4649776.7}, 2.158396238384879, 1e-7));
}

BOOST_FIXTURE_TEST_CASE(standardising_ignores_the_size_of_a_column, Plane) {
  x.col(0) *= 1e-18;
  x.col(1) *= 1e6;
  BOOST_TEST(gives({5e-19, 500000}, 2.937855128162503));
  options.scale = Scale::standard;
  BOOST_TEST(gives({5e-19, 500000}, 2.937855128162503));
}

BOOST_FIXTURE_TEST_CASE(a_constant_column_is_not_scaled_by_its_rounding, Line) {
  options.scale = Scale::standard;
  const double expected = at({0.5})(0);
  x = Matrix{{0, 0.1}, {1, 0.1}, {2, 0.1}};
  BOOST_TEST(gives({0.5, 0.1}, expected));
  BOOST_TEST(term_of(fitted().model).map.scale(1) == 1);
  BOOST_TEST(fitted().summary.constant_columns == std::vector<Index>{1});
}

BOOST_FIXTURE_TEST_CASE(a_constant_target, Line) {
  y.setConstant(7);
  for (const FitOptions& each : {FitOptions{.gamma = 1, .lambda = 0.1}, {}, {.centers = 2}}) {
    options = each;
    BOOST_TEST(gives({0.5}, 7));
    BOOST_TEST(gives({10}, 7));
    BOOST_TEST(!fitted().summary.r_squared);
  }
}

BOOST_FIXTURE_TEST_CASE(several_outputs_are_separate_fits, Line) {
  y = Matrix{{1, 10}, {3, 0}, {2, -10}};
  BOOST_TEST(near(at({0.5}), Matrix{{2.158396238384879, 6.859654540561801}}, 1e-9));
}

BOOST_FIXTURE_TEST_CASE(labels_are_not_numbers, Line) {
  x = column({0, 1, 2, 3, 4, 5});
  y = column({1, 1, 9, 9, 5, 5});
  for (const FitOptions& each : {options, FitOptions{}}) {
    options = each;
    options.task = Task::classification;
    BOOST_TEST(gives({1.4}, 1, 0));
    BOOST_TEST(gives({1.6}, 9, 0));
  }
}

BOOST_FIXTURE_TEST_CASE(a_million_predictions_need_no_matrix, Line) {
  // The tail fits the line, and only the kernels can fit the wave.
  const auto curve = [](const Vector& at) -> Vector {
    return at.array() + (0.05 * at.array()).sin();
  };
  x = Vector::LinSpaced(2000, 0, 1999);
  y = curve(x);
  options = {.kernel = Kernel::matern52, .epsilon = 0.05, .lambda = 0, .degree = 1, .loo = false};
  const Model model = fitted().model;
  const double before = peak_megabytes();
  const Vector queries = Vector::LinSpaced(1'000'000, 50, 1950);
  BOOST_TEST(near(model.predict(queries), curve(queries), 1e-5 / 2000));
  BOOST_TEST(peak_megabytes() < before + 500);
}

BOOST_FIXTURE_TEST_CASE(a_huge_exact_fit_is_refused_before_it_allocates, Line) {
  x = y = Vector::LinSpaced(200'000, 0, 199'999);
  options.solver = SolverChoice::dense;
  BOOST_TEST(is_refused({"320 GB", "fewer centres"}));
}

BOOST_FIXTURE_TEST_CASE(leave_one_out_is_not_gcv, Line) {
  options.lambda = 0.1;
  BOOST_TEST(near(fitted().summary.loo_mse.value(), 1.685358813591563, 1e-9));
  BOOST_TEST(near(fitted().summary.gcv.value(), 1.88491443954088, 1e-9));
  options.degree = 0;
  BOOST_TEST(near(fitted().summary.loo_mse.value(), 1.833723458323174, 1e-9));
  BOOST_TEST(near(fitted().summary.gcv.value(), 2.025022771359206, 1e-9));
}

BOOST_FIXTURE_TEST_CASE(leave_one_out_leaves_repeated_rows_out_together, Line) {
  x = column({0, 0, 1, 1, 2, 2});
  y = column({1, 1, 3, 3, 2, 2});
  options.lambda = 0.1;
  BOOST_TEST(near(fitted().summary.loo_mse.value(), 1.587208583499242, 1e-9));
}

}  // namespace rbfn::testing
