#include "rbfn/kernels/kernel_matrix.hpp"

#include <algorithm>

#include "rbfn/core/large_matrix.hpp"
#include "rbfn/core/parallel.hpp"
#include "rbfn/kernels/kernel_tiles.hpp"

namespace rbfn::internal {
namespace {

enum class Part { whole, lower };

void fill_matrix(void (*apply)(Kernel, double*, Index), Kernel kernel, const MatrixView& a,
                 const MatrixView& b, Part part, MatrixSpan out,
                 std::optional<double> add_times = std::nullopt) {
  constexpr Index kLeastBlockSize = 1 << 14;
  const PointPanels panels(a);
  const Index columns = PointPanels::padded(1 + kLeastBlockSize / std::max<Index>(a.rows(), 1));
  parallel_blocks(b.rows(), columns, [&](Index first_column, Index size) {
    const Matrix by_column = b.middleRows(first_column, size).transpose();
    for_each_distance_run(
        by_column, panels, part == Part::lower ? first_column : 0, a.rows(),
        [&](Index column, Index first, Index count, double* values) {
          apply(kernel, values, count);
          double* const target = &out(first, first_column + column);
          if (add_times) {
            Vector::Map(target, count) += *add_times * Vector::Map(values, count);
          } else {
            std::copy_n(values, count, target);
          }
        },
        norm_of(kernel));
  });
}

void fill_sum(std::span<const KernelOnPoints> a, std::span<const KernelOnPoints> b, Part part,
              MatrixSpan out) {
  for (std::size_t k = 0; k < a.size(); ++k) {
    fill_matrix(simd::apply_kernel, a[k].kernel, a[k].points, b[k].points, part, out,
                k == 0 ? std::nullopt : std::optional(a[k].amplitude));
  }
}

}  // namespace

void fill_kernel(Kernel kernel, const MatrixView& a, const MatrixView& b, MatrixSpan out) {
  fill_matrix(simd::apply_kernel, kernel, a, b, Part::whole, out);
}

Matrix kernel_matrix(Kernel kernel, const MatrixView& a, const MatrixView& b) {
  Matrix out = large_matrix(a.rows(), b.rows());
  fill_kernel(kernel, a, b, out);
  return out;
}

void fill_kernels(std::span<const KernelOnPoints> a, std::span<const KernelOnPoints> b,
                  MatrixSpan out) {
  fill_sum(a, b, Part::whole, out);
}

void fill_kernels_lower(std::span<const KernelOnPoints> a, MatrixSpan out) {
  fill_sum(a, a, Part::lower, out);
}

void fill_d_phi_d_q(Kernel kernel, const MatrixView& a, const MatrixView& b, MatrixSpan out) {
  fill_matrix(simd::apply_d_phi_d_q, kernel, a, b, Part::whole, out);
}

Matrix points_gradient(Norm norm, const MatrixView& points, const MatrixView& d_phi_d_q,
                       const MatrixView& weights) {
  const Index count = points.rows();
  const PointPanels panels(points);
  const Matrix by_column = points.transpose();
  Matrix sums = Matrix::Zero(points.cols(), count);
  Matrix padded = Matrix::Zero(PointPanels::padded(count), 2);
  for (Index a = 0; a < count; ++a) {
    padded.topRows(count) << d_phi_d_q.col(a), weights.col(a);
    simd::add_gradient(norm, by_column.col(a).data(), panels.from(0), count, points.cols(),
                       padded.col(0).data(), padded.col(1).data(), sums.col(a).data());
  }
  return 2 * sums.transpose();
}

}  // namespace rbfn::internal
