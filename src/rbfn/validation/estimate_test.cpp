#include "rbfn/validation/estimate.hpp"

#include <array>
#include <cmath>

#include "rbfn/core/random.hpp"
#include "testing/support.hpp"

namespace rbfn {
using testing::near;

BOOST_AUTO_TEST_SUITE(estimates)

BOOST_AUTO_TEST_CASE(the_interval_is_the_corrected_resampled_t) {
  // The splits' means are 2, 4 and 9, with the variance 13. With 2 degrees of freedom Student's
  // distribution is 1/2 + t / (2 sqrt(2 + t^2)).
  const std::vector<Observation> runs{{0, 1}, {0, 3}, {1, 4}, {1, 4}, {2, 7}, {2, 11}};
  const Estimate result = estimate(runs, 0.25);
  const double error = std::sqrt(13 * (1.0 / 3 + 0.25));
  BOOST_TEST(result.mean == 5);
  BOOST_TEST(near(result.sd, std::sqrt(62.0 / 5), 1e-14));
  BOOST_TEST(near(result.standard_error, error, 1e-14));
  BOOST_TEST(near(result.high - 5, 0.95 * std::sqrt(2 / (1 - 0.95 * 0.95)) * error, 1e-12));
  BOOST_TEST(near(result.p_value, 1 - 5 / std::sqrt(2 * error * error + 25), 1e-12));
  BOOST_TEST((result.quartiles == std::array{1.0, 3.25, 4.0, 6.25, 11.0}));
}

BOOST_AUTO_TEST_CASE(recovers_known_variances_despite_missing_runs) {
  RandomStream random(1);
  std::vector<Observation> runs;
  for (Index split = 0; split < 20000; ++split) {
    const double level = 2 * random.normal();
    for (Index init = random.below(4); init < 4; ++init) {
      runs.push_back({split, level + 3 * random.normal()});
    }
  }
  const Estimate result = estimate(runs, 0.25);
  BOOST_TEST(near(result.split_variance, 4, 0.05));
  BOOST_TEST(near(result.init_variance, 9, 0.03));
}

BOOST_AUTO_TEST_CASE(what_the_runs_cannot_tell_is_undefined) {
  const Estimate one_init = estimate(std::vector<Observation>{{0, 1}, {1, 2}}, 1);
  BOOST_TEST(std::isnan(one_init.init_variance));
  BOOST_TEST(std::isnan(one_init.split_variance));
  BOOST_TEST(std::isnan(estimate(std::vector<Observation>{{0, 1}, {0, 2}}, 1).low));
  BOOST_TEST(std::isnan(estimate({}, 1).mean));
  BOOST_TEST(estimate(std::vector<Observation>{{0, 1}, {1, 1}}, 1).p_value == 0);
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace rbfn
