#include "study/test_functions.hpp"

#include <cmath>
#include <map>
#include <numbers>

#include "rbfn/core/names.hpp"
#include "testing/support.hpp"

namespace rbfn::study {
namespace {

using std::pow;
using std::numbers::pi;
using Function = double (*)(const Vector&);

double piston_cycle(const Vector& x) {
  const double mass = x(0);
  const double area = x(1);
  const double spring = x(3);
  const double gas = x(4) * x(2) / x(6) * x(5);
  const double force = x(4) * area + 19.62 * mass - spring * x(2) / area;
  const double volume = area / (2 * spring) * (std::sqrt(force * force + 4 * spring * gas) - force);
  return 2 * pi * std::sqrt(mass / (spring + area * area * gas / (volume * volume)));
}

BOOST_AUTO_TEST_CASE(named_functions_are_their_definitions) {
  const std::map<Generator, Function> plain{
      {Generator::runge, [](const Vector& x) { return 1 / (1 + 25 * x(0) * x(0)); }},
      {Generator::piston, piston_cycle},
      {Generator::peaks,
       [](const Vector& p) {
         const double x = p(0);
         const double y = p(1);
         return 3 * pow(1 - x, 2) / std::exp(x * x + pow(y + 1, 2)) -
                (2 * x - 10 * pow(x, 3) - 10 * pow(y, 5)) / std::exp(p.squaredNorm()) -
                1 / (3 * std::exp(pow(x + 1, 2) + y * y));
       }},
      {Generator::borehole, [](const Vector& x) {
         const double ratio = std::log(x(1) / x(0));
         return 2 * pi * x(2) * (x(3) - x(5)) /
                (ratio + 2 * x(6) * x(2) / (x(0) * x(0) * x(7)) + ratio * x(2) / x(4));
       }}};
  for (const auto& [generator, function] : plain) {
    const auto [x, y] = formula_of(generator).value().sample(20, 0, 1);
    for (Index row = 0; row < x.rows(); ++row) {
      BOOST_TEST_INFO(name_of(generator));
      BOOST_TEST(testing::near(y(row), function(x.row(row)), 1e-11));
    }
  }
}

BOOST_AUTO_TEST_CASE(named_functions_have_their_published_extremes_and_means) {
  const auto values = [](Generator generator) {
    return formula_of(generator).value().sample(50'000, 0, 1).y;
  };
  BOOST_TEST(testing::near(values(Generator::forrester).minCoeff(), -6.02074, 1e-5));
  BOOST_TEST(testing::near(values(Generator::gramacy_lee).minCoeff(), -0.869011, 1e-5));
  BOOST_TEST(testing::near(values(Generator::branin).minCoeff(), 0.397887, 1e-2));
  BOOST_TEST(testing::near(values(Generator::ishigami).mean(), 3.5, 1e-2));
  BOOST_TEST(testing::near(values(Generator::wing_weight).mean(), 268.08, 3e-3));
  BOOST_TEST(testing::near(values(Generator::otl_circuit).mean(), 5.41, 1e-2));
}

BOOST_AUTO_TEST_CASE(a_formula_means_what_it_does_on_paper) {
  const auto [x, y] = Formula("-x**2 + log(e) + 2^3^2 + sin(pi)", "-pi:-1").sample(5, 0, 1);
  BOOST_TEST(testing::near(y, Matrix(513 - x.array().square()), 1e-15));
  BOOST_TEST((x.array() > -pi && x.array() < -1).all());
}

}  // namespace
}  // namespace rbfn::study
