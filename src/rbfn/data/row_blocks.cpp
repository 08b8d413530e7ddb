#include <fmt/format.h>

#include <algorithm>

#include "rbfn/core/error.hpp"
#include "rbfn/core/parallel.hpp"
#include "rbfn/data/rows.hpp"

namespace rbfn::internal {
namespace {

/// Collects pieces until they make a block.
class PartialBlock {
 public:
  [[nodiscard]] Index rows() const { return rows_; }

  void append(const RowBlock& piece) {
    const Index count = piece.x.rows();
    if (rows_ + count > x_.rows()) {
      const Index capacity = std::max(2 * rows_, rows_ + count);
      x_.conservativeResize(capacity, piece.x.cols());
      y_.conservativeResize(capacity, piece.y.cols());
      weights_.conservativeResize(capacity);
    }
    x_.middleRows(rows_, count) = piece.x;
    y_.middleRows(rows_, count) = piece.y;
    if (piece.weights.size() > 0) {
      weights_.segment(rows_, count) = piece.weights;
      weighted_ = true;
    } else {
      weights_.segment(rows_, count).setOnes();
    }
    rows_ += count;
  }

  void flush(const BlockVisitor& visit) {
    if (rows_ > 0) {
      visit({x_.topRows(rows_), y_.topRows(rows_), weights_.head(weighted_ ? rows_ : 0)});
      rows_ = 0;
    }
  }

 private:
  Matrix x_;
  Matrix y_;
  Vector weights_;
  Index rows_ = 0;
  bool weighted_ = false;
};

}  // namespace

void read_in_blocks(const RowSource& source, Index rows, const BlockVisitor& visit) {
  PartialBlock partial;
  source.read([&](const RowBlock& block) {
    constexpr Index kMostValues = 1 << 22;
    check_shapes(block);
    rows = std::min(rows, block_count(kMostValues, std::max<Index>(block.x.cols(), 1)));
    for (Index first = 0; first < block.x.rows();) {
      const Index count = std::min(rows - partial.rows(), block.x.rows() - first);
      if (count == rows) {
        visit(block.rows(first, count));
      } else {
        partial.append(block.rows(first, count));
        if (partial.rows() == rows) {
          partial.flush(visit);
        }
      }
      first += count;
    }
  });
  partial.flush(visit);
}

void check_shapes(const RowBlock& block) {
  const Index rows = block.x.rows();
  if (block.y.rows() != rows) {
    throw DataError(fmt::format("x has {} rows and y has {}; give one row of y for each row of x",
                                rows, block.y.rows()));
  }
  if (block.weights.size() != 0 && block.weights.size() != rows) {
    throw DataError(fmt::format("row_weights has {} values for {} rows; give one for each, or none",
                                block.weights.size(), rows));
  }
  if (rows > 0 && (block.x.cols() == 0 || block.y.cols() == 0)) {
    throw DataError(fmt::format("x has {} columns and y has {}; each needs at least one",
                                block.x.cols(), block.y.cols()));
  }
}

}  // namespace rbfn::internal
