#include "rbfn/spatial/chebyshev.hpp"

#include <numbers>

#include "rbfn/linalg/products.hpp"

namespace rbfn::internal {

Vector chebyshev_nodes(Index count) {
  const Eigen::ArrayXd halves =
      Eigen::ArrayXd::LinSpaced(count, 0.5, static_cast<double>(count) - 0.5);
  return (halves * (std::numbers::pi / static_cast<double>(count))).cos();
}

Matrix chebyshev_table(const VectorView& points, Index degree, bool derivative) {
  // T_k' = k U_(k-1), and both kinds have the same recurrence.
  Matrix table(points.size(), degree + 1);
  table.col(0).setConstant(derivative ? 0 : 1);
  for (Index k = 1; k <= degree; ++k) {
    if (k > 1) {
      table.col(k) = 2 * points.cwiseProduct(table.col(k - 1)) - table.col(k - 2);
    } else if (derivative) {
      table.col(1).setOnes();
    } else {
      table.col(1) = points;
    }
  }
  for (Index k = 2; derivative && k <= degree; ++k) {
    table.col(k) *= static_cast<double>(k);
  }
  return table;
}

ChebyshevBasis::ChebyshevBasis(Index dimensions, int most_degree)
    : dimensions_(dimensions), most_degree_(most_degree) {
  const Index size = most_degree + 1;
  terms_.resize(size * size * size);
  for (int total = 0; total <= most_degree; ++total) {
    for (int c = 0; c <= (dimensions > 2 ? total : 0); ++c) {
      for (int b = 0; b <= (dimensions > 1 ? total - c : 0); ++b) {
        terms_[total - b - c + size * (b + size * c)] = std::ssize(degrees_);
        degrees_.push_back({total - b - c, b, c});
      }
    }
    ends_.push_back(std::ssize(degrees_));
  }
}

Index ChebyshevBasis::other_column(const Degrees& degrees) const {
  const Index total = degrees[1] + degrees[2];
  return dimensions_ < 3 ? total : total * (total + 1) / 2 + degrees[2];
}

ChebyshevBasis::Factors ChebyshevBasis::factors_at(const Matrix& points, int degree,
                                                   Index derivative_axis) const {
  const auto table = [&](Index axis) {
    return chebyshev_table(points.col(axis), degree, axis == derivative_axis);
  };
  Factors factors{table(0), dimensions_ > 1 ? table(1) : Matrix::Ones(points.rows(), 1)};
  if (dimensions_ > 2) {
    const Matrix second =
        std::exchange(factors.others, Matrix(points.rows(), other_column({0, 0, degree}) + 1));
    const Matrix third = table(2);
    for (int c = 0; c <= degree; ++c) {
      for (int b = 0; b + c <= degree; ++b) {
        factors.others.col(other_column({0, b, c})) = second.col(b).cwiseProduct(third.col(c));
      }
    }
  }
  return factors;
}

void ChebyshevBasis::moments(const Matrix& points, const MatrixView& weights, int degree,
                             MatrixSpan out) const {
  const auto [first, others] = factors_at(points, degree, -1);
  for (Index k = 0; k < weights.cols(); ++k) {
    const Matrix weighted = weights.col(k).asDiagonal() * first;
    const Matrix sums = product(transposed(weighted), others);
    for (Index term = 0; term < terms(degree); ++term) {
      out(term, k) = sums(degrees_[term][0], other_column(degrees_[term]));
    }
  }
}

Matrix ChebyshevBasis::values(const Matrix& points, const MatrixView& coefficients, int degree,
                              Index derivative_axis) const {
  const auto [first, others] = factors_at(points, degree, derivative_axis);
  Matrix table = Matrix::Zero(others.cols(), first.cols());
  Matrix sums = Matrix::Zero(points.rows(), coefficients.cols());
  for (Index k = 0; k < coefficients.cols(); ++k) {
    for (Index term = 0; term < terms(degree); ++term) {
      table(other_column(degrees_[term]), degrees_[term][0]) = coefficients(term, k);
    }
    const Matrix partial = product(others, table);
    for (Index a = degree; a >= 0; --a) {
      sums.col(k) += partial.col(a).cwiseProduct(first.col(a));
    }
  }
  return sums;
}

Matrix ChebyshevBasis::octant_shift() const {
  // Along one axis, from T_(a+1)((t + 1) / 2) = (t + 1) T_a - T_(a-1), with t T_b = (T_(b+1) +
  // T_|b-1|) / 2.
  Matrix along = Matrix::Zero(most_degree_ + 2, most_degree_ + 2);
  along(0, 0) = 1;
  along(1, 0) = along(1, 1) = 0.5;
  for (Index a = 1; a < most_degree_; ++a) {
    along.row(a + 1) = along.row(a) - along.row(a - 1);
    for (Index b = 0; b <= a; ++b) {
      along(a + 1, b + 1) += along(a, b) / 2;
      along(a + 1, std::abs(b - 1)) += along(a, b) / 2;
    }
  }
  return Matrix::NullaryExpr(terms(most_degree_), terms(most_degree_), [&](Index i, Index j) {
    const Degrees& own = degrees_[i];
    const Degrees& other = degrees_[j];
    return along(own[0], other[0]) * along(own[1], other[1]) * along(own[2], other[2]);
  });
}

Vector ChebyshevBasis::mirror_signs(int octant) const {
  return Vector::NullaryExpr(terms(most_degree_), [&](Index term) {
    int flips = 0;
    for (int axis = 0; axis < kSpaceDimensions; ++axis) {
      flips += ((octant >> axis) & 1) == 0 ? degrees_[term][axis] : 0;
    }
    return flips % 2 == 0 ? 1.0 : -1.0;
  });
}

}  // namespace rbfn::internal
