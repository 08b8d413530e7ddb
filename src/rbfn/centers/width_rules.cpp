#include "rbfn/centers/width_rules.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "rbfn/kernels/kernel_tiles.hpp"

namespace rbfn::internal {
namespace {

/// Calls visit(centre, squared distances to a run of the centres).
template <class Visit>
void for_each_center_gap(const MatrixView& centers, const Visit& visit) {
  for_each_distance_run(centers.transpose(), PointPanels(centers), 0, centers.rows(),
                        [&](Index center, Index /*first*/, Index count, const double* values) {
                          visit(center, Eigen::ArrayXd::Map(values, count));
                        });
}

}  // namespace

double max_distance_sigma(const MatrixView& centers) {
  double largest = 0;
  for_each_center_gap(centers, [&](Index /*center*/, const auto& gaps) {
    largest = std::max(largest, gaps.maxCoeff());
  });
  return std::sqrt(largest / (2 * static_cast<double>(centers.rows())));
}

double nearest_neighbor_sigma(const MatrixView& centers) {
  constexpr double kNone = std::numeric_limits<double>::infinity();
  Vector nearest = Vector::Constant(centers.rows(), kNone);
  for_each_center_gap(centers, [&](Index center, const auto& gaps) {
    nearest(center) = std::min(nearest(center), (gaps > 0).select(gaps, kNone).minCoeff());
  });
  return nearest.allFinite() ? std::sqrt(nearest.mean()) : 0;
}

}  // namespace rbfn::internal
