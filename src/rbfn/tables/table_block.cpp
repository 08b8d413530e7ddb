#include "rbfn/tables/table_block.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <unordered_map>

#include "rbfn/core/names.hpp"
#include "rbfn/tables/csv_text.hpp"
#include "rbfn/tables/record_reader.hpp"
#include "rbfn/tables/text.hpp"

namespace rbfn::internal {
namespace {

std::string fault_of(const RecordReader& reader, const BlockFormat& format) {
  const auto& fields = reader.fields();
  const std::size_t columns = format.forms.size();
  if (!reader.fault().empty()) {
    return std::string(reader.fault());
  }
  if (reader.raw().size() > kLongestRow) {
    return row_too_long();
  }
  // A short row lacks its last cells. Between spaces there is no telling which ones it lacks.
  const bool fits = format.separator == Separator::space
                        ? fields.size() == columns
                        : std::all_of(fields.begin() + std::min(columns, fields.size()),
                                      fields.end(), [](auto field) { return field.empty(); });
  if (fits) {
    return "";
  }
  return fmt::format(
      "has {}, but the table has {}: {}; put quotes around a cell that holds the separator ({}), "
      "or check --separator and --skip-lines",
      counted(std::ssize(fields), "cell"), counted(static_cast<Index>(columns), "column"),
      printable(trimmed(reader.raw())), name_of(format.separator));
}

class BlockParser {
 public:
  BlockParser(TableBlock& block, const BlockFormat& format) : block_(block), format_(format) {}

  void add_row(const std::vector<std::string_view>& fields) {
    const Index row = block_.cells.rows++;
    for (std::size_t column = 0; column < format_.forms.size(); ++column) {
      const ColumnForm form = format_.forms[column];
      if (form == ColumnForm::skipped) {
        continue;
      }
      const std::string_view text = column < fields.size() ? fields[column] : std::string_view();
      Cell cell = read_cell(text);
      if (!format_.missing.empty() && is_marked_missing(text, cell)) {
        cell = {Cell::missing};
      }
      block_.tallies[column].add(cell, row, text);
      // An index into the readings would force the cell out of the registers.
      block_.cells.values[column].push_back(form == ColumnForm::first_reading    ? cell.readings[0]
                                            : form == ColumnForm::second_reading ? cell.readings[1]
                                            : cell.kind == Cell::missing ? kNoValue
                                                                         : label(column, text));
    }
    if (format_.keep_text) {
      CsvText csv;
      for (std::size_t column = 0; column < format_.forms.size(); ++column) {
        csv.cell(column < fields.size() ? fields[column] : std::string_view());
      }
      block_.cells.text.push_back(csv.str());
    }
  }

 private:
  /// -200 also stands for -200.0.
  [[nodiscard]] bool is_marked_missing(std::string_view text, const Cell& cell) const {
    return std::ranges::any_of(format_.missing, [&](const std::string& mark) {
      const double number = read_cell(mark).readings[0];
      return text == mark ||
             number == (std::isnan(cell.readings[0]) ? cell.readings[1] : cell.readings[0]);
    });
  }

  double label(std::size_t column, std::string_view text) {
    auto& labels = block_.labels[column];
    const auto [entry, is_new] = indices_[column].try_emplace(std::string(text), labels.size());
    if (is_new) {
      labels.emplace_back(text, 0);
    }
    ++labels[entry->second].second;
    return static_cast<double>(entry->second);
  }

  TableBlock& block_;
  const BlockFormat& format_;
  std::map<std::size_t, std::unordered_map<std::string, std::size_t>> indices_;
};

}  // namespace

void TableBlock::parse(std::string_view text, const BlockFormat& format) {
  const std::size_t columns = format.forms.size();
  bytes = text.size();
  cells.rows = 0;
  cells.text.clear();
  cells.values.resize(columns);
  std::ranges::for_each(cells.values, &std::vector<double>::clear);
  tallies.assign(columns, {});
  labels.assign(columns, {});
  line_jumps.clear();
  fault.clear();
  if (const std::size_t valid = valid_text_length(text); valid < text.size()) {
    lines = count_line_ends(text.substr(0, valid));
    fault = kNotText;
    return;
  }

  RecordReader reader(text, format.separator);
  BlockParser parser(*this, format);
  std::string_view last;
  for (Index expected_line = -1; reader.next();) {
    const auto& fields = reader.fields();
    const bool is_regular = fields.size() == columns && !fields[0].empty() && fields[0][0] != '#' &&
                            reader.fault().empty() && reader.raw().size() <= kLongestRow;
    if (!is_regular) {
      if (reader.fault().empty() && (reader.is_comment(columns) || reader.is_empty(columns))) {
        continue;
      }
      if (fault = fault_of(reader, format); !fault.empty()) {
        lines = reader.lines_before();
        return;
      }
    }
    if (reader.lines_before() != expected_line) {
      line_jumps.emplace_back(cells.rows, reader.lines_before());
    }
    expected_line = reader.lines_before() + 1;
    parser.add_row(fields);
    last = reader.raw();
  }
  lines = reader.lines_read();
  last_row = last;
  for (std::size_t column = 0; column < columns; ++column) {
    tallies[column].set_statistics(cells.values[column]);
  }
}

}  // namespace rbfn::internal
