#include "reference/statistics.hpp"

#include <array>
#include <cmath>

#include "rbfn/data/quantile.hpp"
#include "testing/support.hpp"

using namespace rbfn::reference;
using namespace rbfn::testing;

BOOST_AUTO_TEST_CASE(quantiles_interpolate_between_order_statistics) {
  BOOST_TEST(quantile(std::array{4, 1, 3, 2}, 0.5) == 2.5);
  BOOST_TEST(quantile(std::array{4, 1, 3, 2}, 0.25) == 1.75);
  BOOST_TEST(quantile(std::array{4, 1, 3, 2}, 1) == 4);
}

BOOST_AUTO_TEST_CASE(wilson_limits_solve_the_score_equation) {
  const auto [low, high] = wilson_interval(3, 20);
  for (const double p : {low, high}) {
    BOOST_TEST(near(std::abs(0.15 - p) / std::sqrt(p * (1 - p) / 20), 1.959964, 1e-6));
  }
  BOOST_TEST(low < high);
  BOOST_TEST(near(wilson_interval(20, 20).high, 1, 1e-15));
}
