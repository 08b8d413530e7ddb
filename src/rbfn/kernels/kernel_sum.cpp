#include "rbfn/kernels/kernel_sum.hpp"

#include <algorithm>

#include "rbfn/core/parallel.hpp"
#include "rbfn/kernels/kernel_tiles.hpp"
#include "rbfn/linalg/products.hpp"

namespace rbfn::internal {
namespace {

/// From here on a matrix product beats one sum for each output.
constexpr Index kManyOutputs = 6;

}  // namespace

KernelSum::KernelSum(Kernel kernel, const MatrixView& centers, const MatrixView& weights)
    : kernel_(kernel),
      centers_(centers),
      weights_(Matrix::Zero(PointPanels::padded(centers.rows()), weights.cols())) {
  weights_.topRows(centers.rows()) = weights;
}

Index KernelSum::block_rows() const {
  // The product repacks the weights for each block, so many outputs want many rows.
  if (weights_.cols() >= 8 * kManyOutputs) {
    return 512;
  }
  return std::clamp<Index>((1 << 16) / std::max<Index>(weights_.rows(), 1), 64, 1024);
}

void KernelSum::add_to(const MatrixView& points, MatrixSpan out) const {
  parallel_blocks(points.rows(), block_rows(), [&](Index first, Index size) {
    const Matrix by_column = points.middleRows(first, size).transpose();
    auto sums = out.middleRows(first, size);

    weights_.cols() < kManyOutputs || size < 4 ? sum_each_output(by_column, sums)
                                               : sum_by_product(by_column, sums);
  });
}

void KernelSum::sum_each_output(const Matrix& by_column, MatrixSpan out) const {
  const auto add = [&](Index point, Index first, Index count, double* values) {
    if (out.cols() <= 2) {
      const simd::TwoSums sums = simd::weighted_kernel_sums(
          kernel_, values, weights_.data() + first, weights_.rows(), out.cols(), count);
      for (Index k = 0; k < out.cols(); ++k) {
        out(point, k) += sums[k];
      }
      return;
    }
    simd::apply_kernel(kernel_, values, count);
    for (Index k = 0; k < out.cols(); ++k) {
      out(point, k) += simd::weighted_sum(values, weights_.col(k).data() + first, count);
    }
  };
  for_each_distance_run(by_column, centers_, 0, centers_.count(), add, norm_of(kernel_));
}

void KernelSum::sum_by_product(const Matrix& by_column, MatrixSpan out) const {
  constexpr Index kDepth = 256;
  Matrix tile(kDepth, by_column.cols());
  for (Index begin = 0; begin < centers_.count(); begin += kDepth) {
    const Index depth = std::min(kDepth, centers_.count() - begin);
    simd::distances(norm_of(kernel_), by_column.data(), by_column.cols(), centers_.from(begin),
                    depth, centers_.inputs(), tile.data(), kDepth);
    for (Index point = 0; point < tile.cols(); ++point) {
      simd::apply_kernel(kernel_, tile.col(point).data(), depth);
    }
    multiply_into(out, 1, 1, transposed(tile.topRows(depth)), weights_.middleRows(begin, depth));
  }
}

void KernelSum::gradient(const MatrixView& points, Index output, MatrixSpan out) const {
  parallel_blocks(points.rows(), block_rows(), [&](Index first_row, Index size) {
    const Matrix by_column = points.middleRows(first_row, size).transpose();
    Matrix sums = Matrix::Zero(by_column.rows(), size);
    for_each_distance_run(
        by_column, centers_, 0, centers_.count(),
        [&](Index point, Index first, Index count, double* values) {
          simd::apply_d_phi_d_q(kernel_, values, count);
          simd::add_gradient(norm_of(kernel_), by_column.col(point).data(), centers_.from(first),
                             count, centers_.inputs(), values, weights_.col(output).data() + first,
                             sums.col(point).data());
        },
        norm_of(kernel_));
    out.middleRows(first_row, size) = sums.transpose();
  });
}

}  // namespace rbfn::internal
