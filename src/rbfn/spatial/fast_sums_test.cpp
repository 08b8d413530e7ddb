#include <algorithm>

#include "rbfn/core/names.hpp"
#include "rbfn/kernels/kernel_matrix.hpp"
#include "rbfn/spatial/fast_product.hpp"
#include "rbfn/spatial/fast_sum.hpp"
#include "rbfn/spatial/point_hierarchy.hpp"
#include "testing/plain_kernels.hpp"
#include "testing/support.hpp"

namespace rbfn {
namespace {

using testing::near;
using testing::random_matrix;

/// A wide cloud and a tight one, so that leaves of many sizes touch.
Matrix two_clouds(Index count, Index dimensions) {
  Matrix points = random_matrix(count, dimensions, 1);
  points.topRows(count / 2) = (0.01 * points.topRows(count / 2)).array() + 0.7;
  return points;
}

Matrix direct_sums(Kernel kernel, const Matrix& points, const Matrix& centers,
                   const Matrix& weights) {
  Matrix sums = Matrix::Zero(points.rows(), weights.cols());
  KernelSum(kernel, centers, weights).add_to(points, sums);
  return sums;
}

BOOST_AUTO_TEST_SUITE(fast_sums)

BOOST_AUTO_TEST_CASE(the_product_is_the_kernel_matrix_for_every_kernel) {
  for (const Index dimensions : {1, 2}) {
    const Matrix points = two_clouds(1501, dimensions);
    for (const Kernel kernel : testing::euclidean_kernels()) {
      const Matrix weights = random_matrix(points.rows(), 1 + static_cast<Index>(kernel) % 4, 2);
      BOOST_TEST_INFO(name_of(kernel) << " in " << dimensions);
      BOOST_TEST(near(FastProduct(kernel, points, 1e-11)(weights),
                      direct_sums(kernel, points, points, weights), 1e-9));
    }
  }
}

BOOST_AUTO_TEST_CASE(the_product_is_the_same_on_every_instruction_set_and_in_space) {
  const Matrix points = two_clouds(20'003, 3);
  const Matrix weights = random_matrix(points.rows(), 1, 2);
  const FastProduct product(Kernel::linear, points, 1e-6);
  const Matrix exact = direct_sums(Kernel::linear, points.middleRows(9900, 200), points, weights);
  testing::for_each_simd_target(
      [&] { BOOST_TEST(near(product(weights).middleRows(9900, 200), exact, 2e-5)); });
}

BOOST_AUTO_TEST_CASE(values_and_gradients_hold_within_the_tree_and_far_outside) {
  for (const auto& [dimensions, kernel] : {std::pair{1, Kernel::cubic},
                                           {2, Kernel::thin_plate_spline},
                                           {2, Kernel::wendland_c2},
                                           {2, Kernel::matern32},
                                           {3, Kernel::exponential}}) {
    const Matrix centers = two_clouds(dimensions == 3 ? 9000 : 2000, dimensions);
    const Matrix weights = random_matrix(centers.rows(), 2, 2);
    const FastSum sum(kernel, centers, weights, dimensions == 3 ? 1e-8 : 1e-11);
    const double tolerance = dimensions == 3 ? 1e-5 : 1e-8;
    for (const double spread : {0.02, 2.0, 30.0}) {
      const Matrix points = (spread * random_matrix(300, dimensions, 3)).array() + 0.7;
      Matrix values = Matrix::Zero(300, 2);
      Matrix gradient(300, dimensions);
      Matrix exact(300, dimensions);
      sum.add_to(points, values);
      sum.gradient(points, 1, gradient);
      KernelSum(kernel, centers, weights).gradient(points, 1, exact);
      BOOST_TEST_CONTEXT(name_of(kernel) << " at " << spread) {
        const Matrix direct = direct_sums(kernel, points, centers, weights);
        BOOST_TEST((values - direct).norm() <= tolerance * (direct.norm() + 100));
        BOOST_TEST((gradient - exact).norm() <= 1000 * tolerance * (exact.norm() + 100));
      }
    }
  }
}

BOOST_AUTO_TEST_CASE(a_hierarchy_has_each_point_once_and_finds_the_nearest) {
  Matrix points = two_clouds(3000, 2);
  points.middleRows(100, 400).rowwise() = points.row(0).eval();
  const PointHierarchy hierarchy(points, std::vector<Index>{7, 3});
  std::vector<Index> rows = hierarchy.rows();
  BOOST_TEST((rows[0] == 7 && rows[1] == 3));
  std::ranges::sort(rows);
  BOOST_TEST(rows == indices_below(3000));
  const Matrix queries = random_matrix(20, 2, 5);
  for (Index k = 0; k < queries.rows(); ++k) {
    BOOST_TEST(near(hierarchy.distance(space_point(queries, k)),
                    (points.rowwise() - queries.row(k)).rowwise().norm().minCoeff(), 1e-14));
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace rbfn
