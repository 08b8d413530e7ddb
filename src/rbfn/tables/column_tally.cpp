#include "rbfn/tables/column_tally.hpp"

#include <algorithm>

namespace rbfn::internal {

void Sighting::append(const Sighting& later, Index rows_before) {
  if (count == 0 && later.count > 0) {
    row = rows_before + later.row;
    text = later.text;
  }
  count += later.count;
}

void ColumnTally::set_statistics(std::span<const double> column) {
  // A local, because the compiler must assume that members alias the column.
  Statistics found;
  for (const double value : column) {
    if (!std::isnan(value)) {
      ++found.count;
      found.nonzero += value != 0 ? 1 : 0;
      found.sum += value;
      found.increasing = found.increasing && value > found.greatest;
      found.whole_numbers = found.whole_numbers && value == std::trunc(value);
      found.least = std::min(found.least, value);
      found.greatest = std::max(found.greatest, value);
    }
  }
  found.last = column.empty() ? kNoValue : column.back();
  values = found;
}

void Statistics::append(const Statistics& later) {
  count += later.count;
  nonzero += later.nonzero;
  sum += later.sum;
  increasing = increasing && later.increasing && later.least > greatest;
  whole_numbers = whole_numbers && later.whole_numbers;
  least = std::min(least, later.least);
  greatest = std::max(greatest, later.greatest);
  last = later.last;
}

void ColumnTally::append(const ColumnTally& later, Index rows_before) {
  for (std::size_t kind = 0; kind < kinds.size(); ++kind) {
    kinds[kind].append(later.kinds[kind], rows_before);
  }
  only[0].append(later.only[0], rows_before);
  only[1].append(later.only[1], rows_before);
  likely_first.append(later.likely_first, rows_before);
  undecided.append(later.undecided, rows_before);
  unit = unit == 0 ? later.unit : unit;
  (later.unit == unit ? with_unit : with_other_unit).append(later.with_unit, rows_before);
  with_other_unit.append(later.with_other_unit, rows_before);
  values.append(later.values);
}

Cell::Kind ColumnTally::main_kind() const {
  const auto* const most =
      std::ranges::max_element(kinds.begin(), kinds.begin() + Cell::word, {}, &Sighting::count);
  return static_cast<Cell::Kind>(most - kinds.begin());
}

}  // namespace rbfn::internal
