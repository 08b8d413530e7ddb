#pragma once

#include <functional>
#include <string_view>

#include "rbfn/core/internal.hpp"
#include "rbfn/core/matrix.hpp"
#include "rbfn/data/row_source.hpp"

namespace rbfn::internal {

/// A design matrix A and targets y that are made from the rows of a source as they are read, and
/// never held whole.
struct Design {
  const RowSource* source = nullptr;
  Index rows = 0;
  Index columns = 0;
  /// The first columns, which no penalty touches. They are linearly independent.
  Index free_columns = 0;
  Index outputs = 0;
  /// Writes the rows of A for these inputs. Several threads call it at once.
  std::function<void(const MatrixView& x, MatrixSpan a)> fill{};
};

/// The design whose rows are the source's inputs as they are.
[[nodiscard]] Design plain_design(const RowSource& source, Index rows, Index columns,
                                  Index outputs);

/// Consecutive rows of [A y], each times the root of its weight. The visitor may change them.
struct DesignChunk {
  MatrixSpan rows;
  const RowBlock& source;
  /// Chunks of one lane come in order and never at the same time, so a lane can keep a running sum.
  Index lane;
  /// Of the design.
  Index first_row;
};

/// It depends on the sizes alone, so sums over the lanes do not depend on the thread count.
[[nodiscard]] Index lane_count(const Design& design);

void for_each_chunk(const Design& design, std::string_view stage,
                    const std::function<void(DesignChunk&)>& visit);

/// The lower triangle of [A y]'[A y], and the upper triangle R of [A y] = QR. The first takes about
/// a third of the time, and squares the condition number. With a lower triangular `whitener` L, the
/// penalised columns B are replaced by B L'^-1, which turns the penalty w'LL'w into a plain one.
[[nodiscard]] Matrix design_gram(const Design& design, const Matrix& whitener);
[[nodiscard]] Matrix design_triangle(const Design& design, const Matrix& whitener);

}  // namespace rbfn::internal
