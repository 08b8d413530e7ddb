#include <cmath>

#include "rbfn/core/names.hpp"
#include "rbfn/kernels/input_map.hpp"
#include "rbfn/kernels/kernel_matrix.hpp"
#include "rbfn/kernels/kernel_sum.hpp"
#include "testing/plain_kernels.hpp"
#include "testing/support.hpp"

namespace rbfn::testing {

BOOST_AUTO_TEST_CASE(every_kernel_matches_its_formula_on_every_target) {
  for (const Kernel kernel : all_kernels()) {
    for (const auto& [rows, inputs] : {std::pair{1, 1}, {33, 2}, {531, 3}, {70, 67}}) {
      const Matrix a = random_matrix(rows, inputs, 1) / std::sqrt(inputs);
      Matrix b = random_matrix(7, inputs, 2) / std::sqrt(inputs);
      b.row(3) = a.row(0);
      const Matrix expected = plain_kernel_matrix(kernel, a, b);
      for_each_simd_target([&] {
        BOOST_TEST_INFO(name_of(kernel) << ", " << a.rows() << " rows");
        BOOST_TEST(near(kernel_matrix(kernel, a, b), expected, 4e-15));
      });
    }
  }
}

BOOST_AUTO_TEST_CASE(the_fused_sum_equals_the_matrix_times_the_weights) {
  const Matrix points = random_matrix(131, 3, 1);
  for (const Index centers : {1, 17, 600}) {
    for (const Index outputs : {1, 3, 50}) {
      const Matrix c = random_matrix(centers, 3, 2);
      const Matrix weights = random_matrix(centers, outputs, 3);
      const Matrix expected = plain_kernel_matrix(Kernel::matern52, points, c).lazyProduct(weights);
      for_each_simd_target([&] {
        Matrix sums(points.rows(), outputs);
        KernelSum(Kernel::matern52, c, weights).add_to(points, sums.setZero());
        BOOST_TEST(near(sums, expected, 1e-13));
      });
    }
  }
}

BOOST_AUTO_TEST_CASE(gradients_equal_finite_differences_on_every_target) {
  const Matrix centers = random_matrix(45, 2, 1);
  const Matrix weights = random_matrix(45, 2, 2);
  Matrix points = random_matrix(9, 2, 3);
  points.row(0) = centers.row(44);
  for (const Kernel kernel : all_kernels()) {
    const Matrix expected = central_differences(points, [&](const Matrix& at) -> Vector {
      return plain_kernel_matrix(kernel, at, centers).lazyProduct(weights.col(1));
    });
    for_each_simd_target([&] {
      Matrix gradient(9, 2);
      KernelSum(kernel, centers, weights).gradient(points, 1, gradient);
      BOOST_TEST_INFO(name_of(kernel));
      BOOST_TEST(near(gradient, expected, 1e-7));
    });
  }
}

BOOST_AUTO_TEST_CASE(far_values_keep_their_digits_and_then_become_zero) {
  const Matrix distances = Vector::LinSpaced(400, 0, 40);
  for_each_simd_target([&] {
    const Matrix values = kernel_matrix(Kernel::gaussian, distances, column({0}));
    BOOST_TEST(values(0) == 1.0);
    for (Index i = 0; i < values.size(); ++i) {
      const double expected = std::exp(-distances(i) * distances(i));
      BOOST_TEST(near(values(i), expected > 1.5e-150 ? expected : 0, 1e-13));
    }
  });
}

BOOST_AUTO_TEST_CASE(a_warped_and_sheared_map_inverts_and_has_its_gradient) {
  const InputMap map{{1, 0},           column({1, -2}), column({2, 3}),
                     column({0.5, 4}), column({0, 7}),  Matrix{{0, 0}, {0.6, 0}}};
  const Matrix x = random_matrix(20, 2, 1);
  Matrix found = Matrix::Zero(20, 2);
  map.add_gradient(x, Matrix::Ones(20, 2), found);
  const auto sum = [&](const Matrix& at) -> Vector { return map.apply(at).rowwise().sum(); };
  BOOST_TEST(near(found, central_differences(x, sum), 1e-7));
  map.invert(map.apply(x), found);
  BOOST_TEST(near(found, x, 1e-13));
}

}  // namespace rbfn::testing
