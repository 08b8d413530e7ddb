#include "rbfn/spatial/far_field.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <limits>

#include "rbfn/core/large_matrix.hpp"
#include "rbfn/core/parallel.hpp"
#include "rbfn/linalg/blas_scope.hpp"
#include "rbfn/linalg/products.hpp"

namespace rbfn::internal {
namespace {

/// By the number of dimensions. These leaves give the direct sums and the translations about equal
/// time. The degrees reach rounding on a line and in the plane, and about 1e-10 in space.
constexpr std::array<Index, kSpaceDimensions> kLeafPoints{24, 42, 120};
constexpr std::array<int, kSpaceDimensions> kMostDegree{22, 24, 15};

/// So many columns of moments stay in the cache between the two factors of a translation.
constexpr Index kBatch = 128;

BoxTree::Shape shape_for(Kernel kernel, Index dimensions, bool covers_space) {
  // A compact kernel is not smooth where it ends, but boxes that large have no far field at all.
  // Sums at other points cannot use a value of the kernel twice.
  return {kLeafPoints[dimensions - 1] * (covers_space ? 2 : 3) / 3,
          traits_of(kernel).support == KernelTraits::Support::compact ? 1.0 : 0.0, covers_space};
}

}  // namespace

FarField::FarField(const Matrix& points, Kernel kernel, double tolerance, bool covers_space)
    : tree_(points, shape_for(kernel, points.cols(), covers_space)),
      basis_(points.cols(), kMostDegree[points.cols() - 1]),
      classes_(basis_),
      shift_(basis_.octant_shift()),
      levels_(tree_.depth()) {
  for (int octant = 0; octant < 1 << points.cols(); ++octant) {
    mirror_signs_.push_back(basis_.mirror_signs(octant));
  }
  const KernelCoefficients coefficients(basis_, kernel);
  const std::vector<BoxOffset>& offsets = classes_.offsets();
  std::vector<Vector> sizes(tree_.depth(), Vector::Zero(basis_.most_degree() + 1));
  parallel_for(tree_.depth() - 2, [&](Index below) {
    if (const Index level = below + 2; has_far_boxes(level)) {
      sizes[level] = sizes_by_degree(
          basis_, coefficients.at(offsets[0], tree_.side(level), basis_.most_degree()));
    }
  });
  // A level also carries the fields of those above it, whose higher terms shrink with the boxes.
  const Eigen::ArrayXd shrinkage =
      Eigen::pow(0.6, Eigen::ArrayXd::LinSpaced(basis_.most_degree() + 1, 0, basis_.most_degree()));
  Vector carried = sizes[0];
  for (Index level = 2; level < tree_.depth(); ++level) {
    // The first term may be a constant, which the coefficients' rounding does not follow.
    const double own =
        std::max(tolerance, std::numeric_limits<double>::epsilon() * sizes[level].maxCoeff());
    const int degree = degree_for(sizes[level], own);
    carried = (shrinkage * carried.array()).max(sizes[level].array());
    levels_[level].degree =
        std::max(degree, degree_for(carried, std::max(own, 1e-17 * carried(0))));
    levels_[level].translations.resize(degree < 0 ? 0 : offsets.size());
    parallel_for(std::ssize(levels_[level].translations), [&](Index k) {
      levels_[level].translations[k] = {
          basis_, coefficients.at(offsets[k], tree_.side(level), degree), own};
    });
  }
}

bool FarField::has_far_boxes(Index level) const {
  return std::ranges::any_of(tree_.level(level), [&](const Box& box) {
    bool found = false;
    tree_.for_each_cousin(level, box, [&](int place, const BoxOffset& offset) {
      found = found || (!is_adjacent(offset) && tree_.level(level)[place].count > 0);
    });
    return found;
  });
}

FarField::Expansions FarField::zeros(Index outputs) const {
  Expansions all;
  for (Index level = 0; level < tree_.depth(); ++level) {
    all.push_back(
        large_zeros(basis_.terms(levels_[level].degree), std::ssize(tree_.level(level)) * outputs));
  }
  return all;
}

Matrix FarField::in_unit_cube(BoxTree::Address box, const MatrixView& points) const {
  return (points.rowwise() - tree_.center(box.first, tree_.at(box))) * (2 / tree_.side(box.first));
}

void FarField::for_each_family_run(Index level,
                                   const std::function<void(Index, Index)>& body) const {
  const std::vector<Box>& parents = tree_.level(level - 1);
  parallel_blocks(std::ssize(parents),
                  std::clamp<Index>(std::ssize(parents) / 16, 1, 64 >> tree_.dimensions()),
                  [&](Index first, Index count) {
                    const Box& last = parents[first + count - 1];
                    const BlasScope scope;
                    body(parents[first].first_child,
                         last.first_child + last.children - parents[first].first_child);
                  });
}

void FarField::shift_up(Index level, Index first, Index count, Expansions& moments) const {
  const Index outputs = outputs_of(moments);
  Matrix& above = moments[level - 1];
  Matrix mirrored = moments[level].middleCols(first * outputs, count * outputs);
  const auto box_of = [&](Index column) -> const Box& {
    return tree_.level(level)[first + column / outputs];
  };
  for (Index column = 0; column < mirrored.cols(); ++column) {
    mirrored.col(column).array() *=
        mirror_signs_[box_of(column).octant()].head(mirrored.rows()).array();
  }
  const Matrix shifted = product(shift_.topLeftCorner(above.rows(), mirrored.rows()), mirrored);
  for (Index column = 0; column < mirrored.cols(); ++column) {
    const Box& box = box_of(column);
    above.col(box.parent * outputs + column % outputs) +=
        shifted.col(column).cwiseProduct(mirror_signs_[box.octant()].head(above.rows()));
  }
}

void FarField::shift_down(Index level, Index first, Index count, Expansions& locals) const {
  const Index outputs = outputs_of(locals);
  const Matrix& above = locals[level - 1];
  auto own = locals[level].middleCols(first * outputs, count * outputs);
  Matrix mirrored(above.rows(), own.cols());
  const auto box_of = [&](Index column) -> const Box& {
    return tree_.level(level)[first + column / outputs];
  };
  for (Index column = 0; column < own.cols(); ++column) {
    const Box& box = box_of(column);
    mirrored.col(column) = above.col(box.parent * outputs + column % outputs)
                               .cwiseProduct(mirror_signs_[box.octant()].head(above.rows()));
  }
  const Matrix shifted =
      product(transposed(shift_.topLeftCorner(above.rows(), own.rows())), mirrored);
  for (Index column = 0; column < own.cols(); ++column) {
    own.col(column) +=
        shifted.col(column).cwiseProduct(mirror_signs_[box_of(column).octant()].head(own.rows()));
  }
}

void FarField::translate(Index level, Index first, Index count, const Matrix& moments,
                         Matrix& locals) const {
  struct Pair {
    const double* source;
    double* target;
    const OffsetClasses::Symmetry* symmetry;
  };
  const std::vector<Box>& boxes = tree_.level(level);
  const std::vector<Translation>& translations = levels_[level].translations;
  const Index outputs = locals.cols() / std::ssize(boxes);
  std::vector<std::vector<Pair>> by_class(translations.size());
  for (Index target = first; target < first + count; ++target) {
    tree_.for_each_cousin(level, boxes[target], [&](int source, const BoxOffset& offset) {
      const auto& [its_class, symmetry] = classes_.of(offset);
      for (Index k = 0; symmetry != nullptr && boxes[source].count > 0 && k < outputs; ++k) {
        by_class[its_class].push_back(
            {&moments(0, source * outputs + k), &locals(0, target * outputs + k), symmetry});
      }
    });
  }
  Matrix columns(moments.rows(), kBatch);
  Matrix core(moments.rows(), kBatch);
  for (std::size_t k = 0; k < translations.size(); ++k) {
    const auto& [left, right] = translations[k];
    const Index terms = left.rows();
    for (Index done = 0; terms > 0 && done < std::ssize(by_class[k]); done += kBatch) {
      const auto pairs =
          std::span(by_class[k]).subspan(done, std::min(kBatch, std::ssize(by_class[k]) - done));
      auto batch = columns.topLeftCorner(terms, std::ssize(pairs));
      auto small = core.topLeftCorner(left.cols(), std::ssize(pairs));
      for (Index column = 0; const auto& [source, target, symmetry] : pairs) {
        double* const to = &batch(0, column++);
        for (Index term = 0; term < terms; ++term) {
          to[term] = symmetry->signs(term) * source[symmetry->terms[term]];
        }
      }
      multiply_into(small, 0, 1, transposed(right), batch);
      multiply_into(batch, 0, 1, left, small);
      for (Index column = 0; const auto& [source, target, symmetry] : pairs) {
        const double* const from = &batch(0, column++);
        for (Index term = 0; term < terms; ++term) {
          target[symmetry->terms[term]] += symmetry->signs(term) * from[term];
        }
      }
    }
  }
}

FarField::Expansions FarField::moments(const Matrix& weights) const {
  const Index outputs = weights.cols();
  Expansions all = zeros(outputs);
  for (int level = static_cast<int>(tree_.depth()) - 1; level >= 2 && levels_[level].degree >= 0;
       --level) {
    for_each_family_run(level, [&](Index first, Index count) {
      for (auto place = static_cast<int>(first); place < first + count; ++place) {
        if (const Box& box = tree_.at({level, place}); box.is_leaf() && box.count > 0) {
          basis_.moments(
              in_unit_cube({level, place}, tree_.points().middleRows(box.first, box.count)),
              weights.middleRows(box.first, box.count), levels_[level].degree,
              all[level].middleCols(place * outputs, outputs));
        }
      }
      shift_up(level, first, count, all);
    });
  }
  return all;
}

FarField::Expansions FarField::locals(const Expansions& moments) const {
  Expansions all = zeros(outputs_of(moments));
  for (Index level = 2; level < tree_.depth(); ++level) {
    for_each_family_run(level, [&](Index first, Index count) {
      if (!levels_[level].translations.empty()) {
        translate(level, first, count, moments[level], all[level]);
      }
      if (levels_[level - 1].degree >= 0) {
        shift_down(level, first, count, all);
      }
    });
  }
  return all;
}

void FarField::add_values(const Expansions& locals, BoxTree::Address leaf, const MatrixView& points,
                          MatrixSpan out) const {
  if (const int degree = levels_[leaf.first].degree; degree >= 0) {
    out +=
        basis_.values(in_unit_cube(leaf, points),
                      locals[leaf.first].middleCols(leaf.second * out.cols(), out.cols()), degree);
  }
}

void FarField::add_gradient(const Expansions& locals, BoxTree::Address leaf,
                            const MatrixView& points, Index output, MatrixSpan out) const {
  const int degree = levels_[leaf.first].degree;
  for (Index axis = 0; degree > 0 && axis < out.cols(); ++axis) {
    out.col(axis) +=
        basis_.values(in_unit_cube(leaf, points),
                      locals[leaf.first].col(leaf.second * outputs_of(locals) + output), degree,
                      axis) *
        (2 / tree_.side(leaf.first));
  }
}

std::pair<Matrix, Matrix> FarField::equivalent_sources(const Expansions& moments) const {
  constexpr int kLevel = 2;
  const Index outputs = outputs_of(moments);
  const Index dimensions = tree_.dimensions();
  const int degree = std::max(levels_[kLevel].degree, 0);
  // The terms are orthogonal on a grid of nodes, so weights there can have any moments.
  const Vector nodes = chebyshev_nodes(degree + 1);
  const auto size = static_cast<Index>(std::pow(degree + 1, dimensions));
  const Matrix grid = Matrix::NullaryExpr(size, dimensions, [&](Index node, Index axis) {
    return nodes(node / static_cast<Index>(std::pow(degree + 1, axis)) % (degree + 1));
  });
  const Vector factors = Vector::NullaryExpr(moments[kLevel].rows(), [&](Index term) {
    return std::exp2(kSpaceDimensions - std::ranges::count(basis_.degrees_of(term), 0)) /
           static_cast<double>(size);
  });
  std::pair<Matrix, Matrix> sources{Matrix::Zero(size << dimensions, dimensions),
                                    Matrix::Zero(size << dimensions, outputs)};
  for (Index place = 0, first = 0; factors.size() > 0 && place < std::ssize(tree_.level(kLevel));
       ++place) {
    if (const Box& box = tree_.level(kLevel)[place]; box.count > 0) {
      sources.first.middleRows(first, size) =
          (grid * (tree_.side(kLevel) / 2)).rowwise() + tree_.center(kLevel, box);
      sources.second.middleRows(first, size) = basis_.values(
          grid, factors.asDiagonal() * moments[kLevel].middleCols(place * outputs, outputs),
          degree);
      first += size;
    }
  }
  return sources;
}

double kernel_tolerance(Index dimensions, const MatrixView& weights, const RowVector& errors) {
  // The errors of the single values add up as if at random, and so do those of the terms that a
  // value lacks, of which space has many more.
  const double spread = dimensions < kSpaceDimensions ? 2.5 : 11;
  return (errors.array() / weights.colwise().stableNorm().array().max(1e-300)).minCoeff() / spread;
}

std::vector<Index> varying_axes(const MatrixView& points) {
  std::vector<Index> axes = indices_below(points.cols());
  std::erase_if(
      axes, [&](Index axis) { return points.col(axis).minCoeff() == points.col(axis).maxCoeff(); });
  return axes.empty() ? indices_below(1) : axes;
}

}  // namespace rbfn::internal
