#include "rbfn/selection/learned_terms.hpp"

#include <cmath>

#include "rbfn/selection/block_loss.hpp"
#include "testing/plain_kernels.hpp"
#include "testing/support.hpp"

namespace rbfn::testing {
namespace {

/// A skewed number, a plain one, a 0/1 column and a constant, with weights.
struct SmallTable {
  Rows rows{random_matrix(37, 4, 1), random_matrix(37, 3, 2),
            random_matrix(37, 1, 3).array().exp()};
  std::vector<InputColumn> inputs{
      {.features = {0}}, {.features = {1}}, {.features = {2}}, {.features = {3}}};

  SmallTable() {
    rows.x.col(0) = rows.x.col(0).array().exp();
    rows.x.col(2) = (rows.x.col(2).array() > 0).cast<double>();
    rows.x.col(3).setOnes();
  }

  /// From the finished recipe, in the units of the two terms together.
  [[nodiscard]] Matrix covariance_of(const Recipe& recipe) const {
    Matrix covariance = (recipe.lambda * rows.weights.cwiseInverse()).asDiagonal();
    for (const Term& term : recipe.terms) {
      const Matrix z = term.map.apply(rows.x);
      covariance += term.amplitude * plain_kernel_matrix(term.kernel, z, z);
    }
    return covariance / (1 + recipe.terms.back().amplitude);
  }

  [[nodiscard]] static Matrix inverse_of(const Matrix& matrix) {
    return plain_solve(matrix, Matrix::Identity(matrix.rows(), matrix.rows()));
  }

  [[nodiscard]] Matrix some_covariance() const {
    return plain_kernel_matrix(Kernel::matern32, rows.x, rows.x) + 0.3 * Matrix::Identity(37, 37);
  }

  [[nodiscard]] static Matrix symmetric_change() {
    const Matrix change = random_matrix(37, 37, 5);
    return change + change.transpose();
  }
};

double log_determinant(Matrix matrix) {
  double sum = 0;
  for (Index k = 0; k < matrix.rows(); ++k) {
    sum += std::log(matrix(k, k));
    matrix -= (matrix.col(k) * matrix.row(k) / matrix(k, k)).eval();
  }
  return sum;
}

}  // namespace

BOOST_FIXTURE_TEST_SUITE(learned_terms, SmallTable)

BOOST_AUTO_TEST_CASE(the_gradient_is_that_of_the_finished_recipe) {
  const LearnedTerms terms(rows.x, inputs, 2, 0.1);
  const Vector at = 0.3 * random_matrix(terms.prior_spreads().size(), 1, 4);
  const Matrix expected = central_differences(at.transpose(), [&](const Matrix& parameters) {
    return Vector::Constant(
        1,
        symmetric_change().cwiseProduct(covariance_of(terms.recipe(parameters.transpose()))).sum());
  });
  for_each_simd_target([&] {
    const Vector gradient = terms.gradient(at, rows, [&](const Matrix& covariance) {
      BOOST_TEST(near(covariance, covariance_of(terms.recipe(at)), 1e-12));
      return symmetric_change();
    });
    BOOST_TEST(near(gradient, expected.transpose(), 1e-7));
  });
}

BOOST_AUTO_TEST_CASE(the_likelihood_has_its_derivative) {
  const auto loss_at = [&](double step) {
    const Matrix covariance = some_covariance() + step * symmetric_change();
    const Matrix alpha = plain_solve(covariance, rows.y);
    return std::log(alpha.cwiseProduct(rows.y).sum()) / 2 + log_determinant(covariance) / (2 * 37);
  };
  BOOST_TEST(near(likelihood_derivatives(inverse_of(some_covariance()), rows.y)
                      .cwiseProduct(symmetric_change())
                      .sum(),
                  (loss_at(1e-6) - loss_at(-1e-6)) / 2e-6, 1e-6));
}

BOOST_AUTO_TEST_CASE(the_class_loss_has_its_derivatives) {
  const RowVector offset = RowVector::Constant(3, 1.0 / 3);
  for (Index row = 0; row < rows.size(); ++row) {
    rows.y.row(row) = RowVector::Unit(3, row % 3) - offset;
  }
  const Vector link = random_matrix(4, 1, 6);
  const auto loss_at = [&](double step, const Vector& at) {
    return left_out_class_loss(inverse_of(some_covariance() + step * symmetric_change()), rows,
                               offset, at);
  };
  const ClassLoss loss = loss_at(0, link);
  BOOST_TEST(near(loss.d_covariance.cwiseProduct(symmetric_change()).sum(),
                  (loss_at(1e-6, link).value - loss_at(-1e-6, link).value) / 2e-6, 1e-6));
  BOOST_TEST(near(loss.d_link.transpose(),
                  central_differences(link.transpose(),
                                      [&](const Matrix& at) {
                                        return Vector::Constant(1,
                                                                loss_at(0, at.transpose()).value);
                                      }),
                  1e-7));
}

BOOST_AUTO_TEST_CASE(a_map_with_curves_has_its_inverse_and_gradient_beyond_its_knots_too) {
  const LearnedTerms terms(rows.x, inputs, 1, 0.1);
  const InputMap map =
      terms.recipe(0.5 * random_matrix(terms.prior_spreads().size(), 1, 4)).main().map;
  const Matrix u = 3 * random_matrix(20, 4, 7);
  Matrix back = u;
  back.leftCols(3).setZero();
  map.invert(map.apply(u), back);
  BOOST_TEST(near(back, u, 1e-10));
  Matrix gradient = Matrix::Zero(20, 4);
  map.add_gradient(u, Matrix::Ones(20, 3), gradient);
  BOOST_TEST(near(gradient,
                  central_differences(
                      u, [&](const Matrix& at) -> Vector { return map.apply(at).rowwise().sum(); }),
                  1e-7));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace rbfn::testing
