#include <cmath>

#include "rbfn/core/random.hpp"
#include "rbfn/io/model_file.hpp"
#include "rbfn/models/fit.hpp"
#include "rbfn/validation/validate.hpp"
#include "testing/plain_kernels.hpp"
#include "testing/support.hpp"

// Tables with steps, skewed inputs, many rows and missing cells.

namespace rbfn::testing {
namespace {

using Array = Eigen::ArrayXd;

/// As a tariff is: thresholds on single inputs, and one oblique effect.
Vector tariff(const Matrix& x) {
  return 2 * (x.col(0).array() > 0.5).cast<double>() + x.col(1).array().abs().min(1) +
         1.5 * (x.col(2).array() < -0.3).cast<double>() + (x.col(3) - x.col(4)).array().tanh();
}

Vector noisy(const Vector& values, double size, std::uint32_t seed) {
  return values + size * random_matrix(values.size(), 1, seed);
}

double coverage_of(const Model& model, const Matrix& x, const Array& y) {
  const auto [low, high] = model.interval(x);
  return (y >= low.array() && y <= high.array()).cast<double>().mean();
}

Matrix with_gaps(Matrix x, Index column, Index step) {
  x(Eigen::seq(0, Eigen::indexing::last, step), column).setConstant(NAN);
  return x;
}

Vector bowl(const Matrix& x) { return 3 * x.col(0).array() + x.col(1).array().square(); }

struct Tariff {
  Matrix x = random_matrix(600, 6, 1);
  Vector y = noisy(tariff(x), 0.1, 2);
  Matrix query = random_matrix(2000, 6, 3);
  Vector truth = noisy(tariff(query), 0.1, 4);
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(real_tables, Tariff)

BOOST_AUTO_TEST_CASE(steps_get_learned_terms_and_an_honest_error) {
  const auto [model, summary] = fit(x, y);
  BOOST_TEST(expansion_of(model).terms.size() == 2);
  const double error = rmse(model.predict(query), truth);
  BOOST_TEST(error <
             0.8 * rmse(fit(x, y, {.kernel = Kernel::matern32}).model.predict(query), truth));
  BOOST_TEST((summary.expected_by == ErrorEstimate::nested));
  BOOST_TEST(near(std::sqrt(summary.errors.expected(0)), error, 0.2));
  BOOST_TEST(near(coverage_of(model, query, truth), 0.95, 0.03));
  const Matrix some = query.topRows(5);
  BOOST_TEST(
      near(model.gradient(some),
           central_differences(
               some, [fitted = model](const Matrix& at) -> Vector { return fitted.predict(at); }),
           1e-3));
}

BOOST_AUTO_TEST_CASE(a_smooth_function_keeps_one_plain_term) {
  const Model model = fit(x.leftCols(3), noisy(bowl(x), 0.1, 2)).model;
  BOOST_TEST(expansion_of(model).terms.size() == 1);
  BOOST_TEST(term_of(model).map.curves.empty());
}

BOOST_AUTO_TEST_CASE(many_rows_get_cells_with_the_same_bits_on_any_threads_and_from_a_file) {
  const Matrix many = random_matrix(4500, 6, 5);
  const Vector targets = noisy(tariff(many), 0.1, 6);
  const auto [model, summary] = fit(many, targets, {.threads = 1});
  BOOST_TEST(expansion_of(model).cells.size() == 4);
  BOOST_TEST(summary.centers == 4500);
  const Matrix predicted = model.predict(query);
  BOOST_TEST(near(std::sqrt(summary.errors.expected(0)), rmse(predicted, truth), 0.15));
  BOOST_TEST(near(coverage_of(model, query, truth), 0.95, 0.02));
  BOOST_TEST(near(fit(many, targets, {.threads = 3}).model.predict(query), predicted, 0));
  BOOST_TEST(near(model_from_json(model_to_cbor({model})).model.predict(query), predicted, 0));
}

BOOST_AUTO_TEST_CASE(labels_that_slip_at_a_fixed_rate_get_that_rate) {
  const auto labels_of = [](const Matrix& at) -> Array {
    return (at.col(0).array() > 0.5).cast<double>();
  };
  Array labels = labels_of(x);
  labels(Eigen::seq(0, Eigen::indexing::last, 10)) =
      1 - labels(Eigen::seq(0, Eigen::indexing::last, 10));
  const Model model = fit(x, labels.matrix(), {.task = Task::classification}).model;
  const Array misses = model.probabilities(query).col(1).array() - (0.1 + 0.8 * labels_of(query));
  BOOST_TEST(misses.abs().mean() < 0.06);
}

BOOST_AUTO_TEST_CASE(nan_is_refused_unless_the_caller_opts_in_and_the_fit_chooses) {
  const Matrix gaps = with_gaps(x, 0, 10);
  for (const FitOptions& options : {FitOptions(),
                                    {.lambda = 0, .missing_inputs = true},
                                    {.gamma = 1, .missing_inputs = true},
                                    {.model = ModelKind::mlp, .missing_inputs = true}}) {
    BOOST_TEST(refuses([&] { static_cast<void>(fit(gaps, y, options)); }, {"nan", "row 1"}));
  }
  Matrix infinite = gaps;
  infinite(3, 0) = HUGE_VAL;
  BOOST_TEST(refuses([&] { static_cast<void>(fit(infinite, y, {.missing_inputs = true})); },
                     {"inf", "row 4"}));
}

BOOST_AUTO_TEST_CASE(rows_that_lack_an_input_do_not_blur_the_others_and_get_its_spread) {
  const Matrix known = x.topLeftCorner(300, 2);
  const Matrix complete = query.leftCols(2).array().tanh();
  const auto [model, summary] =
      fit(with_gaps(known, 0, 5), noisy(bowl(known), 0.05, 2), {.missing_inputs = true});
  BOOST_TEST(summary.bad_rows.empty());
  BOOST_TEST(rmse(model.predict(complete), bowl(complete)) < 0.03);
  BOOST_TEST(near(model.deviation(complete).mean(), 0.05, 0.4));
  // The missing term is 3 times a standard normal value, in a fifth of the rows.
  const Matrix lacking = with_gaps(complete, 0, 1);
  BOOST_TEST(near(model.deviation(lacking).mean(), 3, 0.3));
  BOOST_TEST(near(std::sqrt(summary.errors.expected(0)), 3 * std::sqrt(0.2), 0.3));
  BOOST_TEST(model.gradient(lacking).col(0).norm() == 0);
  BOOST_TEST(
      refuses([&, fitted = model] { static_cast<void>(fitted.predict(with_gaps(complete, 1, 1))); },
              {"nan"}));
}

BOOST_AUTO_TEST_CASE(being_missing_is_itself_learned_from) {
  const Matrix known = x.topLeftCorner(200, 2);
  const Matrix gaps = with_gaps(known, 0, 3);
  const Vector targets = known.col(1) + 5 * gaps.col(0).array().isNaN().cast<double>().matrix();
  const Model model = fit(gaps, noisy(targets, 0.1, 2), {.missing_inputs = true}).model;
  BOOST_TEST(near(model.predict(with_gaps(Matrix::Zero(2, 2), 0, 2)), column({5, 0}), 0.03));
}

BOOST_AUTO_TEST_CASE(learned_terms_need_no_left_out_error_and_no_tail) {
  const auto [model, summary] = fit(x, y, {.loo = false});
  BOOST_TEST(expansion_of(model).terms.size() == 2);
  BOOST_TEST(!summary.brief_report().contains("expected"));
  const Vector labels = (y.array() > 1.8).cast<double>();
  const Model classifier = fit(x, labels, {.task = Task::classification, .degree = -1}).model;
  BOOST_TEST((classifier.predict(query).array() == (truth.array() > 1.8).cast<double>()).count() >
             1800);
}

BOOST_AUTO_TEST_CASE(validation_takes_missing_inputs_as_the_fit_does) {
  const Matrix known = x.topLeftCorner(60, 2);
  BOOST_TEST(validate(with_gaps(known, 1, 9), bowl(known), {.missing_inputs = true}).failures() ==
             0);
}

BOOST_AUTO_TEST_CASE(a_weighted_class_may_lie_in_one_clump) {
  const Matrix sites = random_matrix(40, 2, 5);
  const Matrix rows = sites.replicate(3, 1) + 1e-5 * random_matrix(120, 2, 6);
  Vector labels = (sites.col(0).array() > 0).cast<double>();
  labels(0) = 2;
  labels = labels.replicate(3, 1).eval();
  const FitSummary summary =
      fit(rows, labels, {.task = Task::classification, .row_weights = 1 + 3 * labels.array()})
          .summary;
  BOOST_TEST((summary.expected_by == ErrorEstimate::neighborhoods));
  BOOST_TEST(summary.expected_accuracy.value_or(0) > 0.75);
}

BOOST_AUTO_TEST_CASE(the_laplacian_kernel_chooses_its_widths_and_has_no_fast_sums) {
  BOOST_TEST(rmse(fit(x, y, {.kernel = Kernel::laplacian}).model.predict(query), truth) < 0.4);
  BOOST_TEST(refuses(
      [] { check_options({.kernel = Kernel::laplacian, .solver = SolverChoice::iterative}); },
      {"Euclidean"}));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace rbfn::testing
