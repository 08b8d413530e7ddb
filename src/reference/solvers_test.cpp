#include "reference/solvers.hpp"

#include <cmath>

#include "rbfn/core/names.hpp"
#include "rbfn/solvers/ridge.hpp"
#include "rbfn/solvers/ridge_path.hpp"
#include "reference/extended_precision.hpp"
#include "reference/refined_reference.hpp"
#include "reference/trial.hpp"
#include "testing/support.hpp"

using namespace rbfn;
using namespace rbfn::reference;
using namespace rbfn::testing;

BOOST_AUTO_TEST_SUITE(compared_solvers)

BOOST_AUTO_TEST_CASE(extended_precision_gives_a_known_minimum_norm_solution) {
  // Two equal columns share the slope 2 of y = 2 x; lambda = 28 = 2 |x|^2 halves it.
  Matrix a(3, 2);
  a << 1, 1, 2, 2, 3, 3;
  const Matrix weights =
      extended_precision_predictions(a, column({2, 4, 6}), column({0, 28}), Matrix::Identity(2, 2));
  BOOST_TEST(near(weights, Matrix{{1, 0.5}, {1, 0.5}}, 1e-16));
}

BOOST_AUTO_TEST_CASE(every_solver_is_accurate_on_a_well_conditioned_problem) {
  const Vector lambdas = column({0, 0.1, 3});
  for (const Index rows : {9, 30}) {
    const Matrix a = random_matrix(rows, 9, 1) + 8 * Matrix::Identity(rows, 9);
    const Vector y = random_matrix(rows, 1, 2);
    const Matrix exact = extended_precision_predictions(a, y, lambdas, Matrix::Identity(9, 9));
    for (int i = 0; i < kSolverCount; ++i) {
      BOOST_TEST_CONTEXT(name_of(Solver{i}) << " on " << rows << " rows") {
        BOOST_TEST(near(solve(Solver{i}, a, y, lambdas), exact, 1e-12));
        for (Index k = 0; k < lambdas.size(); ++k) {
          BOOST_TEST(near(solve(Solver{i}, a, y, lambdas.segment(k, 1)), exact.col(k), 1e-12));
        }
      }
    }
  }
}

BOOST_AUTO_TEST_CASE(rank_revealing_solvers_are_accurate_on_the_study_at_lambda_zero) {
  const Vector zero = column({0});
  for (std::uint32_t seed = 1; seed <= 20; ++seed) {
    const Trial trial = clustered_trial(seed, {});
    const Matrix exact =
        extended_precision_predictions(trial.design, trial.y, zero, trial.test_design);
    for (const Solver solver : {Solver::pivoted_qr, Solver::cod, Solver::svd, Solver::automatic}) {
      BOOST_TEST_INFO(name_of(solver) << " on seed " << seed);
      // Condition numbers reach 1e11, which leaves five digits.
      BOOST_TEST(near(trial.test_design * solve(solver, trial.design, trial.y, zero), exact, 1e-4));
    }
  }
}

BOOST_AUTO_TEST_CASE(the_refined_reference_measures_what_113_bits_do) {
  const Vector lambdas = column({0, 1e-9});
  for (const std::uint32_t seed : {1, 12}) {
    const Trial trial = clustered_trial(seed, {});
    const Matrix exact =
        extended_precision_predictions(trial.design, trial.y, lambdas, trial.design);
    const RefinedReference reference(trial.design, trial.y, lambdas);
    for (const Solver solver : {Solver::cod, Solver::eigen_path}) {
      const Matrix weights = solve(solver, trial.design, trial.y, lambdas);
      const Matrix fitted =
          (trial.design.cast<long double>() * weights.cast<long double>()).cast<double>();
      const double error =
          (fitted - exact).colwise().norm().cwiseQuotient(exact.colwise().norm()).maxCoeff();
      BOOST_TEST(near(reference.error(weights), error, 0.05));
    }
  }
}

BOOST_AUTO_TEST_CASE(the_default_is_accurate_on_each_of_its_routes) {
  const Vector lambdas = column({0, 1e-20, 1e-9, 0.5});
  for (const auto& [rows, columns] : {std::pair{30, 12}, {12, 12}, {9, 14}, {150, 20}, {400, 70}}) {
    for (const double condition : {1e1, 1e5, 1e9}) {
      for (const Index copies : {0, 2, 7}) {
        const Vector values = Vector::LinSpaced(columns, 0, -std::log(condition)).array().exp();
        Matrix a = random_matrix(rows, columns, 1) * values.asDiagonal() *
                   random_matrix(columns, columns, 2);
        a.rightCols(copies) = a.col(1).replicate(1, copies);
        const Matrix y = random_matrix(rows, 2, 3);
        const Matrix by_svd = a * RidgePath(a, y).weights(lambdas);
        BOOST_TEST_CONTEXT(rows << " x " << columns << ", " << condition << ", " << copies) {
          const double tolerance = 1e-9 + 1e-12 * condition;
          BOOST_TEST(near(a * ridge_each(a, y, lambdas), by_svd, tolerance));
          for (const Index k : {0, 2, 3}) {
            const Matrix weights = ridge(a, y, lambdas(k));
            BOOST_TEST(near(a * weights, by_svd.middleCols(2 * k, 2), tolerance));
            // The least norm shares a weight equally among copies.
            BOOST_TEST(
                (copies == 0 || condition > 1e5 ||
                 (weights.row(1) - weights.row(columns - 1)).norm() < 1e-4 * weights.norm()));
          }
        }
      }
    }
  }
}

BOOST_AUTO_TEST_CASE(a_breakdown_gives_no_number) {
  BOOST_TEST(solve(Solver::llt, Matrix::Zero(3, 2), column({1, 2, 3}), column({0})).hasNaN());
}

BOOST_AUTO_TEST_SUITE_END()
