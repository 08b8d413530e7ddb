#include "rbfn/solvers/local_process.hpp"

#include <algorithm>

#include "rbfn/linalg/blas_scope.hpp"

namespace rbfn::internal {

LocalProcess::LocalProcess(const PointCovariance& covariance)
    : hierarchy_(covariance.points), covariance_(covariance.select(hierarchy_.rows())) {}

Vector LocalProcess::posterior_variance(const Matrix& points) const {
  // A new point on an old one would make the factor singular. This comes out again.
  constexpr double kOwnNoise = 1e-9;
  const BlasScope scope;
  return Vector::NullaryExpr(points.rows(), [&](Index row) {
    std::vector<Index> places = hierarchy_.surroundings(space_point(points, row), {});
    places.push_back(0);
    PointCovariance local = covariance_.select(places);
    local.points.bottomRows(1) = points.row(row);
    local.noise.tail(1).setConstant(kOwnNoise);
    const double inverse_deviation = local.innovations(1)(local.noise.size() - 1, 0);
    return std::max(1 / (inverse_deviation * inverse_deviation) - kOwnNoise, 0.0);
  });
}

}  // namespace rbfn::internal
