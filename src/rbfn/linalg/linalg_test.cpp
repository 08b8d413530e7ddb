#include "rbfn/core/parallel.hpp"
#include "rbfn/linalg/band_form.hpp"
#include "rbfn/linalg/cholesky.hpp"
#include "rbfn/linalg/eigensystem.hpp"
#include "rbfn/linalg/products.hpp"
#include "rbfn/linalg/qr.hpp"
#include "rbfn/linalg/refined_solve.hpp"
#include "testing/support.hpp"

namespace rbfn::testing {
namespace {

Matrix definite_matrix(Index size, double shift) {
  const Matrix a = random_matrix(size, size / 2 + 1, 1);
  return product(a, transposed(a)) + shift * Matrix::Identity(size, size);
}

Matrix lower_of(const Matrix& a) { return a.triangularView<Eigen::Lower>(); }

}  // namespace

BOOST_AUTO_TEST_CASE(products_equal_plain_loops) {
  const Matrix a = random_matrix(1100, 9, 1);
  const Matrix b = random_matrix(70, 9, 2);
  const Matrix expected = a.lazyProduct(b.transpose());
  BOOST_TEST(near(product(a, transposed(b)), expected, 1e-14));
  BOOST_TEST(near(product(b, transposed(a)), expected.transpose(), 1e-14));
  BOOST_TEST(near(product(a, transposed(b.middleRows(3, 1))), expected.col(3), 1e-14));

  const Matrix wide = random_matrix(5, 1301, 3);
  const Matrix gram = wide.transpose().lazyProduct(wide);
  Matrix lower = Matrix::Zero(1301, 1301);
  add_gram(wide, lower);
  BOOST_TEST(near(lower, lower_of(gram), 1e-14));
  const Matrix x = random_matrix(1301, 2, 4);
  BOOST_TEST(near(symmetric_product(lower, x), gram.lazyProduct(x), 1e-13));
}

BOOST_AUTO_TEST_CASE(the_factor_multiplies_back_with_the_same_bits_on_any_threads) {
  for (const Index size : {1, 160, 161, 333, 1217}) {
    const Matrix a = definite_matrix(size, 1);
    std::vector<Matrix> factors;
    for (const int threads : {1, 3}) {
      const ThreadLimit limit(threads);
      BOOST_TEST(cholesky(factors.emplace_back(lower_of(a))));
    }
    BOOST_TEST(near(factors[0], factors[1], 0));
    BOOST_TEST(near(product(factors[0], transposed(factors[0])), a, 1e-13));
    BOOST_TEST(near(product(cholesky_inverse(factors[0]), a), Matrix::Identity(size, size), 1e-10));
  }
}

BOOST_AUTO_TEST_CASE(an_indefinite_matrix_has_no_factor) {
  Matrix a = definite_matrix(300, -1e-6);
  BOOST_TEST(!cholesky(a));
}

BOOST_AUTO_TEST_CASE(a_refined_solve_has_double_accuracy_or_gives_up) {
  const Matrix a = definite_matrix(400, 0.1);
  const Matrix x = random_matrix(400, 2, 2);
  const auto solved = refined_solve(a, product(a, x));
  BOOST_REQUIRE(solved);
  BOOST_TEST(near(solved.value().x, x, 1e-11));
  BOOST_TEST(near(solved.value().least_eigenvalue, 0.1, 0.1));
  BOOST_TEST(!refined_solve(definite_matrix(400, 1e-9), x));
}

BOOST_AUTO_TEST_CASE(qr_by_blocks_keeps_the_gram_matrix) {
  const Matrix a = random_matrix(90, 301, 1);
  Matrix triangle = Matrix::Zero(301, 301);
  for (Index first = 0; first < 90; first += 30) {
    Matrix rows = a.middleRows(first, 30);
    absorb_rows(triangle, rows);
  }
  BOOST_TEST(near(product(transposed(triangle), triangle), product(transposed(a), a), 1e-13));
}

BOOST_AUTO_TEST_CASE(the_band_form_solves_for_any_shift) {
  for (const Index size : {1, 33, 34, 64, 65, 150}) {
    Matrix lower = lower_of(definite_matrix(size, 0));
    const BandForm band(lower);
    const Matrix x = random_matrix(size, 2, 2);
    Matrix b = product(definite_matrix(size, 0.5), x);
    band.apply_transposed(b);
    BOOST_TEST(!band.solve_shifted(-1, b));
    Matrix solved = band.solve_shifted(0.5, b).value();
    band.apply(solved);
    BOOST_TEST(near(solved, x, 1e-11));
  }
}

BOOST_AUTO_TEST_CASE(the_band_form_stops_at_a_low_rank) {
  const Matrix a = random_matrix(300, 3, 1).array() + 5;
  const Matrix low = product(a, transposed(a));
  Matrix lower = lower_of(low);
  const BandForm band(lower);
  const Matrix x = random_matrix(300, 1, 2);
  Matrix b = product(low, x) + 0.5 * x;
  band.apply_transposed(b);
  BOOST_TEST(!band.solve_shifted(0, b));
  Matrix solved = band.solve_shifted(0.5, b).value();
  band.apply(solved);
  BOOST_TEST(near(solved, x, 1e-10));
}

BOOST_AUTO_TEST_CASE(eigenvectors_rebuild_the_matrix) {
  for (const Index size : {1, 2, 150}) {
    const Matrix a = definite_matrix(size, 0);
    const auto [values, vectors] = symmetric_eigensystem(lower_of(a));
    BOOST_TEST(near(product(vectors * values.asDiagonal(), transposed(vectors)), a, 1e-13));
  }
}

}  // namespace rbfn::testing
