#include "rbfn/kernels/polynomial_tail.hpp"

#include <algorithm>

#include "rbfn/linalg/products.hpp"

namespace rbfn {
namespace {

/// A monomial is an earlier one times t_last, where no factor comes after `last`.
struct Monomial {
  Index parent = 0;
  Index last = 0;
};

std::vector<Monomial> monomials_of(const PolynomialTail& tail) {
  const Index count = tail.terms();
  std::vector<Monomial> monomials(std::min<Index>(count, 1));
  monomials.reserve(count);
  for (Index parent = 0; std::ssize(monomials) < count; ++parent) {
    for (Index k = monomials[parent].last; k < tail.origin.size(); ++k) {
      monomials.push_back({parent, k});
    }
  }
  return monomials;
}

}  // namespace

Index PolynomialTail::terms() const {
  // No memory holds so many, and the count must not overflow before that is found.
  constexpr Index kTooMany = Index{1} << 36;
  Index count = degree >= 0 ? 1 : 0;
  for (int k = 1; k <= degree && count < kTooMany; ++k) {
    count = count * (origin.size() + k) / k;
  }
  return count;
}

Matrix PolynomialTail::evaluate(const MatrixView& x) const {
  const Index d = origin.size();
  Matrix p = Matrix::Ones(x.rows(), terms());
  for (Index k = 0; degree >= 1 && k < d; ++k) {
    p.col(1 + k) = (x.col(features[k]).array() - origin(k)) / scale(k);
  }
  if (degree >= 2) {
    const std::vector<Monomial> monomials = monomials_of(*this);
    for (Index term = 1 + d; term < p.cols(); ++term) {
      p.col(term) = p.col(monomials[term].parent).cwiseProduct(p.col(1 + monomials[term].last));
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
  const std::vector<Monomial> monomials = monomials_of(*this);
  const Matrix p = evaluate(x);
  // The product rule, from the last monomial back.
  Matrix d_p = coefficients.transpose().replicate(x.rows(), 1);
  for (Index term = p.cols() - 1; term > 0; --term) {
    const auto [parent, last] = monomials[term];
    d_p.col(parent) += d_p.col(term).cwiseProduct(p.col(1 + last));
    out.col(features[last]) += d_p.col(term).cwiseProduct(p.col(parent)) / scale(last);
  }
}

}  // namespace rbfn
