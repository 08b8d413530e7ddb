#include "rbfn/network/term_sum.hpp"

#include <algorithm>

namespace rbfn::internal {

std::vector<Index> used_coordinates(const InputMap& map) {
  std::vector<Index> used = indices_below(map.size());
  std::erase_if(used, [&](Index k) { return map.epsilon(k) == 0; });
  return used;
}

bool is_spatial(const InputMap& map) {
  const Index count = (map.epsilon.array() != 0).count();
  return count >= 1 && count <= kSpaceDimensions;
}

Matrix spatial_points(const InputMap& map, const MatrixView& u) {
  return map.apply(u)(Eigen::indexing::all, used_coordinates(map));
}

TermSum::TermSum(const Term& term) : term_(term) {
  if (term.tolerance == 0) {
    direct_.emplace(term.kernel, term.map.apply(term.centers), term.weights);
  }
}

void TermSum::prepare() const {
  if (term_.tolerance > 0) {
    std::call_once(prepared_, [&] {
      fast_ = FastSum::checked(term_.kernel, spatial_points(term_.map, term_.centers),
                               term_.weights, term_.tolerance);
      if (!fast_) {
        direct_.emplace(term_.kernel, term_.map.apply(term_.centers), term_.weights);
      }
    });
  }
}

Index TermSum::block_rows() const {
  // Enough that several share a leaf, in a small share of the model's own memory.
  constexpr Index kLeastFastBlock = 1 << 18;
  prepare();
  return direct_ ? direct_->block_rows() : std::max(kLeastFastBlock, term_.centers.rows() / 4);
}

void TermSum::add_to(const MatrixView& u, MatrixSpan out) const {
  prepare();
  direct_ ? direct_->add_to(term_.map.apply(u), out)
          : fast_->add_to(spatial_points(term_.map, u), out);
}

void TermSum::add_gradient(const MatrixView& u, Index output, MatrixSpan d_u) const {
  prepare();
  const InputMap& map = term_.map;
  Matrix d_z = Matrix::Zero(u.rows(), map.size());
  if (direct_) {
    direct_->gradient(map.apply(u), output, d_z);
  } else {
    const Matrix points = spatial_points(map, u);
    Matrix used(points.rows(), points.cols());
    fast_->gradient(points, output, used);
    d_z(Eigen::indexing::all, used_coordinates(map)) = used;
  }
  map.add_gradient(u, d_z, d_u);
}

}  // namespace rbfn::internal
