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

  [[nodiscard]] static bool has_low_rank(const KernelSystem& system, double lambda,
                                         LowRankUse use) {
    return LowRankSystem::of(system, Vector::Constant(1, lambda), use).has_value();
  }

  /// After a path of errors, a solver works from the eigenvectors of the whole matrix.
  [[nodiscard]] DenseSolver whole_solver() const {
    DenseSolver solver(system(), y);
    static_cast<void>(solver.errors_each(Vector::Ones(1)));
    return solver;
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
  BOOST_TEST_REQUIRE(has_low_rank(system(), lambda, kCloseLowRank));
  const Extras extras{.training_error = true, .loo = true, .kept_rows = kLowRankRows};
  const Solution low = DenseSolver(system(), y).solve(lambda, extras);
  const Solution whole = whole_solver().solve(lambda, extras);
  BOOST_TEST(near(low.weights, whole.weights, 1e-8));
  BOOST_TEST(near(low.left_out.residuals, whole.left_out.residuals, 1e-5));
  BOOST_TEST(near(low.left_out.spreads, whole.left_out.spreads, 1e-5));
  BOOST_TEST(near(low.errors.loo, whole.errors.loo, 1e-6));
  BOOST_TEST(near(low.errors.leverage, whole.errors.leverage, 1e-5));
}

BOOST_AUTO_TEST_CASE(a_rough_factor_gives_the_weights_of_the_whole_matrix_for_each_lambda) {
  const Vector lambdas{{10, 1e-4, lambda, 1e6}};
  const KernelSystem kept = system();
  const auto path = LowRankSystem::of(kept, lambdas, kRoughLowRankForPath);
  BOOST_TEST_REQUIRE(path.has_value());
  const Matrix each = path.value().solve(y).weights;
  DenseSolver whole = whole_solver();
  for (Index i = 0; i < lambdas.size(); ++i) {
    BOOST_TEST_INFO_SCOPE("lambda " << lambdas(i));
    const Matrix expected = whole.solve(lambdas(i), {}).weights;
    BOOST_TEST(near(each.middleCols(2 * i, 2), expected, 1e-7));
    BOOST_TEST_REQUIRE(has_low_rank(kept, lambdas(i), kRoughLowRank));
    BOOST_TEST(near(DenseSolver(kept, y).solve(lambdas(i), {}).weights, expected, 1e-7));
  }
}

BOOST_AUTO_TEST_CASE(targets_that_the_tail_explains_get_no_kernel_weights) {
  y.col(0) = tail * Eigen::Vector2d(3, -2);
  const KernelSystem kept = system();
  const auto low_rank = LowRankSystem::of(kept, Vector::Constant(1, lambda), kRoughLowRank);
  BOOST_TEST_REQUIRE(low_rank.has_value());
  const Vector found = low_rank.value().solve(y).weights.col(0);
  BOOST_TEST(near(found.head(2), Eigen::Vector2d(3, -2), 1e-10));
  BOOST_TEST(found.tail(kLowRankRows).norm() < 1e-8);
}

BOOST_AUTO_TEST_CASE(a_nearly_dependent_tail_gives_the_same_fit_as_a_plain_one) {
  const Matrix plain = DenseSolver(system(), y).solve(lambda, {}).weights;
  tail.col(1) = 1 + 1e-7 * tail.col(1).array();
  BOOST_TEST_REQUIRE(has_low_rank(system(), lambda, kRoughLowRank));
  const Matrix weights_now = DenseSolver(system(), y).solve(lambda, {}).weights;
  BOOST_TEST(near(1e-7 * weights_now.row(1), plain.row(1), 1e-5));
  BOOST_TEST(near(weights_now.bottomRows(kLowRankRows), plain.bottomRows(kLowRankRows), 1e-5));
}

BOOST_AUTO_TEST_CASE(it_gives_up_where_the_rank_is_not_low_or_rounding_would_show) {
  BOOST_TEST(!has_low_rank(system(Kernel::gaussian, 30), lambda, kRoughLowRank));
  BOOST_TEST(!has_low_rank(system(Kernel::matern52), lambda, kRoughLowRank));
  BOOST_TEST(!has_low_rank(system(), 1e-12, kRoughLowRank));
  BOOST_TEST(!has_low_rank(system(), 0, kRoughLowRank));
  BOOST_TEST(
      !LowRankSystem::of(system(), Vector::LinSpaced(5000, lambda, 2 * lambda), kCloseLowRank));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace rbfn::testing
