#include "rbfn/spatial/translations.hpp"

#include <algorithm>
#include <numeric>

#include "rbfn/kernels/kernel_matrix.hpp"
#include "rbfn/linalg/products.hpp"

namespace rbfn::internal {
namespace {

/// With a gap of one box, the error of interpolating the difference x - y falls 2.4-fold with each
/// node, and so reaches rounding.
constexpr Index kDifferenceNodes = 40;

/// Those of the rows (a, b) with a and b up to these degrees.
Matrix rows_up_to(const Matrix& functionals, Index stride, int most_a, int most_b) {
  Matrix rows((most_a + 1) * (most_b + 1), functionals.cols());
  for (Index b = 0; b <= most_b; ++b) {
    rows.middleRows(b * (most_a + 1), most_a + 1) = functionals.middleRows(b * stride, most_a + 1);
  }
  return rows;
}

}  // namespace

OffsetClasses::OffsetClasses(const ChebyshevBasis& basis) {
  for (int slot = 0; slot < std::ssize(members_); ++slot) {
    const BoxOffset offset{slot % 7 - 3, slot / 7 % 7 - 3, slot / 49 - 3};
    if (is_adjacent(offset) || std::any_of(offset.begin() + basis.dimensions(), offset.end(),
                                           [](int along) { return along != 0; })) {
      continue;
    }
    std::array<int, kSpaceDimensions> axes{0, 1, 2};
    std::ranges::stable_sort(axes, {}, [&](int axis) { return -std::abs(offset[axis]); });
    const BoxOffset own{std::abs(offset[axes[0]]), std::abs(offset[axes[1]]),
                        std::abs(offset[axes[2]])};
    if (offsets_.empty()) {
      offsets_.push_back({2, 0, 0});
    }
    if (std::ranges::count(offsets_, own) == 0) {
      offsets_.push_back(own);
    }
    const int octant = (offset[0] < 0 ? 0 : 1) + (offset[1] < 0 ? 0 : 2) + (offset[2] < 0 ? 0 : 4);
    Symmetry& symmetry = symmetries_[octant + 8 * (axes[0] + 4 * axes[1] + 16 * axes[2])];
    if (symmetry.terms.empty()) {
      for (Index term = 0; term < basis.terms(basis.most_degree()); ++term) {
        ChebyshevBasis::Degrees degrees{};
        for (int k = 0; k < kSpaceDimensions; ++k) {
          degrees[axes[k]] = basis.degrees_of(term)[k];
        }
        symmetry.terms.push_back(static_cast<int>(basis.term_of(degrees)));
      }
      symmetry.signs = basis.mirror_signs(octant)(symmetry.terms);
    }
    members_[slot] = {static_cast<int>(std::ranges::find(offsets_, own) - offsets_.begin()),
                      &symmetry};
  }
}

KernelCoefficients::KernelCoefficients(const ChebyshevBasis& basis, Kernel kernel)
    : basis_(basis), kernel_(kernel), nodes_(chebyshev_nodes(kDifferenceNodes)) {
  constexpr Index kCount = kDifferenceNodes;
  const Index size = basis.most_degree() + 1;
  // From values at the nodes to Chebyshev coefficients.
  Matrix transform = chebyshev_table(nodes_, kCount - 1).transpose() * (2.0 / kCount);
  transform.row(0) /= 2;
  const Matrix halves = (nodes_.replicate(1, kCount).rowwise() - nodes_.transpose()) / 2;
  const Matrix cardinals = product(chebyshev_table(halves.reshaped(), kCount - 1), transform);
  functionals_.resize(size * size, kCount);
  for (Index node = 0; node < kCount; ++node) {
    const Matrix on_pairs = cardinals.col(node).reshaped(kCount, kCount);
    functionals_.col(node) =
        product(product(transform.topRows(size), on_pairs), transposed(transform.topRows(size)))
            .reshaped();
  }
}

Matrix KernelCoefficients::at(const BoxOffset& offset, double side, int degree) const {
  const Index stride = basis_.most_degree() + 1;
  const Index dimensions = basis_.dimensions();
  // The kernel at all differences: a row for each node of the first axis, a column for each of the
  // others.
  const Index second = dimensions > 1 ? kDifferenceNodes : 1;
  const Index third = dimensions > 2 ? kDifferenceNodes : 1;
  Matrix along_first = Matrix::Zero(kDifferenceNodes, dimensions);
  along_first.col(0) = side * (nodes_.array() + offset[0]);
  const Matrix along_others =
      Matrix::NullaryExpr(second * third, dimensions, [&](Index pair, Index axis) {
        return axis == 0
                   ? 0
                   : side * (nodes_(axis == 1 ? pair % second : pair / second) + offset[axis]);
      });
  Matrix values = kernel_matrix(kernel_, along_others, along_first);
  // The constant would leave its rounding in every coefficient.
  const double constant = values(values.rows() / 2, kDifferenceNodes / 2);
  values.array() -= constant;
  const Matrix slices =
      product(values, transposed(rows_up_to(functionals_, stride, degree, degree)));

  Matrix coefficients(basis_.terms(degree), basis_.terms(degree));
  for (int pair = 0; pair < slices.cols(); ++pair) {
    const int a = pair % (degree + 1);
    const int b = pair / (degree + 1);
    const Matrix rows = rows_up_to(functionals_, stride, degree - a, degree - b);
    Matrix block = slices.col(pair).reshaped(second, third);
    block = dimensions > 1 ? product(rows, block) : block;
    block = dimensions > 2 ? product(block, transposed(rows)) : block;
    const int width = degree - a + 1;
    for (int j = 0; j < block.cols(); ++j) {
      for (int b1 = 0; b1 <= (dimensions > 1 ? degree - b - j / width : 0); ++b1) {
        const Index source = basis_.term_of({b, b1, j / width});
        for (int a1 = 0; a1 <= (dimensions > 1 ? degree - a - j % width : 0); ++a1) {
          coefficients(basis_.term_of({a, a1, j % width}), source) = block(a1 + width * b1, j);
        }
      }
    }
  }
  coefficients(0, 0) += constant;
  return coefficients;
}

Vector sizes_by_degree(const ChebyshevBasis& basis, const Matrix& coefficients) {
  // The rows have the same sizes as the columns.
  Vector sizes = Vector::Zero(basis.most_degree() + 1);
  for (int degree = 0; degree < sizes.size() && basis.terms(degree) <= coefficients.cols();
       ++degree) {
    const Index first = basis.terms(degree - 1);
    sizes(degree) =
        coefficients.middleCols(first, basis.terms(degree) - first).cwiseAbs().maxCoeff();
  }
  return sizes;
}

int degree_for(const Vector& sizes, double tolerance) {
  int degree = static_cast<int>(sizes.size()) - 1;
  while (degree >= 0 && sizes(degree) <= tolerance) {
    --degree;
  }
  return degree;
}

// Gaussian elimination with complete pivoting, stopped early: a cross approximation.
Translation::Translation(const ChebyshevBasis& basis, const Matrix& coefficients,
                         double tolerance) {
  const Index size = basis.terms(degree_for(sizes_by_degree(basis, coefficients), tolerance));
  Matrix rest = coefficients.topLeftCorner(size, size);
  left.resize(size, size);
  right.resize(size, size);
  Vector largest = size > 0 ? Vector(rest.cwiseAbs().colwise().maxCoeff()) : Vector();
  Index rank = 0;
  for (Index row = 0, column = 0; rank < size && largest.maxCoeff(&column) > tolerance; ++rank) {
    rest.col(column).cwiseAbs().maxCoeff(&row);
    left.col(rank) = rest.col(column) / rest(row, column);
    right.col(rank) = rest.row(row);
    for (Index j = 0; j < size; ++j) {
      // A column that is small already would change by no more than the tolerance.
      if (largest(j) <= tolerance / 2) {
        right(j, rank) = 0;
      } else {
        rest.col(j) -= right(j, rank) * left.col(rank);
        largest(j) = rest.col(j).cwiseAbs().maxCoeff();
      }
    }
  }
  left.conservativeResize(size, rank);
  right.conservativeResize(size, rank);
}

}  // namespace rbfn::internal
