#include "reference/extended_precision.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <vector>

namespace rbfn::reference {
namespace {

#ifdef __SIZEOF_FLOAT128__
__extension__ using Quad = __float128;
#else
using Quad = long double;
#endif
using QuadVector = std::vector<Quad>;

/// Each Newton step doubles the digits of the double root.
Quad root(Quad value) {
  Quad x = std::sqrt(static_cast<double>(value));
  for (int step = 0; step < 2; ++step) {
    x = (x + value / x) / 2;
  }
  return x;
}

Quad quad_dot(const QuadVector& a, const QuadVector& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), Quad{0});
}

void rotate_pair(QuadVector& a, QuadVector& b, Quad cosine, Quad sine) {
  for (std::size_t i = 0; i < a.size(); ++i) {
    const Quad first = a[i];
    a[i] = cosine * first - sine * b[i];
    b[i] = sine * first + cosine * b[i];
  }
}

std::vector<QuadVector> quad_columns(const MatrixView& a) {
  std::vector<QuadVector> columns;
  columns.reserve(a.cols());
  for (Index j = 0; j < a.cols(); ++j) {
    columns.emplace_back(a.col(j).data(), a.col(j).data() + a.rows());
  }
  return columns;
}

/// One-sided Jacobi: rotates `a` into A V = U S, and `follower` by the same V.
void orthogonalize(std::vector<QuadVector>& a, std::vector<QuadVector>& follower) {
  constexpr double kSquaredCosine = 1e-60;
  // Columns this far below the first are zero to all 113 bits, and would never settle.
  const Quad negligible = 1e-62 * quad_dot(a[0], a[0]);
  for (bool rotated = true; rotated;) {
    rotated = false;
    for (std::size_t p = 0; p < a.size(); ++p) {
      for (std::size_t q = p + 1; q < a.size(); ++q) {
        const Quad alpha = quad_dot(a[p], a[p]);
        const Quad beta = quad_dot(a[q], a[q]);
        const Quad gamma = quad_dot(a[p], a[q]);
        if (std::min(alpha, beta) <= negligible || gamma * gamma <= kSquaredCosine * alpha * beta) {
          continue;
        }
        const Quad zeta = (beta - alpha) / (2 * gamma);
        const Quad tangent = 1 / (zeta + (zeta < 0 ? -1 : 1) * root(1 + zeta * zeta));
        const Quad cosine = 1 / root(1 + tangent * tangent);
        rotate_pair(a[p], a[q], cosine, cosine * tangent);
        rotate_pair(follower[p], follower[q], cosine, cosine * tangent);
        rotated = true;
      }
    }
  }
}

}  // namespace

Matrix extended_precision_predictions(const MatrixView& a, const VectorView& y,
                                      const VectorView& lambdas, const MatrixView& at) {
  auto scaled_u = quad_columns(a);
  auto at_v = quad_columns(at);
  orthogonalize(scaled_u, at_v);

  const QuadVector targets(y.data(), y.data() + y.size());
  QuadVector squares;
  QuadVector projections;
  for (const QuadVector& column : scaled_u) {
    squares.push_back(quad_dot(column, column));
    projections.push_back(quad_dot(column, targets));
  }
  const Quad cutoff =
      std::numeric_limits<double>::epsilon() * static_cast<double>(std::max(a.rows(), a.cols()));
  const Quad least_square = cutoff * cutoff * *std::max_element(squares.begin(), squares.end());

  return Matrix::NullaryExpr(at.rows(), lambdas.size(), [&](Index i, Index k) {
    Quad sum = 0;
    for (std::size_t j = 0; j < squares.size(); ++j) {
      if (lambdas(k) > 0 || squares[j] > least_square) {
        sum += at_v[j][i] * projections[j] / (squares[j] + lambdas(k));
      }
    }
    return static_cast<double>(sum);
  });
}

}  // namespace rbfn::reference
