#include "rbfn/data/scaling.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace rbfn {

Matrix Scaling::apply(const MatrixView& x) const {
  return (x.rowwise() - mean.transpose()).array().rowwise() / sd.transpose().array();
}

void ColumnMoments::add(const MatrixView& block, const VectorView& weights) {
  if (total_weight_ == 0) {
    mean_ = least_ = most_ = block.row(0).transpose();
    squares_.setZero(block.cols());
  }
  const Vector w = all_weights(weights, block.rows());
  const double added = w.sum();
  const double share = added / (total_weight_ + added);
  for (Index j = 0; j < block.cols(); ++j) {
    const auto offsets = block.col(j).array() - mean_(j);
    const double shift = (w.array() * offsets).sum() / added;
    squares_(j) +=
        (w.array() * (offsets - shift).square()).sum() + shift * shift * total_weight_ * share;
    mean_(j) += shift * share;
    least_(j) = std::min(least_(j), block.col(j).minCoeff());
    most_(j) = std::max(most_(j), block.col(j).maxCoeff());
  }
  total_weight_ += added;
}

bool ColumnMoments::is_constant(Index column) const {
  return most_(column) - least_(column) <=
         4 * std::numeric_limits<double>::epsilon() * std::abs(most_(column));
}

std::vector<Index> ColumnMoments::constant_columns() const {
  std::vector<Index> columns;
  for (Index j = 0; j < least_.size(); ++j) {
    if (is_constant(j)) {
      columns.push_back(j);
    }
  }
  return columns;
}

Vector ColumnMoments::variance() const {
  Vector variance = squares_ / total_weight_;
  variance(constant_columns()).setZero();
  return variance;
}

Scaling ColumnMoments::scaling() const {
  return {mean_, variance().unaryExpr([](double v) { return v > 0 ? std::sqrt(v) : 1.0; })};
}

}  // namespace rbfn
