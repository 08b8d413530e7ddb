#include "rbfn/linalg/least_norm.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "rbfn/linalg/cholesky.hpp"

namespace rbfn::internal {
namespace {

/// Takes one more row into the transposed triangle, by Givens rotations.
void absorb_row(Matrix& triangle, Vector row) {
  for (Index k = 0; k < triangle.cols(); ++k) {
    const double length = std::sqrt(triangle(k, k) * triangle(k, k) + row(k) * row(k));
    const double cosine = triangle(k, k) / length;
    const double sine = row(k) / length;
    for (Index j = k; j < triangle.rows(); ++j) {
      const double own = triangle(j, k);
      triangle(j, k) = cosine * own + sine * row(j);
      row(j) = cosine * row(j) - sine * own;
    }
  }
}

}  // namespace

std::optional<Matrix> least_norm_solution(Matrix triangle, Index rows) {
  // The estimate of the least singular value may be this much too large.
  constexpr double kDoubt = 30;
  constexpr int kMostNullVectors = 4;
  const Index m = triangle.cols();
  auto factor = triangle.topRows(m);
  const auto lower = factor.triangularView<Eigen::Lower>();
  // The largest singular value lies between this norm and the norm over `root`.
  const double norm = factor.norm();
  const double root = std::sqrt(static_cast<double>(m));
  const double rounding = std::numeric_limits<double>::epsilon() * norm;
  const double cutoff = rounding * static_cast<double>(std::max(rows, m));
  if (!(norm > 1e-50 && norm < 1e50)) {
    return std::nullopt;
  }
  factor.diagonal() = (factor.diagonal().array() == 0).select(rounding / 100, factor.diagonal());
  for (int found = 0; found <= kMostNullVectors; ++found) {
    // A probe that has found one null vector is blind to the others.
    const Vector probe = condition_probe((found + 1) * m).tail(m);
    Vector v = lower.solve(probe);
    const double growth = v.norm();
    if (kDoubt * cutoff * growth < probe.norm() / root) {
      Matrix weights = triangle.bottomRows(triangle.rows() - m).transpose();
      for (auto column : weights.colwise()) {
        lower.transpose().solveInPlace(column);
      }
      return weights;
    }
    lower.transpose().solveInPlace(v);
    // The quotient is |R v| for the unit vector v. A loose v would spoil the other weights.
    if (!(growth / v.norm() < std::min(cutoff / root, 4 * rounding))) {
      break;
    }
    Vector row = Vector::Zero(triangle.rows());
    row.head(m) = norm / root * v.normalized();
    absorb_row(triangle, std::move(row));
  }
  return std::nullopt;
}

}  // namespace rbfn::internal
