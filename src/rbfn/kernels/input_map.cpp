#include "rbfn/kernels/input_map.hpp"

#include <functional>

#include "rbfn/linalg/products.hpp"

namespace rbfn {
namespace {

/// factors * v, without a second pass over it.
template <class Factors>
Matrix warp_and_scale(const InputMap& map, const MatrixView& u, const Factors& factors) {
  Matrix z(u.rows(), map.size());
  for (Index k = 0; k < map.size(); ++k) {
    const auto offsets = u.col(map.features[k]).array() - map.origin(k);
    if (!map.curves.empty()) {
      z.col(k) = (offsets / map.scale(k)).unaryExpr(std::cref(map.curves[k])) * factors(k);
    } else if (map.warp(k) == 0) {
      z.col(k) = offsets * (factors(k) / map.scale(k));
    } else {
      z.col(k) = (offsets * (map.warp(k) / map.scale(k))).asinh() * (factors(k) / map.warp(k));
    }
  }
  return z;
}

}  // namespace

Matrix InputMap::warped(const MatrixView& u) const {
  return warp_and_scale(*this, u, Vector::Ones(size()));
}

Matrix InputMap::apply(const MatrixView& u) const {
  if (shear.size() == 0) {
    return warp_and_scale(*this, u, epsilon);
  }
  const Matrix v = warped(u);
  return (v + product(v, transposed(shear))) * epsilon.asDiagonal();
}

void InputMap::invert(const MatrixView& z, MatrixSpan u) const {
  Matrix v(z.rows(), size());
  for (Index k = 0; k < size(); ++k) {
    v.col(k) = z.col(k) * (epsilon(k) == 0 ? 0 : 1 / epsilon(k));
    for (Index j = 0; shear.size() > 0 && j < k; ++j) {
      v.col(k) -= shear(k, j) * v.col(j);
    }
    Eigen::ArrayXd t = v.col(k);
    if (!curves.empty()) {
      t = t.unaryExpr(curves[k].inverse());
    } else if (warp(k) != 0) {
      t = (t * warp(k)).sinh() / warp(k);
    }
    u.col(features[k]) = t * scale(k) + origin(k);
  }
}

Matrix InputMap::warp_derivatives(const MatrixView& u) const {
  Matrix derivatives(u.rows(), size());
  for (Index k = 0; k < size(); ++k) {
    if (!curves.empty()) {
      derivatives.col(k) = u.col(features[k]).unaryExpr([&](double value) {
        return curves[k].derivative((value - origin(k)) / scale(k)) / scale(k);
      });
    } else if (warp(k) == 0) {
      derivatives.col(k).setConstant(1 / scale(k));
    } else {
      const auto argument = (u.col(features[k]).array() - origin(k)) * (warp(k) / scale(k));
      derivatives.col(k) = (1 + argument.square()).rsqrt() / scale(k);
    }
  }
  return derivatives;
}

void InputMap::add_gradient(const MatrixView& u, const MatrixView& d_z, MatrixSpan d_u) const {
  Matrix d_v = d_z * epsilon.asDiagonal();
  if (shear.size() > 0) {
    d_v += product(d_v, shear);
  }
  d_u(Eigen::indexing::all, features) += d_v.cwiseProduct(warp_derivatives(u));
}

}  // namespace rbfn
