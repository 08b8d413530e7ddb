#pragma once

#include <array>
#include <vector>

#include "rbfn/kernels/kernel.hpp"
#include "rbfn/spatial/chebyshev.hpp"

// Between two boxes that do not touch, a kernel is a smooth function, and nearly a polynomial:
//
//   phi(|x - y|) = sum_ij term_i(x) C_ij term_j(y).
//
// C takes the moments of the sources in one box to the polynomial that they make in the other. This
// is the black-box multipole method of Fong and Darve (2009), in the space of coefficients.

namespace rbfn::internal {

/// The offsets that mirroring and swapping axes make of each other share one C: 16 in a cube.
class OffsetClasses {
 public:
  /// How an offset differs from its class's own: term i there is signs(i) times terms[i] here.
  struct Symmetry {
    std::vector<int> terms;
    Vector signs;
  };
  struct Member {
    int its_class = 0;
    const Symmetry* symmetry = nullptr;
  };

  explicit OffsetClasses(const ChebyshevBasis& basis);
  OffsetClasses(const OffsetClasses&) = delete;
  OffsetClasses& operator=(const OffsetClasses&) = delete;

  /// The nearest comes first.
  [[nodiscard]] const std::vector<BoxOffset>& offsets() const { return offsets_; }
  [[nodiscard]] const Member& of(const BoxOffset& offset) const {
    return members_[slot_of(offset)];
  }

 private:
  static int slot_of(const BoxOffset& offset) {
    return offset[0] + 3 + 7 * (offset[1] + 3) + 49 * (offset[2] + 3);
  }

  std::vector<BoxOffset> offsets_;
  std::array<Symmetry, 64 * 8> symmetries_;
  std::array<Member, 7 * 7 * 7> members_;
};

/// Computes C for one kernel.
class KernelCoefficients {
 public:
  /// The basis must outlive this.
  KernelCoefficients(const ChebyshevBasis& basis, Kernel kernel);

  /// For the terms up to this degree, and boxes of this side.
  [[nodiscard]] Matrix at(const BoxOffset& offset, double side, int degree) const;

 private:
  const ChebyshevBasis& basis_;
  Kernel kernel_;
  Vector nodes_;
  /// Along one axis: row a + (most degree + 1) b gives the coefficient of T_a(x) T_b(y) in
  /// f(x - y) from the values of f at twice the nodes.
  Matrix functionals_;
};

/// For each degree, the largest coefficient of a term of that degree.
[[nodiscard]] Vector sizes_by_degree(const ChebyshevBasis& basis, const Matrix& coefficients);

/// The last degree whose size exceeds the tolerance, or -1.
[[nodiscard]] int degree_for(const Vector& sizes, double tolerance);

/// C as left * right', to a tolerance in each entry. Both lack the terms that are under it.
struct Translation {
  Matrix left;
  Matrix right;

  Translation() = default;
  Translation(const ChebyshevBasis& basis, const Matrix& coefficients, double tolerance);
};

}  // namespace rbfn::internal
