#pragma once

#include <span>
#include <vector>

#include "rbfn/selection/columns.hpp"

namespace rbfn::internal {

/// Where rows come in clumps or along lines, a row's nearest neighbour is much nearer than a new
/// point's would be, and leaving out one row at a time flatters the fit. This gives each row of
/// features a group, such that the nearest row of another group is as far as a new point's nearest
/// row (after Linnenbrink et al. 2024). It is empty where rows can be left out alone.
[[nodiscard]] std::vector<Index> find_neighborhoods(const Matrix& u,
                                                    std::span<const InputColumn> inputs);

/// The rows, and new points as a user might ask for them, in a space where distances mean
/// something.
struct NewPoints {
  Matrix rows;
  Matrix probes;
  /// Of the inputs that have values between their own.
  Index dimensions = 0;

  NewPoints(Matrix u, std::span<const InputColumn> inputs, Index count);
};

/// Whether inputs with these spreads could be coordinates in one unit.
[[nodiscard]] bool could_share_unit(const Eigen::ArrayXd& spreads);

}  // namespace rbfn::internal
