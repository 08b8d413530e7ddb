#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "rbfn/core/internal.hpp"
#include "rbfn/core/random.hpp"
#include "rbfn/data/rows.hpp"

namespace rbfn::internal {

/// A uniform sample of a stream of rows of unknown length (Vitter 1985, algorithm R).
class Reservoir {
 public:
  explicit Reservoir(std::uint32_t seed) : seed_(seed) {}

  /// `numbers` has a number for each row, which the sample keeps with it.
  void add(const RowBlock& block, std::span<const Index> numbers, Index capacity);

  struct Sample {
    Rows rows{};
    std::vector<Index> numbers{};
    Index rows_seen = 0;
  };
  [[nodiscard]] Sample finish() &&;

 private:
  void resize(Index size, const RowBlock& like);
  void put(const RowBlock& block, std::span<const Index> numbers, Index from, Index to,
           Index count);

  Sample sample_;
  std::uint32_t seed_;
  /// Seeding takes a part of a small fit's time, so it waits for a row that does not fit.
  std::optional<RandomStream> random_;
};

}  // namespace rbfn::internal
