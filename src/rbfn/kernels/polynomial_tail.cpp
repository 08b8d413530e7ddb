#include "rbfn/kernels/polynomial_tail.hpp"

#include "rbfn/linalg/products.hpp"

namespace rbfn {

Index PolynomialTail::terms() const {
  const Index d = origin.size();
  return (degree >= 0 ? 1 : 0) + (degree >= 1 ? d : 0) + (degree >= 2 ? d * (d + 1) / 2 : 0);
}

Matrix PolynomialTail::evaluate(const MatrixView& x) const {
  const Index d = origin.size();
  Matrix p = Matrix::Ones(x.rows(), terms());
  for (Index k = 0; degree >= 1 && k < d; ++k) {
    p.col(1 + k) = (x.col(features[k]).array() - origin(k)) / scale(k);
  }
  for (Index i = 0, term = 1 + d; degree >= 2 && i < d; ++i) {
    for (Index j = i; j < d; ++j) {
      p.col(term++) = p.col(1 + i).cwiseProduct(p.col(1 + j));
    }
  }
  return p;
}

void PolynomialTail::add_to(const MatrixView& x, const MatrixView& coefficients,
                            MatrixSpan out) const {
  if (degree == 0) {
    for (Index k = 0; k < out.cols(); ++k) {
      out.col(k).array() += coefficients(0, k);
    }
  } else if (degree > 0) {
    multiply_into(out, 1, 1, evaluate(x), coefficients);
  }
}

void PolynomialTail::add_gradient(const MatrixView& x, const VectorView& coefficients,
                                  MatrixSpan out) const {
  const Index d = degree >= 1 ? origin.size() : 0;
  const auto t = [&](Index k) { return (x.col(features[k]).array() - origin(k)) / scale(k); };
  for (Index i = 0, term = 1 + d; i < d; ++i) {
    out.col(features[i]).array() += coefficients(1 + i) / scale(i);
    for (Index j = i; degree >= 2 && j < d; ++j, ++term) {
      out.col(features[i]).array() += coefficients(term) / scale(i) * t(j);
      out.col(features[j]).array() += coefficients(term) / scale(j) * t(i);
    }
  }
}

}  // namespace rbfn
