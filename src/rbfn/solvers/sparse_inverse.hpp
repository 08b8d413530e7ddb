#pragma once

#include <cstdint>
#include <vector>

#include "rbfn/solvers/local_kriging.hpp"
#include "rbfn/spatial/point_hierarchy.hpp"

namespace rbfn::internal {

/// U U' as an approximate inverse of a covariance, on the weights that cancel its least tail.
///
/// Each point, from coarse to fine, is predicted from its nearest earlier points alone (Vecchia
/// 1988; Faul, Goodsell and Powell 2005). Neighbouring points share one factor, which gives each a
/// wider stencil for less (Schäfer, Katzfuss and Owhadi 2021).
class SparseInverse {
 public:
  /// The covariance is in the hierarchy's order, whose leading points are its anchors.
  SparseInverse(const PointCovariance& covariance, const PointHierarchy& hierarchy);

  [[nodiscard]] Matrix operator()(const Matrix& values) const;
  [[nodiscard]] Vector diagonal() const;

 private:
  /// The columns of U for some consecutive points, and the rows in which they are not 0.
  struct Group {
    std::vector<std::uint32_t> places;
    Matrix columns;
  };

  Index size_;
  std::vector<Group> groups_;
};

/// The innovations of the last `count` of these places. If the others do not determine the tail,
/// the covariance's first points, which must, are put in front of them.
[[nodiscard]] Matrix innovations_among(const PointCovariance& covariance,
                                       std::vector<Index>& places, Index count);

}  // namespace rbfn::internal
