#include "rbfn/data/reservoir.hpp"

#include <algorithm>

namespace rbfn::internal {

void Reservoir::add(const RowBlock& block, std::span<const Index> numbers, Index capacity) {
  const Index held = std::ssize(sample_.numbers);
  const Index taken = std::min(block.x.rows(), capacity - held);
  if (held + taken > sample_.rows.size()) {
    resize(std::min(capacity, std::max(4 * held, held + taken)), block);
  }
  sample_.numbers.resize(held + taken);
  put(block, numbers, 0, held, taken);
  sample_.rows_seen += taken;
  for (Index i = taken; i < block.x.rows(); ++i) {
    RandomStream& random = random_ ? *random_ : random_.emplace(seed_);
    if (const Index slot = random.below(++sample_.rows_seen); slot < capacity) {
      put(block, numbers, i, slot, 1);
    }
  }
}

Reservoir::Sample Reservoir::finish() && {
  Rows& rows = sample_.rows;
  resize(std::ssize(sample_.numbers), {rows.x, rows.y, rows.weights});
  if ((rows.weights.array() == 1).all()) {
    rows.weights.resize(0);
  }
  return std::move(sample_);
}

void Reservoir::resize(Index size, const RowBlock& like) {
  sample_.rows.x.conservativeResize(size, like.x.cols());
  sample_.rows.y.conservativeResize(size, like.y.cols());
  sample_.rows.weights.conservativeResize(size);
}

void Reservoir::put(const RowBlock& block, std::span<const Index> numbers, Index from, Index to,
                    Index count) {
  sample_.rows.x.middleRows(to, count) = block.x.middleRows(from, count);
  sample_.rows.y.middleRows(to, count) = block.y.middleRows(from, count);
  for (Index i = 0; i < count; ++i) {
    sample_.rows.weights(to + i) = weight_of(block.weights, from + i);
    sample_.numbers[to + i] = numbers[from + i];
  }
}

}  // namespace rbfn::internal
