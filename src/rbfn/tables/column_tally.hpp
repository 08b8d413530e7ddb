#pragma once

#include <array>
#include <cmath>
#include <span>
#include <string>
#include <string_view>

#include "rbfn/core/matrix.hpp"
#include "rbfn/tables/cell.hpp"

namespace rbfn::internal {

/// How a column's cells become values: by one of Cell::readings, as labels, or not at all.
enum class ColumnForm : unsigned char { first_reading, second_reading, labels, skipped };

/// How many cells of some sort there are, and the first of them.
struct Sighting {
  Index count = 0;
  Index row = 0;
  std::string text{};

  void add(Index at_row, std::string_view cell) {
    if (count++ == 0) {
      row = at_row;
      text = cell;
    }
  }
  void append(const Sighting& later, Index rows_before);
};

struct Statistics {
  Index count = 0;
  Index nonzero = 0;
  double sum = 0;
  double least = HUGE_VAL;
  double greatest = -HUGE_VAL;
  double last = kNoValue;
  bool whole_numbers = true;
  bool increasing = true;

  void append(const Statistics& later);
};

/// What a column's cells say about its form, and the statistics of their values.
struct ColumnTally {
  std::array<Sighting, Cell::kKinds> kinds{};
  /// Cells that have only the first reading, only the second, and two that differ. Of those, 1.234
  /// is `likely_first`, while 1,234 and 03/04/2025 are `undecided`.
  std::array<Sighting, 2> only{};
  Sighting likely_first{};
  Sighting undecided{};
  /// Of the cells other than 0: those with the first unit seen, and those with another.
  char unit = 0;
  Sighting with_unit{};
  Sighting with_other_unit{};

  Statistics values{};

  void add(const Cell& cell, Index row, std::string_view text) {
    kinds[cell.kind].add(row, text);
    const auto [first, second] = cell.readings;
    if (cell.has_value() && first != second) {
      (std::isnan(second)                                                ? only[0]
       : std::isnan(first)                                               ? only[1]
       : cell.kind == Cell::number && std::abs(first) < std::abs(second) ? likely_first
                                                                         : undecided)
          .add(row, text);
    }
    if (cell.unit != 0 && first != 0 && second != 0) {
      unit = unit == 0 ? cell.unit : unit;
      (cell.unit == unit ? with_unit : with_other_unit).add(row, text);
    }
  }
  void set_statistics(std::span<const double> column);
  void append(const ColumnTally& later, Index rows_before);

  [[nodiscard]] Index value_cells() const {
    return kinds[Cell::number].count + kinds[Cell::date].count + kinds[Cell::time].count;
  }
  /// The most frequent of number, date and time.
  [[nodiscard]] Cell::Kind main_kind() const;
};

}  // namespace rbfn::internal
