#include "rbfn/selection/calibration.hpp"

#include "testing/support.hpp"

namespace rbfn::testing {

BOOST_AUTO_TEST_SUITE(calibration)

BOOST_AUTO_TEST_CASE(softmax_follows_its_formula_at_any_size_and_offset) {
  for (const Index rows : {1, 17, 33}) {
    const Matrix logits = 5 * random_matrix(rows, 3, 1);
    const Matrix odds = logits.unaryExpr([](double logit) { return std::exp(logit); });
    const Matrix expected = odds.rowwise().sum().cwiseInverse().asDiagonal() * odds;
    BOOST_TEST(near(softmax(logits), expected, 1e-14));
    BOOST_TEST(near(softmax(Matrix(logits.array() + 1000)), expected, 1e-12));
  }
}

BOOST_AUTO_TEST_CASE(no_class_is_impossible) {
  const Matrix chances = softmax(Matrix{{0, 1e6}});
  BOOST_TEST((chances(0) > 0 && chances(0) < 1e-100));
  BOOST_TEST(chances(1) == 1);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace rbfn::testing
