#include "rbfn/network/network.hpp"
#include "rbfn/selection/recipe.hpp"
#include "testing/plain_kernels.hpp"
#include "testing/support.hpp"

namespace rbfn::testing {
namespace {

/// Two terms and a linear tail, on weighted rows in four cells.
struct FourCells {
  Rows rows{random_matrix(90, 3, 1), random_matrix(90, 2, 2),
            random_matrix(90, 1, 3).array().exp()};
  InputMap map{{0, 1, 2}, Vector::Zero(3), Vector::Ones(3), column({1, 0.5, 0.3}), Vector::Zero(3)};
  Recipe recipe{
      .terms = {{Kernel::matern32, map, 1, random_matrix(12, 3, 4)}, {Kernel::laplacian, map, 0.4}},
      .tail = {1, {0}, Vector::Zero(1), Vector::Ones(1)},
      .solver = SolverKind::cells,
      .lambda = 0.1,
      .partition = principal_partition(map.apply(rows.x), 25)};

  [[nodiscard]] Matrix kernel(const Matrix& a, const Matrix& b) const {
    return plain_kernel_matrix(Kernel::matern32, map.apply(a), map.apply(b)) +
           0.4 * plain_kernel_matrix(Kernel::laplacian, map.apply(a), map.apply(b));
  }

  /// The kernel within a cell, and what the shared centres carry of it between cells.
  [[nodiscard]] Matrix covariance(const Matrix& a, const Matrix& b) const {
    const Matrix& shared = recipe.main().centers;
    Matrix result = kernel(a, shared) * plain_solve(kernel(shared, shared), kernel(shared, b));
    const auto of_a = recipe.partition.rows_by_cell(map.apply(a));
    const auto of_b = recipe.partition.rows_by_cell(map.apply(b));
    for (std::size_t cell = 0; cell < of_a.size(); ++cell) {
      result(of_a[cell], of_b[cell]) = kernel(a, b)(of_a[cell], of_b[cell]);
    }
    return result;
  }

  /// By the saddle-point system, written out whole.
  [[nodiscard]] Matrix plain_prediction(const Rows& known, const Matrix& at) const {
    const Matrix tail = recipe.tail.evaluate(known.x);
    Matrix system(known.size() + 2, known.size() + 2);
    system << covariance(known.x, known.x), tail, tail.transpose(), Matrix::Zero(2, 2);
    system.diagonal().head(known.size()) += recipe.lambda * known.weights.cwiseInverse();
    Matrix right(known.size() + 2, 2);
    right << known.y, Matrix::Zero(2, 2);
    Matrix design(at.rows(), known.size() + 2);
    design << covariance(at, known.x), recipe.tail.evaluate(at);
    return design * plain_solve(system, right);
  }

  [[nodiscard]] Network network_of(const Rows& known) const {
    const Matrix weights = make_solver(recipe, known)->solve(recipe.lambda, {}).weights;
    return Network(
        {{3}, {with_weights(recipe, weights, known, RowVector::Zero(2))}, std::vector<Link>(2)});
  }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(cell_fit, FourCells)

BOOST_AUTO_TEST_CASE(the_cells_are_even_and_the_first_cut_is_across_the_long_axis) {
  for (const auto& cell : recipe.partition.rows_by_cell(map.apply(rows.x))) {
    BOOST_TEST((cell.size() == 22 || cell.size() == 23));
  }
  BOOST_TEST(std::abs(recipe.partition.normals(0, 0)) > 0.95);
}

BOOST_AUTO_TEST_CASE(the_network_is_the_process_written_out_whole) {
  const Matrix query = random_matrix(40, 3, 5);
  const Network network = network_of(rows);
  BOOST_TEST(near(network.predict(query), plain_prediction(rows, query), 1e-6));
  BOOST_TEST(
      near(network.gradient(query, 1),
           central_differences(
               query, [&](const Matrix& at) -> Vector { return network.predict(at).col(1); }),
           1e-6));
  // Other rows may leave a cell empty.
  const Rows some = rows.select(recipe.partition.rows_by_cell(map.apply(rows.x))[1]);
  BOOST_TEST(near(network_of(some).predict(query), plain_prediction(some, query), 1e-6));
}

BOOST_AUTO_TEST_CASE(the_errors_are_those_of_refits) {
  const Solution solution = make_solver(recipe, rows)->solve(recipe.lambda, {true, true, 90});
  for (Index row = 0; row < rows.size(); row += 7) {
    std::vector<Index> others = indices_below(rows.size());
    std::erase(others, row);
    BOOST_TEST(near(solution.left_out.residuals.row(row),
                    rows.y.row(row) - plain_prediction(rows.select(others), rows.x.row(row)),
                    1e-6));
  }
  const Matrix squares = (rows.y - plain_prediction(rows, rows.x)).cwiseAbs2();
  BOOST_TEST(near(solution.errors.training, squares.transpose() * rows.weights, 1e-6));
}

BOOST_AUTO_TEST_CASE(one_cell_is_the_dense_fit) {
  recipe.partition = principal_partition(map.apply(rows.x), 90);
  const Vector lambdas = column({0.01, 1});
  const auto in_cells = make_solver(recipe, rows)->errors_each(lambdas);
  recipe.solver = SolverKind::dense;
  const auto dense = make_solver(recipe, rows)->errors_each(lambdas);
  for (std::size_t k = 0; k < 2; ++k) {
    BOOST_TEST(near(in_cells[k].loo, dense[k].loo, 1e-8));
    BOOST_TEST(near(in_cells[k].leverage, dense[k].leverage, 1e-8));
    BOOST_TEST(near(in_cells[k].penalty, dense[k].penalty, 1e-8));
    BOOST_TEST(near(in_cells[k].log_determinant, dense[k].log_determinant, 1e-8));
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace rbfn::testing
