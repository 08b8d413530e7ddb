#include "rbfn/solvers/ridge.hpp"

#include <Eigen/QR>
#include <array>
#include <atomic>
#include <cmath>
#include <fstream>
#include <iterator>
#include <sstream>
#include <thread>

#include "rbfn/kernels/kernel_matrix.hpp"
#include "rbfn/linalg/eigensystem.hpp"
#include "rbfn/linalg/products.hpp"
#include "rbfn/solvers/ridge_path.hpp"
#include "testing/plain_kernels.hpp"
#include "testing/support.hpp"

namespace rbfn::testing {
namespace {

Matrix ridge_by_eigen_qr(const Matrix& a, const Matrix& y, double lambda) {
  Matrix stacked(a.rows() + a.cols(), a.cols());
  stacked << a, std::sqrt(lambda) * Matrix::Identity(a.cols(), a.cols());
  Matrix targets = Matrix::Zero(stacked.rows(), y.cols());
  targets.topRows(y.rows()) = y;
  return stacked.householderQr().solve(targets);
}

/// The numbers on each line of a NIST file from line 31 (certified values) or 61 (data) on.
struct NistFile {
  std::vector<double> certified;
  std::vector<std::vector<double>> rows;

  explicit NistFile(const std::string& name) {
    std::ifstream file(data_dir() / "nist" / (name + ".dat"));
    std::string line;
    for (int number = 1; std::getline(file, line); ++number) {
      std::istringstream words(line);
      std::string label;
      if (number > 60) {
        rows.emplace_back(std::istream_iterator<double>(words), std::istream_iterator<double>());
      } else if (double value = 0; number > 30 && words >> label >> value && label[0] == 'B') {
        certified.push_back(value);
      }
    }
    std::erase(rows, std::vector<double>());
  }
};

}  // namespace

BOOST_AUTO_TEST_CASE(every_route_gives_the_predictions_of_qr) {
  const Matrix x = random_matrix(2100, 2, 1);
  const Matrix y = random_matrix(2100, 2, 2);
  // From a plain Cholesky, through refinement, to QR and the SVD.
  for (const double epsilon : {2.0, 0.5, 0.1}) {
    const Matrix a = kernel_matrix(Kernel::gaussian, epsilon * x, epsilon * x.topRows(40));
    const RidgePath path(a, y);
    for (const double lambda : {1.0, 1e-6, 1e-11}) {
      const Matrix expected = product(a, ridge_by_eigen_qr(a, y, lambda));
      BOOST_TEST_INFO_SCOPE("epsilon " << epsilon << ", lambda " << lambda);
      BOOST_TEST(near(product(a, ridge(a, y, lambda)), expected, 1e-7));
      BOOST_TEST(near(product(a, path.weights(lambda)), expected, 1e-7));
    }
  }
}

BOOST_AUTO_TEST_CASE(equal_columns_share_their_weight_at_lambda_zero) {
  for (const Index rows : {30, 3000}) {
    const Matrix distinct = random_matrix(rows, 3, 1);
    const Matrix y = random_matrix(rows, 1, 2);
    Matrix a(rows, 4);
    a << distinct, distinct.col(2);
    const Matrix w = ridge_by_eigen_qr(distinct, y, 0);
    BOOST_TEST(near(ridge(a, y, 0), column({w(0), w(1), w(2) / 2, w(2) / 2}), 1e-12));
    BOOST_TEST(RidgePath(a, y).rank() == 3);
  }
}

BOOST_AUTO_TEST_CASE(a_column_under_the_cutoff_gets_no_weight) {
  Matrix a = random_matrix(3000, 3, 1);
  a.col(2) *= 1e-20;
  BOOST_TEST(ridge(a, random_matrix(3000, 1, 2), 0).norm() < 1);
}

BOOST_AUTO_TEST_CASE(fewer_rows_than_columns_give_the_least_norm) {
  const Matrix a = random_matrix(4, 9, 1);
  const Matrix y = random_matrix(4, 1, 2);
  const Matrix expected = product(transposed(a), plain_solve(product(a, transposed(a)), y));
  BOOST_TEST(near(ridge(a, y, 0), expected, 1e-12));
  BOOST_TEST(near(RidgePath(a, y).weights(0.0), expected, 1e-12));
}

BOOST_AUTO_TEST_CASE(path_scores_follow_from_the_hat_matrix) {
  const Matrix a = random_matrix(30, 8, 1);
  const Matrix y = random_matrix(30, 1, 2);
  const PathScores scores = RidgePath(a, y).scores(a, y, column({0, 0.7}));
  for (const Index i : {0, 1}) {
    const Matrix hat =
        product(a, ridge_by_eigen_qr(a, Matrix::Identity(30, 30), scores.lambdas(i)));
    const Eigen::ArrayXd residuals = y - product(hat, y);
    BOOST_TEST(near(scores.degrees_of_freedom(i), hat.trace(), 1e-12));
    BOOST_TEST(
        near(scores.loo_mse(i), (residuals / (1 - hat.diagonal().array())).square().mean(), 1e-12));
    BOOST_TEST(near(scores.gcv(i), (residuals / (1 - hat.trace() / 30)).square().mean(), 1e-12));
  }
}

BOOST_AUTO_TEST_CASE(bad_designs_are_refused) {
  BOOST_TEST(refuses([] { (void)ridge(column({1, 2}), column({1}), 0); }, {"2 x 1", "1 x 1"}));
  BOOST_TEST(refuses([] { (void)ridge(column({1}), column({1}), -1); }, {"lambda = -1"}));
}

BOOST_AUTO_TEST_CASE(qr_reaches_the_certified_values,
                     *boost::unit_test::precondition(has_data_dir)) {
  for (const std::string name : {"Norris", "Pontius", "NoInt1", "NoInt2", "Filip", "Longley",
                                 "Wampler1", "Wampler2", "Wampler3", "Wampler4", "Wampler5"}) {
    const NistFile file(name);
    const Vector certified = Vector::Map(file.certified.data(), std::ssize(file.certified));
    Matrix a(file.rows.size(), certified.size());
    Matrix y(a.rows(), 1);
    for (Index i = 0; i < a.rows(); ++i) {
      const std::vector<double>& row = file.rows[i];
      y(i) = row[0];
      for (Index j = 0; j < a.cols(); ++j) {
        a(i, j) = a.cols() == 1 ? row[1] : row.size() == 2 || j == 0 ? std::pow(row[1], j) : row[j];
      }
    }
    const auto digits = [&](const Matrix& w) {
      return -std::log10(((w - certified).array() / certified.array()).abs().maxCoeff() + 1e-15);
    };
    BOOST_TEST_MESSAGE(name << ": " << digits(least_squares_qr(a, y)) << " digits");
    // Two orders of the same arithmetic differ by a fraction of a digit.
    BOOST_TEST(digits(least_squares_qr(a, y)) > digits(ridge_by_eigen_qr(a, y, 0)) - 0.5, name);
  }
}

BOOST_AUTO_TEST_CASE(a_path_scores_only_a_problem_of_its_own_shape) {
  const RidgePath path(random_matrix(20, 4, 1), random_matrix(20, 1, 2));
  for (const auto& shape : {std::array<Index, 3>{20, 5, 1}, {20, 4, 2}, {19, 4, 1}}) {
    BOOST_TEST(refuses(
        [&] {
          (void)path.scores(random_matrix(shape[0], shape[1], 1),
                            random_matrix(shape[0], shape[2], 2), Vector::Ones(1));
        },
        {"built from 20 x 4"}));
  }
}

BOOST_AUTO_TEST_CASE(sizes_beyond_lapacks_workspace_are_refused_at_once) {
  BOOST_TEST(
      refuses([] { RidgePath(Matrix::Ones(1, 24'000), Matrix::Ones(1, 1)); }, {"24000", "32-bit"}));
  BOOST_TEST(refuses([] { check_eigensystem_size(46'339); }, {"32-bit"}));
}

BOOST_AUTO_TEST_CASE(more_callers_than_the_blas_has_buffers_get_the_same_answer) {
  const Matrix a = random_matrix(300, 120, 1);
  const Matrix y = random_matrix(300, 2, 2);
  const Matrix expected = ridge(a, y, 0.1);
  std::atomic<int> wrong = 0;
  {
    std::vector<std::jthread> callers(200);
    for (std::jthread& caller : callers) {
      caller = std::jthread([&] { wrong += ridge(a, y, 0.1) == expected ? 0 : 1; });
    }
  }
  BOOST_TEST(wrong == 0);
}

}  // namespace rbfn::testing
