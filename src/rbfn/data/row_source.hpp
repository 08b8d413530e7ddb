#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "rbfn/core/matrix.hpp"

namespace rbfn {

struct Schema;

/// Consecutive rows of a data set. The views are valid during the call that receives them.
struct RowBlock {
  MatrixView x;
  MatrixView y;
  /// One weight for each row, or empty for weights of 1.
  VectorView weights;

  [[nodiscard]] RowBlock rows(Index first, Index count) const {
    const bool weighted = weights.size() > 0;
    return {x.middleRows(first, count), y.middleRows(first, count),
            weights.segment(weighted ? first : 0, weighted ? count : 0)};
  }
};

using BlockVisitor = std::function<void(const RowBlock&)>;

/// Rows that can be read any number of times, the same each time. A fit holds one block at a time,
/// so the data need not fit in memory.
class RowSource {
 public:
  virtual ~RowSource() = default;

  /// Visits every row once, in order, in blocks of any size, one call at a time.
  virtual void read(const BlockVisitor& visit) const = 0;

  /// What the columns are, if that is known: their names, and which are categories or times.
  [[nodiscard]] virtual const Schema* schema() const { return nullptr; }
};

/// Matrices in memory. A named column-major matrix or view is read in place, and must outlive the
/// source. Anything else, such as a row-major matrix or a temporary, is copied.
class MatrixSource final : public RowSource {
 public:
  template <class X, class Y, class Weights = Vector>
  MatrixSource(X&& x, Y&& y, Weights&& weights = {})
      : block_{lasting<Matrix>(std::forward<X>(x)), lasting<Matrix>(std::forward<Y>(y)),
               lasting<Vector>(std::forward<Weights>(weights))} {}

  void read(const BlockVisitor& visit) const override { visit(block_); }

 private:
  /// An Eigen::Ref that has to convert its argument owns the result, and a copy of it dangles.
  template <class Plain, class Given>
  Eigen::Ref<const Plain> lasting(Given&& given) {
    if constexpr (std::is_lvalue_reference_v<Given> && requires { given.data()[0] * 1.0; }) {
      if (Eigen::Ref<const Plain>(given).data() == given.data()) {
        return given;
      }
    }
    const auto copy = std::make_shared<const Plain>(std::forward<Given>(given));
    copies_.push_back(copy);
    return *copy;
  }

  std::vector<std::shared_ptr<const void>> copies_;
  RowBlock block_;
};

}  // namespace rbfn
