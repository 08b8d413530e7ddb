#pragma once

#include <vector>

#include "rbfn/core/matrix.hpp"

namespace rbfn {

/// Cuts a space into 2^depth cells by a full binary tree of planes. Node k sends a point p to node
/// 2k + 1 if p . normals.row(k) < offsets(k), and else to node 2k + 2. The cells are its leaves.
struct Partition {
  Matrix normals{};
  Vector offsets{};

  [[nodiscard]] Index cells() const { return offsets.size() + 1; }
  /// For each cell, the rows of the points that lie in it.
  [[nodiscard]] std::vector<std::vector<Index>> rows_by_cell(const MatrixView& points) const;
};

/// Halves the points across their principal axis (Verma, Kpotufe and Dasgupta 2009), again and
/// again, until a cell has about `most` of them or fewer.
[[nodiscard]] Partition principal_partition(const Matrix& points, Index most);

}  // namespace rbfn
