#include "rbfn/solvers/design.hpp"

#include <algorithm>
#include <bit>
#include <vector>

#include "rbfn/core/large_matrix.hpp"
#include "rbfn/core/parallel.hpp"
#include "rbfn/core/progress.hpp"
#include "rbfn/data/rows.hpp"
#include "rbfn/linalg/cholesky.hpp"
#include "rbfn/linalg/products.hpp"
#include "rbfn/linalg/qr.hpp"

namespace rbfn::internal {
namespace {

/// Wider designs have one lane, which saves memory, and share out the work within a chunk.
constexpr Index kMostLaneColumns = 1088;

Index width_of(const Design& design) { return design.columns + design.outputs; }

/// One square matrix for each lane, to which `absorb` adds that lane's whitened chunks.
std::vector<Matrix> reduce_lanes(const Design& design, const Matrix& whitener,
                                 const std::function<void(Matrix&, MatrixSpan)>& absorb) {
  std::vector<Matrix> sums(lane_count(design));
  parallel_for(std::ssize(sums), [&](Index lane) {
    sums[lane] = large_matrix(width_of(design), width_of(design));
    sums[lane].setZero();
  });
  for_each_chunk(design, "fitting", [&](DesignChunk& chunk) {
    whiten_rows(whitener, chunk.rows.middleCols(design.free_columns, whitener.cols()));
    absorb(sums[chunk.lane], chunk.rows);
  });
  return sums;
}

}  // namespace

Design plain_design(const RowSource& source, Index rows, Index columns, Index outputs) {
  return {.source = &source,
          .rows = rows,
          .columns = columns,
          .outputs = outputs,
          .fill = [](const MatrixView& x, MatrixSpan a) { a = x; }};
}

Index lane_count(const Design& design) {
  if (design.columns > kMostLaneColumns) {
    return 1;
  }
  // Each lane's sum must be worth merging.
  const Index most = design.rows / std::max<Index>(8 * design.columns, 1024);
  const Index least = design.rows >= 512 && design.rows >= design.columns ? 2 : 1;
  return static_cast<Index>(std::bit_floor<std::size_t>(std::clamp<Index>(most, least, 8)));
}

void for_each_chunk(const Design& design, std::string_view stage,
                    const std::function<void(DesignChunk&)>& visit) {
  const Index lanes = lane_count(design);
  const Index chunk_rows = std::min(lanes == 1 ? Index{2048} : Index{512}, design.rows);
  // An odd multiple of the cache line keeps the columns out of each other's cache sets.
  const Index stride = (block_count(chunk_rows, 8) | 1) * 8;
  // Several chunks for each lane between two joins, so that the threads seldom wait.
  const Index block_rows = lanes * chunk_rows * 4;
  std::vector<Matrix> buffers(lanes);
  Index done = 0;
  report(stage, 0);
  read_in_blocks(*design.source, block_rows, [&](const RowBlock& block) {
    const Index share = block_count(block.x.rows(), lanes);
    parallel_blocks(block.x.rows(), share, [&](Index begin, Index count) {
      const Index lane = begin / share;
      if (buffers[lane].size() == 0) {
        buffers[lane] = large_matrix(stride, width_of(design));
      }
      for (Index first = begin; first < begin + count; first += chunk_rows) {
        const RowBlock rows = block.rows(first, std::min(chunk_rows, begin + count - first));
        DesignChunk chunk{buffers[lane].topRows(rows.x.rows()), rows, lane, done + first};
        design.fill(rows.x, chunk.rows.leftCols(design.columns));
        chunk.rows.rightCols(design.outputs) = rows.y;
        if (rows.weights.size() > 0) {
          chunk.rows.array().colwise() *= rows.weights.array().sqrt().eval();
        }
        visit(chunk);
      }
    });
    done += block.x.rows();
    report(stage, static_cast<double>(done) / static_cast<double>(design.rows));
  });
}

Matrix design_gram(const Design& design, const Matrix& whitener) {
  std::vector<Matrix> sums =
      reduce_lanes(design, whitener, [](Matrix& sum, MatrixSpan rows) { add_gram(rows, sum); });
  for (std::size_t lane = 1; lane < sums.size(); ++lane) {
    sums[0] += sums[lane];
  }
  return std::move(sums[0]);
}

Matrix design_triangle(const Design& design, const Matrix& whitener) {
  std::vector<Matrix> triangles = reduce_lanes(
      design, whitener, [](Matrix& triangle, MatrixSpan rows) { absorb_rows(triangle, rows); });
  for (Index half = std::ssize(triangles) / 2; half > 0; half /= 2) {
    parallel_for(half, [&](Index lane) { absorb_rows(triangles[lane], triangles[lane + half]); });
  }
  return std::move(triangles[0]);
}

}  // namespace rbfn::internal
