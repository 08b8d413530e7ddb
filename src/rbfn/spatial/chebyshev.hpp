#pragma once

#include <array>
#include <vector>

#include "rbfn/spatial/box_tree.hpp"

namespace rbfn::internal {

/// The zeros of T_count.
[[nodiscard]] Vector chebyshev_nodes(Index count);

/// points x (degree + 1): T_0 ... T_degree, or their derivatives.
[[nodiscard]] Matrix chebyshev_table(const VectorView& points, Index degree,
                                     bool derivative = false);

/// The products T_a(x) T_b(y) T_c(z) on the cube from -1 to 1, in order of their total degree. So
/// the terms of a lower degree are a prefix, and shifts and turns of the cube keep each such
/// prefix.
class ChebyshevBasis {
 public:
  using Degrees = std::array<int, kSpaceDimensions>;

  ChebyshevBasis(Index dimensions, int most_degree);

  [[nodiscard]] Index dimensions() const { return dimensions_; }
  [[nodiscard]] int most_degree() const { return most_degree_; }
  /// The number of terms up to this degree, which may be -1.
  [[nodiscard]] Index terms(int degree) const { return ends_[degree + 1]; }
  [[nodiscard]] const Degrees& degrees_of(Index term) const { return degrees_[term]; }
  [[nodiscard]] Index term_of(const Degrees& degrees) const {
    return terms_[degrees[0] + (most_degree_ + 1) * (degrees[1] + (most_degree_ + 1) * degrees[2])];
  }

  /// out(term, k) = sum_i weights(i, k) term(point_i), for the terms up to the degree.
  void moments(const Matrix& points, const MatrixView& weights, int degree, MatrixSpan out) const;

  /// points x columns: the polynomials with these coefficients, or their derivatives along an axis.
  [[nodiscard]] Matrix values(const Matrix& points, const MatrixView& coefficients, int degree,
                              Index derivative_axis = -1) const;

  /// S with term_i(cube) = sum_j S(i, j) term_j(its upper octant).
  [[nodiscard]] Matrix octant_shift() const;
  /// For each term, its sign when the axes are mirrored in which this octant is not the upper one.
  [[nodiscard]] Vector mirror_signs(int octant) const;

 private:
  /// A term is a column of `first` times a column of `others`, so sums over points are products.
  struct Factors {
    Matrix first;
    Matrix others;
  };
  [[nodiscard]] Factors factors_at(const Matrix& points, int degree, Index derivative_axis) const;
  [[nodiscard]] Index other_column(const Degrees& degrees) const;

  Index dimensions_;
  int most_degree_;
  std::vector<Degrees> degrees_;
  std::vector<Index> ends_{0};
  std::vector<Index> terms_;
};

}  // namespace rbfn::internal
