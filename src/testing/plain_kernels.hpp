#pragma once

#include <cmath>
#include <cstdint>
#include <functional>
#include <vector>

#include "rbfn/core/matrix.hpp"
#include "rbfn/kernels/kernel.hpp"

// Slow, obvious twins of the library's mathematics.

namespace rbfn::testing {

inline std::vector<Kernel> all_kernels() {
  std::vector<Kernel> kernels(names_of(Kernel{}).size());
  for (std::size_t i = 0; i < kernels.size(); ++i) {
    kernels[i] = static_cast<Kernel>(i);
  }
  return kernels;
}

/// Those that have fast sums.
inline std::vector<Kernel> euclidean_kernels() {
  std::vector<Kernel> kernels = all_kernels();
  std::erase(kernels, Kernel::laplacian);
  return kernels;
}

inline Kernel kernel_for(std::uint32_t seed) { return all_kernels()[seed % all_kernels().size()]; }

inline double plain_kernel(Kernel kernel, double s) {
  switch (kernel) {
    case Kernel::gaussian:
      return std::exp(-s * s);
    case Kernel::exponential:
    case Kernel::laplacian:
      return std::exp(-s);
    case Kernel::matern32:
      return (1 + std::sqrt(3) * s) * std::exp(-std::sqrt(3) * s);
    case Kernel::matern52:
      return (1 + std::sqrt(5) * s + 5 * s * s / 3) * std::exp(-std::sqrt(5) * s);
    case Kernel::inverse_multiquadric:
      return 1 / std::sqrt(1 + s * s);
    case Kernel::inverse_quadratic:
      return 1 / (1 + s * s);
    case Kernel::multiquadric:
      return -std::sqrt(1 + s * s);
    case Kernel::linear:
      return -s;
    case Kernel::thin_plate_spline:
      return s == 0 ? 0 : s * s * std::log(s);
    case Kernel::cubic:
      return std::pow(s, 3);
    case Kernel::quintic:
      return -std::pow(s, 5);
    case Kernel::wendland_c2:
      return s < 1 ? std::pow(1 - s, 4) * (4 * s + 1) : 0;
    case Kernel::wendland_c4:
      return s < 1 ? std::pow(1 - s, 6) * (35 * s * s + 18 * s + 3) / 3 : 0;
    case Kernel::powered_exponential:
      return std::exp(-std::pow(s, 1.5));
  }
  return NAN;
}

inline Matrix plain_kernel_matrix(Kernel kernel, const Matrix& a, const Matrix& b) {
  Matrix values(a.rows(), b.rows());
  for (Index i = 0; i < a.rows(); ++i) {
    for (Index j = 0; j < b.rows(); ++j) {
      const RowVector gap = a.row(i) - b.row(j);
      values(i, j) =
          plain_kernel(kernel, kernel == Kernel::laplacian ? gap.lpNorm<1>() : gap.norm());
    }
  }
  return values;
}

/// rows x inputs, for a function that gives one value for each row.
inline Matrix central_differences(const Matrix& x, const std::function<Vector(const Matrix&)>& f) {
  constexpr double kStep = 1e-5;
  Matrix slopes(x.rows(), x.cols());
  for (Index k = 0; k < x.cols(); ++k) {
    Matrix above = x;
    Matrix below = x;
    above.col(k).array() += kStep;
    below.col(k).array() -= kStep;
    slopes.col(k) = (f(above) - f(below)) / (2 * kStep);
  }
  return slopes;
}

/// By Gaussian elimination with partial pivoting, in long double.
inline Matrix plain_solve(const Matrix& a, const Matrix& b) {
  const Index n = a.rows();
  Eigen::Matrix<long double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor> both(n, n + b.cols());
  both << a.cast<long double>(), b.cast<long double>();
  for (Index j = 0; j < n; ++j) {
    Index pivot = 0;
    both.col(j).tail(n - j).cwiseAbs().maxCoeff(&pivot);
    both.row(j).swap(both.row(j + pivot));
    both.row(j) /= static_cast<long double>(both(j, j));
    for (Index i = 0; i < n; ++i) {
      both.row(i) -= (i == j ? 0 : both(i, j)) * both.row(j);
    }
  }
  return both.rightCols(b.cols()).cast<double>();
}

}  // namespace rbfn::testing
