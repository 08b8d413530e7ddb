#include "rbfn/selection/likelihood.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "rbfn/core/large_matrix.hpp"
#include "rbfn/core/parallel.hpp"
#include "rbfn/linalg/cholesky.hpp"
#include "rbfn/linalg/products.hpp"
#include "rbfn/network/expansion.hpp"
#include "rbfn/solvers/tolerances.hpp"

namespace rbfn::internal {
namespace {

/// The information is only a guide for the step, so a few outputs stand for all.
constexpr Index kInformingOutputs = 3;

Vector inverse_weights(const Rows& rows) { return rows.each_weight().cwiseInverse(); }

double log_determinant_of(const Matrix& factor) {
  return 2 * factor.diagonal().array().log().sum();
}

/// A parameter that moves coordinate z by g changes the squared distance of rows a and b by
/// 2 (z_a - z_b)(g_a - g_b). For a width, g = z.
class DistanceChanges {
 public:
  DistanceChanges(const Rows& rows, const Matrix& points, const InputMap& map,
                  const FreeParameters& free)
      : parameters_(free.size()),
        vectors_(rows.size(), points.cols() + free.of_map() - std::ssize(free.widths)) {
    const Index d = points.cols();
    vectors_.leftCols(d) = points;
    Index parameter = 0;
    for (const auto& coordinates : free.widths) {
      for (const Index k : coordinates) {
        moves_.push_back({parameter, k, k});
      }
      ++parameter;
    }
    Index column = d;
    const Matrix warp_derivatives = free.warps.empty() ? Matrix() : map.warp_derivatives(rows.x);
    for (const Index k : free.warps) {
      vectors_.col(column) = map.epsilon(k) * warp_derivatives.col(k).array() *
                                 (rows.x.col(map.features[k]).array() - map.origin(k)) -
                             points.col(k).array();
      moves_.push_back({parameter++, k, column++});
    }
    const Matrix warped = free.shears.empty() ? Matrix() : map.warped(rows.x);
    for (const auto& [k, j] : free.shears) {
      vectors_.col(column) = map.epsilon(k) * warped.col(j);
      moves_.push_back({parameter++, k, column++});
    }
    // Differences are the same about any point, and apply() cancels least about the mean.
    vectors_.rowwise() -= vectors_.colwise().mean().eval();
  }

  /// For each parameter of the map, the column sum_b B_ab change_ab v_b, with B symmetric.
  /// Expanding the differences makes all of them one matrix product. The other parameters' columns
  /// are 0.
  [[nodiscard]] Matrix apply(const Matrix& b, const VectorView& v) const {
    Matrix products = Matrix::Zero(v.size(), parameters_);
    for (const auto& [parameter, z, g] : moves_) {
      products.col(parameter) += vectors_.col(z).cwiseProduct(vectors_.col(g));
    }
    Matrix terms(v.size(), 1 + vectors_.cols() + parameters_);
    terms << Vector::Ones(v.size()), vectors_, products;
    const Matrix sums = product(b, v.asDiagonal() * terms);
    Matrix columns = sums.col(0).asDiagonal() * products + sums.rightCols(parameters_);
    for (const auto& [parameter, z, g] : moves_) {
      columns.col(parameter) -= vectors_.col(z).cwiseProduct(sums.col(1 + g)) +
                                vectors_.col(g).cwiseProduct(sums.col(1 + z));
    }
    return 2 * columns;
  }

 private:
  /// z and g are columns of `vectors_`.
  struct Move {
    Index parameter;
    Index z;
    Index g;
  };

  Index parameters_;
  Matrix vectors_;
  std::vector<Move> moves_;
};

}  // namespace

Vector FreeParameters::read(const Recipe& from) const {
  const InputMap& map = from.main().map;
  Vector values(size());
  Index i = 0;
  for (const auto& coordinates : widths) {
    values(i++) = std::log(map.epsilon(coordinates[0]));
  }
  for (const Index k : warps) {
    values(i++) = std::log(map.warp(k));
  }
  for (const auto& [k, j] : shears) {
    values(i++) = map.shear(k, j);
  }
  for (Index term = 1; term <= amplitudes; ++term) {
    values(i++) = std::log(from.terms[term].amplitude);
  }
  if (lambda) {
    values(i) = std::log(from.lambda);
  }
  return values;
}

Recipe FreeParameters::write(const Vector& values, Recipe into) const {
  InputMap& map = into.main().map;
  Index i = 0;
  for (const auto& coordinates : widths) {
    map.epsilon(coordinates).setConstant(std::exp(values(i++)));
  }
  for (const Index k : warps) {
    map.warp(k) = std::exp(values(i++));
  }
  for (const auto& [k, j] : shears) {
    map.shear(k, j) = values(i++);
  }
  for (Index term = 1; term <= amplitudes; ++term) {
    into.terms[term].amplitude = std::exp(values(i++));
  }
  if (lambda) {
    into.lambda = std::exp(values(i));
  }
  return into;
}

Likelihood::Block Likelihood::factor_block(const Rows& rows) const {
  const Index n = rows.size();
  const Index q = at_.tail.terms();
  Block block{kernels_on(at_.terms, rows.x), large_matrix(n, n), {}, {}, {}};
  fill_kernels_lower(block.kernels, block.factor);
  block.factor.diagonal() += at_.lambda * inverse_weights(rows);
  if (!cholesky(block.factor)) {
    return {};
  }
  const Matrix design = at_.tail.evaluate(rows.x);
  Matrix solved(n, rows.y.cols() + q);
  solved << rows.y, design;
  cholesky_solve(block.factor, solved);
  block.alpha = solved.leftCols(rows.y.cols());
  block.tail_part = solved.rightCols(q);
  block.tail_gram = product(transposed(design), block.tail_part);
  return block;
}

bool Likelihood::project_out_tail() {
  const Index q = at_.tail.terms();
  const Index count = std::ssize(blocks_);
  const auto terms_of = [&](Index b) {
    std::vector<Index> terms = indices_below(q);
    std::ranges::for_each(terms, [&](Index& k) { k = k == 0 ? b : count - 1 + k; });
    return terms;
  };
  const Index size = q > 0 ? count - 1 + q : 0;
  tail_factor_.setZero(size, size);
  Matrix moments = Matrix::Zero(size, squares_.size());
  for (Index b = 0; b < count; ++b) {
    tail_factor_(terms_of(b), terms_of(b)) += blocks_[b].tail_gram;
    moments(terms_of(b), Eigen::indexing::all) +=
        product(transposed(blocks_[b].tail_part), data_->blocks[b].y);
  }
  // An input can be constant in the blocks, which leaves its coefficient to the prior.
  tail_factor_.diagonal().array() += 1e-10 * tail_factor_.diagonal().array() + 1e-12;
  if (!cholesky(tail_factor_)) {
    return false;
  }
  tail_factor_.triangularView<Eigen::StrictlyUpper>().setZero();
  solve_lower(tail_factor_, moments);
  for (Index b = 0; b < count; ++b) {
    whiten_rows(Matrix(tail_factor_(terms_of(b), terms_of(b))), blocks_[b].tail_part);
    multiply_into(blocks_[b].alpha, 1, -1, blocks_[b].tail_part,
                  Matrix(moments(terms_of(b), Eigen::indexing::all)));
  }
  return true;
}

Likelihood::Likelihood(const LikelihoodData& data, Recipe at)
    : data_(&data),
      at_(std::move(at)),
      blocks_(data.blocks.size()),
      count_(data.replicates),
      squares_(data.scatter / at_.lambda),
      value_(HUGE_VAL) {
  parallel_for(std::ssize(blocks_), [&](Index b) { blocks_[b] = factor_block(data.blocks[b]); });
  const auto has_failed = [](const Block& block) { return block.factor.size() == 0; };
  if (std::ranges::any_of(blocks_, has_failed) || !project_out_tail()) {
    return;
  }
  count_ -= static_cast<double>(tail_factor_.rows());
  double log_determinant =
      data.replicates * std::log(at_.lambda) + log_determinant_of(tail_factor_);
  for (std::size_t b = 0; b < blocks_.size(); ++b) {
    const Rows& rows = data.blocks[b];
    const Matrix& alpha = blocks_[b].alpha;
    if (data.interpolates && !(at_.lambda * (inverse_weights(rows).asDiagonal() * alpha).norm() <=
                               kMostMisfit * rows.y.norm())) {
      return;
    }
    count_ += static_cast<double>(rows.size());
    squares_ += rows.y.cwiseProduct(alpha).colwise().sum();
    log_determinant += log_determinant_of(blocks_[b].factor);
  }
  // Targets that the tail fits exactly leave rounding, or nothing.
  squares_ = squares_.cwiseMax(1e-20 * data.variance);
  const double value =
      0.5 * (count_ * ((squares_.array() / count_).log() + 1) + log_determinant).sum() +
      data.log_jacobian;
  value_ = std::isfinite(value) ? value : HUGE_VAL;
}

double Likelihood::tail_cost() const {
  double cost = 0;
  for (Index k = 0; std::isfinite(value_) && k < squares_.size(); ++k) {
    // The coefficients' posterior precision, with the prior, against that without.
    Matrix precision = data_->variance(k) * product(tail_factor_, transposed(tail_factor_));
    precision.diagonal().array() += squares_(k) / count_;
    cost += cholesky(precision)
                ? 0.5 * (log_determinant_of(precision) - log_determinant_of(tail_factor_))
                : HUGE_VAL;
  }
  return cost;
}

LeftOut Likelihood::left_out(std::size_t block, std::span<const Index> groups) const {
  const Block& own = blocks_[block];
  Matrix precision = cholesky_inverse(own.factor);
  multiply_into(precision, 1, -1, own.tail_part, transposed(own.tail_part));
  LeftOut result{precision.diagonal().cwiseInverse().asDiagonal() * own.alpha,
                 precision.diagonal().cwiseInverse()};
  std::map<Index, std::vector<Index>> members;
  for (Index row = 0; row < std::ssize(groups); ++row) {
    members[groups[row]].push_back(row);
  }
  for (const auto& [group, rows] : members) {
    Matrix part = precision(rows, rows);
    Matrix residuals = own.alpha(rows, Eigen::indexing::all);
    cholesky(part) ? cholesky_solve(part, residuals)
                   : static_cast<void>(residuals.setConstant(HUGE_VAL));
    result.residuals(rows, Eigen::indexing::all) = residuals;
  }
  return result;
}

/// With A_i the derivative of the covariance and u_i = A_i alpha for one output, these are sums
/// over a block's rows of: the gradient; u_i'P u_j / y'Py; and u_i'alpha for each output.
struct Likelihood::BlockDerivatives {
  Vector gradient;
  Matrix curvature;
  Matrix alignments;
};

Likelihood::BlockDerivatives Likelihood::block_derivatives(const Rows& rows, const Block& block,
                                                           const FreeParameters& free,
                                                           Index informing) const {
  const Index n = rows.size();
  const Index outputs = squares_.size();
  const Vector noise = at_.lambda * inverse_weights(rows);
  const Matrix& points = block.kernels.front().points;
  const DistanceChanges changes(rows, points, at_.main().map, free);
  Matrix d_phi_d_q = large_matrix(n, n);
  fill_d_phi_d_q(at_.main().kernel, points, points, d_phi_d_q);
  std::vector<Matrix> other_terms;
  for (const auto& [kernel, own_points, amplitude] :
       std::span(block.kernels).subspan(1, free.amplitudes)) {
    other_terms.emplace_back(amplitude * kernel_matrix(kernel, own_points, own_points));
  }
  Matrix precision = cholesky_inverse(block.factor);

  const Index informed = informing > 0 ? free.size() : 0;
  BlockDerivatives sums{{}, Matrix::Zero(informed, informed), Matrix(informed, informing)};
  for (Index k = 0; k < informing; ++k) {
    Matrix u = changes.apply(d_phi_d_q, block.alpha.col(k));
    for (Index term = 0; term < free.amplitudes; ++term) {
      u.col(free.of_map() + term) = product(other_terms[term], block.alpha.col(k));
    }
    if (free.lambda) {
      u.rightCols(1) = noise.cwiseProduct(block.alpha.col(k));
    }
    const Matrix along_tail = product(transposed(block.tail_part), u);
    multiply_into(sums.curvature, 1, 1 / squares_(k), transposed(u), product(precision, u));
    multiply_into(sums.curvature, 1, -1 / squares_(k), transposed(along_tail), along_tail);
    sums.alignments.col(k) = product(transposed(u), block.alpha.col(k));
  }

  // gradient_i = outputs / 2 * sum_ab M_ab (A_i)_ab, with M = P - mean_k(alpha alpha' / variance).
  Matrix known(n, outputs + block.tail_part.cols());
  known << block.alpha * (count_ / static_cast<double>(outputs) / squares_.array())
                             .sqrt()
                             .matrix()
                             .asDiagonal(),
      block.tail_part;
  Matrix by_column = Matrix::Zero(n, free.size() - free.of_map());
  parallel_blocks(n, 32, [&](Index first, Index size) {
    auto m = precision.middleCols(first, size);
    multiply_into(m, 1, -1, known, transposed(known.middleRows(first, size)));
    for (Index term = 0; term < free.amplitudes; ++term) {
      by_column.col(term).segment(first, size) =
          m.cwiseProduct(other_terms[term].middleCols(first, size)).colwise().sum();
    }
    if (free.lambda) {
      by_column.col(free.amplitudes).segment(first, size) =
          m.diagonal(-first).cwiseProduct(noise.segment(first, size));
    }
    m.array() *= d_phi_d_q.middleCols(first, size).array();
  });
  sums.gradient = changes.apply(precision, Vector::Ones(n)).colwise().sum();
  sums.gradient.tail(by_column.cols()) = by_column.colwise().sum();
  sums.gradient *= 0.5 * static_cast<double>(outputs);
  return sums;
}

LikelihoodDerivatives Likelihood::derivatives(const FreeParameters& free,
                                              bool with_information) const {
  const Index informing = with_information ? std::min(squares_.size(), kInformingOutputs) : 0;
  std::vector<BlockDerivatives> parts(blocks_.size());
  parallel_for(std::ssize(parts), [&](Index b) {
    parts[b] = block_derivatives(data_->blocks[b], blocks_[b], free, informing);
  });
  BlockDerivatives total = std::move(parts[0]);
  for (std::size_t b = 1; b < parts.size(); ++b) {
    total.gradient += parts[b].gradient;
    total.curvature += parts[b].curvature;
    total.alignments += parts[b].alignments;
  }
  // Replicates are further observations, of the noise alone.
  const Index last = free.size() - 1;
  const Vector within = data_->scatter / at_.lambda;
  const Eigen::ArrayXd shares = within.array() / squares_.array();
  total.gradient(last) += free.lambda ? 0.5 * (data_->replicates - count_ * shares).sum() : 0;
  if (!with_information) {
    return {total.gradient, {}};
  }
  if (free.lambda) {
    total.curvature(last, last) += shares.head(informing).sum();
    total.alignments.row(last) += within.head(informing);
  }
  const Matrix scaled = total.alignments * squares_.head(informing).cwiseInverse().asDiagonal();
  multiply_into(total.curvature, 1, -1, scaled, transposed(scaled));
  const double weight = static_cast<double>(squares_.size()) / static_cast<double>(informing);
  return {total.gradient, 0.5 * count_ * weight * total.curvature};
}

}  // namespace rbfn::internal
