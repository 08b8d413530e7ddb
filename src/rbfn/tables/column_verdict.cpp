#include "rbfn/tables/column_verdict.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

#include "rbfn/core/error.hpp"
#include "rbfn/core/names.hpp"
#include "rbfn/tables/text.hpp"

namespace rbfn::internal {
namespace {

std::string cell_at(const Table& table, std::size_t column, const Sighting& sighting) {
  return fmt::format("{}: '{}'", table.place(sighting.row, column), printable(sighting.text));
}

/// What surrounds the number in "12 kg", "<0.5" or "(3.25)", or nothing for other text.
std::optional<std::string> around_number(std::string_view label) {
  const std::size_t first = label.find_first_not_of("<>=~('+- ");
  if (first == std::string_view::npos || !is_digit(label[first])) {
    return std::nullopt;
  }
  const std::size_t end = std::min(label.find_first_not_of("0123456789., ", first), label.size());
  // The last character of a unit may be a digit, as in m2.
  if (label.find_first_of("0123456789", end) < label.size() - 1 ||
      (is_digit(label.back()) && end + 2 >= label.size() &&
       label.find_first_of("-/:", end) == end)) {
    return std::nullopt;
  }
  return std::string(label.substr(end));
}

}  // namespace

ColumnJudge::ColumnJudge(std::span<const ColumnTally> tallies, const std::vector<bool>& categorical,
                         const TableOptions& options, Separator separator)
    : tallies_(tallies), categorical_(categorical), options_(options), separator_(separator) {
  for (std::size_t column = 0; column < tallies.size(); ++column) {
    if (!holds_labels(column) && tallies[column].main_kind() == Cell::number) {
      proven_[0] = proven_[0] || tallies[column].only[0].count > 0;
      proven_[1] = proven_[1] || tallies[column].only[1].count > 0;
    }
  }
}

bool ColumnJudge::holds_labels(std::size_t column) const {
  const ColumnTally& tally = tallies_[column];
  return categorical_[column] || tally.kinds[Cell::word].count > tally.value_cells();
}

ColumnJudge::Reading ColumnJudge::reading(const ColumnTally& tally) const {
  if (tally.only[0].count > 0) {
    return tally.only[1].count > 0 ? Reading::mixed : Reading::first;
  }
  if (tally.likely_first.count + tally.undecided.count == 0) {
    return tally.only[1].count > 0 ? Reading::second : Reading::first;
  }
  if (tally.main_kind() == Cell::number) {
    return number_reading(tally);
  }
  if (tally.only[1].count > 0 || options_.date_order == DateOrder::mdy) {
    return Reading::second;
  }
  return options_.date_order ? Reading::first : Reading::ambiguous;
}

/// For a column that has numbers with two readings, and none that needs a decimal point.
ColumnJudge::Reading ColumnJudge::number_reading(const ColumnTally& tally) const {
  const Index pointed = tally.likely_first.count;
  if (tally.only[1].count > 0) {
    // One mistyped 1,5 must not turn a column of 1.234 into thousands.
    if (4 * tally.only[1].count >= pointed || options_.decimal == DecimalMark::comma) {
      return Reading::second;
    }
    return options_.decimal ? Reading::mixed : Reading::ambiguous;
  }
  if (options_.decimal) {
    return options_.decimal == DecimalMark::point ? Reading::first : Reading::second;
  }
  if (pointed == 0) {
    return proven_[0] == proven_[1] ? Reading::ambiguous
           : proven_[0]             ? Reading::first
                                    : Reading::second;
  }
  // 987 beside 1.234 is how much of Europe writes whole numbers, in files with semicolons.
  const bool looks_grouped = separator_ == Separator::semicolon && !proven_[0] &&
                             pointed < tally.kinds[Cell::number].count;
  if ((tally.undecided.count > 0 && !proven_[0]) || proven_[1] || looks_grouped) {
    return Reading::ambiguous;
  }
  return proven_[0] ? Reading::first : Reading::assumed_first;
}

ColumnForm ColumnJudge::form(std::size_t column) const {
  if (holds_labels(column)) {
    return ColumnForm::labels;
  }
  return reading(tallies_[column]) == Reading::second ? ColumnForm::second_reading
                                                      : ColumnForm::first_reading;
}

std::string ColumnJudge::problem_of_values(const Table& table, std::size_t column) const {
  const ColumnTally& tally = tallies_[column];
  const Cell::Kind kind = tally.main_kind();
  const auto at = [&](const Sighting& sighting) { return cell_at(table, column, sighting); };
  for (const Cell::Kind other : {Cell::word, Cell::number, Cell::date, Cell::time}) {
    if (const Sighting& stray = tally.kinds[other]; other != kind && stray.count > 0) {
      return fmt::format(
          "{} is not a {}, as the column's other cells are ({} like it); correct it, or {}",
          at(stray), name_of(static_cast<ColumnType>(kind)), counted(stray.count, "cell"),
          stray.row == 0 && !table.has_header ? "use --header yes if that line holds names"
                                              : "use --missing TEXT if it marks a missing cell, or "
                                                "--categorical COLUMN for labels");
    }
  }
  if (tally.kinds[Cell::infinite].count > 0) {
    return at(tally.kinds[Cell::infinite]) + " is infinite; values must be finite";
  }
  if (reading(tally) == Reading::mixed) {
    return fmt::format("{} and {} {}; write them all one way",
                       at(tally.only[0].count > 0 ? tally.only[0] : tally.likely_first),
                       at(tally.only[1]),
                       kind == Cell::number ? "have different decimal marks"
                                            : "have day and month in different orders");
  }
  if (reading(tally) == Reading::ambiguous) {
    return at(tally.undecided.count > 0 ? tally.undecided : tally.likely_first) +
           (kind == Cell::number
                ? " is ambiguous, since its mark may be for decimals or for thousands; name the "
                  "decimal mark with --decimal point or --decimal comma"
                : " is ambiguous, since the day or the month may be first; say which with "
                  "--date-order dmy or --date-order mdy");
  }
  if (tally.with_other_unit.count > 0 ||
      (tally.unit == '%' && tally.with_unit.count < tally.values.nonzero)) {
    return at(tally.with_unit) + " has a unit that other cells of the column lack; use one for all";
  }
  return "";
}

/// Measurements with a unit, or with many notes among them, must not pass as labels.
std::string ColumnJudge::problem_of_labels(const Table& table, std::size_t column) const {
  const auto& labels = table.columns[column].labels;
  std::size_t quantities = 0;
  std::set<std::string> units;
  for (const std::string& label : labels) {
    if (const auto unit = read_cell(label).has_value() ? "" : around_number(label)) {
      ++quantities;
      units.insert(*unit);
    }
  }
  if (categorical_[column] || 2 * quantities <= labels.size() || 2 * units.size() > quantities) {
    return "";
  }
  return cell_at(table, column, tallies_[column].kinds[Cell::word]) +
         " is not a number, though the column seems to hold numbers; put a unit in the header, or "
         "use --missing TEXT for a missing cell, or --categorical COLUMN for labels";
}

void ColumnJudge::describe(Table& table, std::size_t column, const LabelBook& book) const {
  const ColumnTally& tally = tallies_[column];
  Column& result = table.columns[column];
  const std::string name = printable(result.name);
  result.missing = tally.kinds[Cell::missing].count;
  result.first_missing_row = tally.kinds[Cell::missing].row;
  if (result.missing == table.rows) {
    result.type = ColumnType::empty;
  } else if (holds_labels(column)) {
    result.type = ColumnType::text;
    result.problem = problem_of_labels(table, column);
    describe_labels(result, book);
  } else {
    result.type = static_cast<ColumnType>(tally.main_kind());
    result.problem = problem_of_values(table, column);
    result.decimal_comma = result.type == ColumnType::number && reading(tally) == Reading::second;
    result.point_assumed = reading(tally) == Reading::assumed_first;
    if (result.point_assumed && separator_ == Separator::semicolon) {
      result.note = fmt::format(
          "in column '{}', the point in {} is read as a decimal point; --decimal comma reads "
          "thousands",
          name, tally.likely_first.text);
    }
    describe_values(result, tally.values);
  }
}

void describe_labels(Column& column, const LabelBook& book) {
  const std::string name = printable(column.name);
  if (book.is_full()) {
    column.problem = fmt::format(
        "column '{}' has more distinct texts than the limit of {}; leave it out with --ignore",
        name, kMostLabels);
  }
  if (!book.merged().empty()) {
    column.note =
        fmt::format("in column '{}', '{}' and '{}' are one label; --exact-labels keeps them apart",
                    name, printable(book.merged()[0]), printable(book.merged()[1]));
  }
}

void describe_values(Column& column, const Statistics& values) {
  column.mean = values.sum / static_cast<double>(values.count);
  column.least = values.least;
  column.greatest = values.greatest;
  column.whole_numbers = values.whole_numbers;
  column.increasing = values.increasing;
}

void refuse_totals_row(const Table& table, std::span<const ColumnTally> tallies,
                       std::span<const LabelBook> books,
                       std::span<const std::string_view> last_row) {
  const auto is_label = [](std::string_view cell) {
    std::string words = " " + text_key(cell) + " ";
    std::ranges::replace(words, ':', ' ');
    return std::ranges::any_of(
        std::to_array({" total ", " totals ", " sum ", " summe ", " gesamt ", " totale ", " mean ",
                       " average ", " avg ", " mittelwert ", " moyenne ", " итого ", "合计",
                       "合計"}),
        [&](const char* word) { return words.contains(word); });
  };
  const auto holds_total = [&](std::size_t column) {
    const ColumnTally& tally = tallies[column];
    const double above = tally.values.sum - tally.values.last;
    const auto is_near = [&](double total) {
      return std::abs(tally.values.last - total) <
             0.01 * (tally.values.greatest - tally.values.least);
    };
    return table.columns[column].type == ColumnType::number && tally.values.count > 2 &&
           (is_near(above) || is_near(above / static_cast<double>(tally.values.count - 1)));
  };
  bool has_label = false;
  bool has_total = false;
  for (std::size_t column = 0; column < std::min(tallies.size(), last_row.size()); ++column) {
    const std::string cell(last_row[column]);
    has_label = has_label || (is_label(cell) && books[column].cells_of(cell) <= 1);
    has_total = has_total || holds_total(column);
  }
  if (has_label && has_total) {
    throw DataError(fmt::format(
        "{}: line {} holds the totals or means of the rows above; delete it or start it with '# '",
        table.source, table.line_of(table.rows - 1)));
  }
}

}  // namespace rbfn::internal
