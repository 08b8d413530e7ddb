#include "rbfn/data/metrics.hpp"

#include <cmath>

#include "testing/support.hpp"

namespace rbfn {
using testing::column;
using testing::near;
using testing::refuses;

BOOST_AUTO_TEST_SUITE(metrics)

// Where sklearn.metrics has the same measure, the expected value is its own.
BOOST_AUTO_TEST_CASE(regression_follows_scikit_learn) {
  const auto one = regression_metrics(column({3, -0.5, 2, 7}), column({2.5, 0, 2, 8}));
  BOOST_TEST(one.sse == 1.5);
  BOOST_TEST(one.mse == 0.375);
  BOOST_TEST(one.rmse == std::sqrt(0.375));
  BOOST_TEST(one.mae == 0.5);
  BOOST_TEST(one.max_error == 1);
  BOOST_TEST(one.max_percentage_error.value_or(0) == 100);
  BOOST_TEST(near(one.r_squared.value_or(0), 0.9486081370449679, 1e-14));

  const auto two =
      regression_metrics(Matrix{{0.5, 1}, {-1, 1}, {7, -6}}, Matrix{{0, 2}, {-1, 2}, {8, -5}});
  BOOST_TEST(near(two.mse, 0.7083333333333334, 1e-14));
  BOOST_TEST(near(two.r_squared.value_or(0), 0.9368005266622779, 1e-14));
}

BOOST_AUTO_TEST_CASE(undefined_ratios_are_unset) {
  BOOST_TEST(!regression_metrics(column({0.1, 0.1, 0.1}), column({1, 2, 3})).r_squared);
  BOOST_TEST(!regression_metrics(column({2}), column({2})).r_squared);
  BOOST_TEST(!regression_metrics(column({0, 1}), column({1, 1})).max_percentage_error);
}

BOOST_AUTO_TEST_CASE(a_weight_counts_its_row_that_often) {
  const auto weighted = regression_metrics(column({1, 4, 9}), column({2, 2, 0}), column({2, 1, 0}));
  const auto repeated = regression_metrics(column({1, 1, 4}), column({2, 2, 2}));
  BOOST_TEST(weighted.mse == repeated.mse);
  BOOST_TEST(weighted.mae == repeated.mae);
  BOOST_TEST(weighted.max_error == repeated.max_error);
  BOOST_TEST(near(weighted.r_squared.value_or(1) - 1, repeated.r_squared.value_or(2) - 1, 1e-15));
}

BOOST_AUTO_TEST_CASE(counts_errors_within_a_tolerance) {
  BOOST_TEST(count_within(column({1, 2, 3}), column({1.5, 2, 2}), 0.5) == 2);
}

BOOST_AUTO_TEST_CASE(classification_follows_scikit_learn) {
  // Class 7 is never predicted, and class 8 occurs nowhere.
  const Confusion counts = confusion_matrix(column({1, 5, 7, 1, 5, 5, 1}),
                                            column({1, 1, 5, 1, 5, 1, 1}), column({1, 5, 7, 8}));
  BOOST_TEST(counts(1, 0) == 2);
  BOOST_TEST(counts(0, 1) == 0);
  const ClassificationMetrics scores = classification_metrics(counts);
  BOOST_TEST(near(scores.accuracy, 4.0 / 7, 1e-15));
  BOOST_TEST(near(scores.per_class[0].f_score, 0.75, 1e-15));
  BOOST_TEST(near(scores.macro.precision, 0.3666666666666667, 1e-14));
  BOOST_TEST(near(scores.macro.recall, 0.4444444444444444, 1e-14));
  BOOST_TEST(near(scores.macro.f_score, 0.3833333333333333, 1e-14));
}

BOOST_AUTO_TEST_CASE(refuses_what_cannot_be_compared) {
  BOOST_TEST(refuses([] { (void)regression_metrics(column({1, 2}), column({1})); }, {"2 x 1"}));
  BOOST_TEST(refuses([] { (void)regression_metrics(column({1, 2}), column({1, NAN})); },
                     {"predicted", "2"}));
  BOOST_TEST(refuses([] { (void)confusion_matrix(column({3}), column({1}), column({1, 2})); },
                     {"label 3"}));
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace rbfn
