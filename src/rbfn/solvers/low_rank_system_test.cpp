#include "rbfn/solvers/low_rank_system.hpp"

#include "rbfn/solvers/dense_solver.hpp"
#include "testing/support.hpp"

namespace rbfn::testing {
namespace {

constexpr Index kLowRankRows = 1003;

struct SmoothInThePlane {
  [[nodiscard]] KernelSystem system(Kernel kernel = Kernel::gaussian, double epsilon = 0.5) const {
    return {{{kernel, epsilon * x}}, tail, weights};
  }

  Matrix x = random_matrix(kLowRankRows, 2, 1);
  Matrix y = Matrix(x.array().sin()) + 0.1 * random_matrix(kLowRankRows, 2, 2);
  Vector weights = random_matrix(kLowRankRows, 1, 3).array().exp();
  Matrix tail = (Matrix(kLowRankRows, 2) << Vector::Ones(kLowRankRows), x.col(0)).finished();
  double lambda = 0.01;
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(low_rank_system, SmoothInThePlane)

BOOST_AUTO_TEST_CASE(weights_and_left_out_errors_are_those_of_the_whole_matrix) {
  BOOST_TEST_REQUIRE(LowRankSystem::of(system(), lambda, kLowRankRows / 3).has_value());
  const Extras extras{.training_error = true, .loo = true, .kept_rows = kLowRankRows};
  const Solution low = DenseSolver(system(), y).solve(lambda, extras);
  // After a path, the solver works from the eigenvectors of the whole matrix.
  DenseSolver solver(system(), y);
  static_cast<void>(solver.errors_each(Vector::Constant(1, lambda)));
  const Solution whole = solver.solve(lambda, extras);
  BOOST_TEST(near(low.weights, whole.weights, 1e-8));
  BOOST_TEST(near(low.left_out.residuals, whole.left_out.residuals, 1e-5));
  BOOST_TEST(near(low.left_out.spreads, whole.left_out.spreads, 1e-5));
  BOOST_TEST(near(low.errors.loo, whole.errors.loo, 1e-6));
  BOOST_TEST(near(low.errors.leverage, whole.errors.leverage, 1e-5));
}

BOOST_AUTO_TEST_CASE(a_nearly_dependent_tail_gives_the_same_fit_as_a_plain_one) {
  const Matrix plain = DenseSolver(system(), y).solve(lambda, {}).weights;
  tail.col(1) = 1 + 1e-7 * tail.col(1).array();
  BOOST_TEST_REQUIRE(LowRankSystem::of(system(), lambda, kLowRankRows / 5).has_value());
  const Matrix weights_now = DenseSolver(system(), y).solve(lambda, {}).weights;
  BOOST_TEST(near(1e-7 * weights_now.row(1), plain.row(1), 1e-5));
  BOOST_TEST(near(weights_now.bottomRows(kLowRankRows), plain.bottomRows(kLowRankRows), 1e-5));
}

BOOST_AUTO_TEST_CASE(it_gives_up_where_the_rank_is_not_low_or_rounding_would_show) {
  BOOST_TEST(!LowRankSystem::of(system(Kernel::gaussian, 30), lambda, kLowRankRows / 3));
  BOOST_TEST(!LowRankSystem::of(system(Kernel::matern52), lambda, kLowRankRows / 3));
  BOOST_TEST(!LowRankSystem::of(system(), 1e-12, kLowRankRows / 3));
  BOOST_TEST(!LowRankSystem::of(system(), 0, kLowRankRows / 3));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace rbfn::testing
