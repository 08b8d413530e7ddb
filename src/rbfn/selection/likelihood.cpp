#include "rbfn/selection/likelihood.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <utility>

#include "rbfn/core/large_matrix.hpp"
#include "rbfn/core/parallel.hpp"
#include "rbfn/kernels/kernel_matrix.hpp"
#include "rbfn/linalg/cholesky.hpp"
#include "rbfn/linalg/products.hpp"

namespace rbfn::internal {
namespace {

/// The information is only a guide for the step, so a few outputs stand for all.
constexpr Index kInformingOutputs = 3;

Vector inverse_weights(const Rows& rows) { return rows.each_weight().cwiseInverse(); }

/// A parameter that moves input z by g changes the squared distance of rows a and b by
/// 2 (z_a - z_b)(g_a - g_b). For a width, g = z.
class DistanceChanges {
 public:
  DistanceChanges(const Rows& rows, const Matrix& points, const InputMap& map,
                  const FreeParameters& free)
      : z_(points), free_(free), warp_moves_(rows.size(), std::ssize(free.warps)) {
    const Matrix slopes = free.warps.empty()
                              ? Matrix()
                              : Matrix(map.warp_derivatives(rows.x) * map.epsilon.asDiagonal());
    for (Index j = 0; const Index k : free.warps) {
      warp_moves_.col(j++) =
          slopes.col(k).array() * (rows.x.col(k).array() - map.origin(k)) - z_.col(k).array();
    }
  }

  /// For each parameter, the column sum_b B_ab change_ab v_b, with B symmetric. Expanding the
  /// differences makes all of them one matrix product. The column for lambda is left 0.
  [[nodiscard]] Matrix apply(const Matrix& b, const VectorView& v) const {
    const Index d = z_.cols();
    const Index widths = std::ssize(free_.widths);
    const Index warps = warp_moves_.cols();
    Matrix products = Matrix::Zero(v.size(), free_.size());
    for_each_term([&](Index parameter, Index k, const auto& g, Index /*g_column*/) {
      products.col(parameter) += z_.col(k).cwiseProduct(g);
    });
    Matrix terms(v.size(), 1 + d + warps + products.cols());
    terms << Vector::Ones(v.size()), z_, warp_moves_, products;
    const Matrix sums = product(b, v.asDiagonal() * terms);
    Matrix columns = sums.col(0).asDiagonal() * products + sums.rightCols(products.cols());
    for_each_term([&](Index parameter, Index k, const auto& g, Index g_column) {
      columns.col(parameter) -=
          z_.col(k).cwiseProduct(sums.col(1 + g_column)) + g.cwiseProduct(sums.col(1 + k));
    });
    columns.leftCols(widths + warps) *= 2;
    return columns;
  }

 private:
  /// Calls visit(parameter, input, g, the place of g among [z, warp moves]).
  template <class Visit>
  void for_each_term(const Visit& visit) const {
    Index parameter = 0;
    for (const auto& inputs : free_.widths) {
      for (const Index k : inputs) {
        visit(parameter, k, z_.col(k), k);
      }
      ++parameter;
    }
    for (Index j = 0; j < warp_moves_.cols(); ++j) {
      visit(parameter + j, free_.warps[j], warp_moves_.col(j), z_.cols() + j);
    }
  }

  const Matrix& z_;
  const FreeParameters& free_;
  Matrix warp_moves_;
};

}  // namespace

Vector FreeParameters::read(const Hyperparameters& from) const {
  Vector values(size());
  Index i = 0;
  for (const auto& inputs : widths) {
    values(i++) = std::log(from.map.epsilon(inputs[0]));
  }
  for (const Index k : warps) {
    values(i++) = std::log(from.map.warp(k));
  }
  if (lambda) {
    values(i) = std::log(from.lambda);
  }
  return values;
}

Hyperparameters FreeParameters::write(const Vector& logs, Hyperparameters into) const {
  Index i = 0;
  for (const auto& inputs : widths) {
    into.map.epsilon(inputs).setConstant(std::exp(logs(i++)));
  }
  for (const Index k : warps) {
    into.map.warp(k) = std::exp(logs(i++));
  }
  if (lambda) {
    into.lambda = std::exp(logs(i));
  }
  return into;
}

Likelihood::Block Likelihood::factor_block(const Rows& rows) const {
  const Index n = rows.size();
  Block block{at_.map.apply(rows.x), large_matrix(n, n), Vector::Zero(n), rows.y};
  fill_kernels_lower(std::array{KernelOnPoints{at_.kernel, block.points}}, block.factor);
  block.factor.diagonal() += at_.lambda * inverse_weights(rows);
  if (!cholesky(block.factor)) {
    block.log_determinant = std::numeric_limits<double>::infinity();
    return block;
  }
  block.log_determinant = 2 * block.factor.diagonal().array().log().sum();
  Matrix solved(n, rows.y.cols() + 1);
  solved << rows.y, Vector::Ones(n);
  cholesky_solve(block.factor, solved);
  block.alpha = solved.leftCols(rows.y.cols());
  if (data_->has_mean) {
    const double precision = solved.rightCols(1).sum();
    block.log_determinant += std::log(precision);
    block.mean = solved.rightCols(1) / std::sqrt(precision);
    multiply_into(block.alpha, 1, -1, block.mean, product(transposed(block.mean), rows.y));
  }
  if (data_->interpolates &&
      at_.lambda * (inverse_weights(rows).asDiagonal() * block.alpha).norm() >
          1e-6 * rows.y.norm()) {
    block.log_determinant = std::numeric_limits<double>::infinity();
  }
  return block;
}

Likelihood::Likelihood(const LikelihoodData& data, Hyperparameters at)
    : data_(&data),
      at_(std::move(at)),
      blocks_(data.blocks.size()),
      count_(data.replicates),
      squares_(data.scatter / at_.lambda) {
  parallel_for(std::ssize(blocks_), [&](Index b) { blocks_[b] = factor_block(data.blocks[b]); });
  double log_determinant = data.replicates * std::log(at_.lambda);
  for (std::size_t b = 0; b < blocks_.size(); ++b) {
    count_ += static_cast<double>(data.blocks[b].size() - (data.has_mean ? 1 : 0));
    squares_ += data.blocks[b].y.cwiseProduct(blocks_[b].alpha).colwise().sum();
    log_determinant += blocks_[b].log_determinant;
  }
  value_ = 0.5 * (count_ * squares_.array().log() + log_determinant).sum();
  if (!std::isfinite(value_)) {
    value_ = std::numeric_limits<double>::infinity();
  }
}

/// With A_i the derivative of the covariance and u_i = A_i alpha for one output, these are sums
/// over a block's rows of: the gradient; u_i'P u_j / y'Py; and u_i'alpha for each output.
struct Likelihood::BlockDerivatives {
  Vector gradient;
  Matrix curvature;
  Matrix alignments;
};

Likelihood::BlockDerivatives Likelihood::block_derivatives(const Rows& rows, const Block& block,
                                                           const FreeParameters& free) const {
  const Index n = rows.size();
  const Index outputs = squares_.size();
  const Index informing = std::min(outputs, kInformingOutputs);
  const Vector noise = at_.lambda * inverse_weights(rows);
  const DistanceChanges changes(rows, block.points, at_.map, free);
  Matrix slopes = large_matrix(n, n);
  fill_d_phi_d_q(at_.kernel, block.points, block.points, slopes);
  Matrix precision = cholesky_inverse(block.factor);

  BlockDerivatives sums{{}, Matrix::Zero(free.size(), free.size()), Matrix(free.size(), informing)};
  for (Index k = 0; k < informing; ++k) {
    Matrix u = changes.apply(slopes, block.alpha.col(k));
    if (free.lambda) {
      u.rightCols(1) = noise.cwiseProduct(block.alpha.col(k));
    }
    const Matrix along_mean = product(transposed(block.mean), u);
    multiply_into(sums.curvature, 1, 1 / squares_(k), transposed(u), product(precision, u));
    multiply_into(sums.curvature, 1, -1 / squares_(k), transposed(along_mean), along_mean);
    sums.alignments.col(k) = product(transposed(u), block.alpha.col(k));
  }

  // gradient_i = outputs / 2 * sum_ab M_ab (A_i)_ab, with M = P - mean_k(alpha alpha' / variance).
  Matrix known(n, outputs + 1);
  known << block.alpha * (count_ / static_cast<double>(outputs) / squares_.array())
                             .sqrt()
                             .matrix()
                             .asDiagonal(),
      block.mean;
  Vector diagonal(n);
  parallel_blocks(n, 32, [&](Index first, Index size) {
    auto m = precision.middleCols(first, size);
    multiply_into(m, 1, -1, known, transposed(known.middleRows(first, size)));
    diagonal.segment(first, size) = m.diagonal(-first);
    m.array() *= slopes.middleCols(first, size).array();
  });
  sums.gradient = changes.apply(precision, Vector::Ones(n)).colwise().sum();
  if (free.lambda) {
    sums.gradient.tail(1).setConstant(diagonal.dot(noise));
  }
  sums.gradient *= 0.5 * static_cast<double>(outputs);
  return sums;
}

LikelihoodDerivatives Likelihood::derivatives(const FreeParameters& free) const {
  std::vector<BlockDerivatives> parts(blocks_.size());
  parallel_for(std::ssize(parts),
               [&](Index b) { parts[b] = block_derivatives(data_->blocks[b], blocks_[b], free); });
  BlockDerivatives total = std::move(parts[0]);
  for (std::size_t b = 1; b < parts.size(); ++b) {
    total.gradient += parts[b].gradient;
    total.curvature += parts[b].curvature;
    total.alignments += parts[b].alignments;
  }
  const Index informing = total.alignments.cols();
  if (free.lambda) {
    // Replicates are further observations, of the noise alone.
    const Index last = free.size() - 1;
    const Vector within = data_->scatter / at_.lambda;
    const Eigen::ArrayXd shares = within.array() / squares_.array();
    total.gradient(last) += 0.5 * (data_->replicates - count_ * shares).sum();
    total.curvature(last, last) += shares.head(informing).sum();
    total.alignments.row(last) += within.head(informing);
  }
  const Matrix scaled = total.alignments * squares_.head(informing).cwiseInverse().asDiagonal();
  multiply_into(total.curvature, 1, -1, scaled, transposed(scaled));
  const double weight = static_cast<double>(squares_.size()) / static_cast<double>(informing);
  return {total.gradient, 0.5 * count_ * weight * total.curvature};
}

}  // namespace rbfn::internal
