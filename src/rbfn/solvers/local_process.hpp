#pragma once

#include "rbfn/solvers/local_kriging.hpp"
#include "rbfn/spatial/point_hierarchy.hpp"

namespace rbfn::internal {

/// The doubt of a Gaussian process that was observed at very many points, from those around each
/// new point alone. That is never too little, and seldom more than a few per cent too much.
class LocalProcess {
 public:
  /// The kernel is positive definite.
  explicit LocalProcess(const PointCovariance& covariance);

  /// At new points, in units of the kernel's variance.
  [[nodiscard]] Vector posterior_variance(const Matrix& points) const;

 private:
  PointHierarchy hierarchy_;
  PointCovariance covariance_;
};

}  // namespace rbfn::internal
