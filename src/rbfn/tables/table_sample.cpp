#include "rbfn/tables/table_sample.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <set>
#include <span>
#include <tuple>
#include <utility>

#include "rbfn/tables/record_reader.hpp"
#include "rbfn/tables/text.hpp"
#include "rbfn/tables/title_words.hpp"

namespace rbfn::internal {
namespace {

constexpr std::size_t kSampleRows = 400;
constexpr std::size_t kSampleCells = 20'000;
constexpr std::size_t kLeastSampleRows = 8;
constexpr std::size_t kMostUnitRows = 3;

bool holds_names(const SampleRow& row, const std::vector<std::string>& names) {
  if (names.empty() || row.width() < names.size()) {
    return false;
  }
  std::set<std::string> keys;
  for (const std::string& text : row.texts) {
    keys.insert(text_key(text));
  }
  return std::ranges::all_of(names, [&](auto& name) { return keys.contains(text_key(name)); });
}

/// The number of numbers in the row if they rise in equal steps, as years or wavelengths do.
std::size_t even_steps(const SampleRow& row) {
  std::vector<double> numbers;
  for (const Cell& cell : row.cells) {
    if (cell.kind == Cell::number) {
      numbers.push_back(std::fmin(cell.readings[0], cell.readings[1]));
    }
  }
  for (std::size_t at = 1; at < numbers.size(); ++at) {
    const double step = numbers[1] - numbers[0];
    if (std::abs(numbers[at] - numbers[at - 1] - step) >= 1e-6 * step) {
      return 0;
    }
  }
  return numbers.size();
}

/// Whether a row of names, split at spaces or not at all, has a better separator outside quotes.
bool hides_separator(const SampleRow& row, Separator separator) {
  const bool is_quoted = row.raw.starts_with('"') && !row.texts[0].starts_with('"');
  const char* const marks = separator == Separator::space ? ",;|" : ",;|\t";
  return separator >= Separator::space && !is_quoted &&
         row.raw.find_first_of(marks) != std::string_view::npos;
}

/// Joins the words of "dry weight   height (m)" that one space parts, if that leaves `width` names.
void join_close_words(SampleRow& row, std::size_t width) {
  std::vector<std::string> names;
  for (std::string_view rest = trimmed(row.raw); !rest.empty();) {
    const std::string_view name = rest.substr(0, std::min(rest.find("  "), rest.find('\t')));
    names.emplace_back(name);
    rest = trimmed(rest.substr(name.size()));
  }
  if (names.size() == width) {
    row.texts = names;
    row.cells.assign(width, {});
  }
}

bool has_fraction(const SampleRow& row) {
  return std::ranges::any_of(row.cells, [](const Cell& cell) {
    return cell.kind == Cell::number && cell.readings[0] != std::trunc(cell.readings[0]);
  });
}

}  // namespace

std::size_t SampleRow::used_width() const {
  return texts.rend() -
         std::find_if(texts.rbegin(), texts.rend(), [](auto& text) { return !text.empty(); });
}

std::size_t SampleRow::distinct_texts() const {
  std::set<std::string_view> distinct(texts.begin(), texts.end());
  distinct.erase("");
  return distinct.size();
}

std::size_t SampleRow::count(Cell::Kind kind) const {
  return std::ranges::count(cells, kind, &Cell::kind);
}

bool SampleRow::has_value() const { return std::ranges::any_of(cells, &Cell::has_value); }

TableSample::TableSample(std::string_view text, bool is_whole, Separator separator_to_try,
                         const TableOptions& options)
    : separator(separator_to_try) {
  read_rows(text, is_whole, options);
  if (!rows.empty()) {
    find_column_kinds();
    if (options.header != false && find_listed_names()) {
      return;
    }
    for (SampleRow& row : rows) {
      if (separator == Separator::space && row.width() > width && row.cells[0].kind == Cell::word &&
          !row.has_value()) {
        join_close_words(row, width);
      }
    }
    find_header(options);
  }
}

void TableSample::read_rows(std::string_view text, bool is_whole, const TableOptions& options) {
  RecordReader reader(text, separator, is_whole);
  SampleRow row;
  std::size_t cells = 0;
  while (rows.size() < (cells < kSampleCells ? kSampleRows : kLeastSampleRows) && reader.next()) {
    const auto& fields = reader.fields();
    if (reader.is_comment(fields.size())) {
      row.comment = trimmed(trimmed(reader.raw()).substr(1));
    } else if (reader.fault().empty() && reader.is_empty(fields.size())) {
      row.follows_empty_line = true;
    } else {
      for (const std::string_view field : fields) {
        const bool is_missing = std::ranges::count(options.missing, field) > 0;
        row.texts.emplace_back(field);
        row.cells.push_back(is_missing ? Cell{Cell::missing} : read_cell(field));
      }
      row.raw = reader.raw();
      row.fault = reader.fault();
      row.lines_before = reader.lines_before();
      cells += row.width();
      rows.push_back(std::exchange(row, {}));
    }
  }
}

/// Judges by the later rows that hold values, since anything may stand above the data.
void TableSample::find_column_kinds() {
  std::vector<const SampleRow*> body;
  const bool has_values = std::ranges::any_of(rows, &SampleRow::has_value);
  for (const SampleRow& row : rows) {
    if (!has_values || row.has_value()) {
      body.push_back(&row);
    }
  }
  body.erase(body.begin(), body.begin() + (std::ssize(body) - 1) / 2);
  std::map<std::size_t, std::size_t> widths;
  for (const SampleRow* const row : body) {
    ++widths[row->width()];
  }
  width = std::max_element(widths.rbegin(), widths.rend(), [](auto& a, auto& b) {
            return a.second < b.second;
          })->first;
  for (std::size_t column = 0; column < width; ++column) {
    std::array<int, Cell::kKinds> counts{};
    for (const SampleRow* const row : body) {
      ++counts[column < row->width() ? row->cells[column].kind : Cell::missing];
    }
    auto* const most = std::max_element(counts.begin(), counts.begin() + Cell::word + 1);
    kinds_.push_back(*most > 0 ? static_cast<Cell::Kind>(most - counts.begin()) : Cell::word);
  }
  value_columns_ = width - std::ranges::count(kinds_, Cell::word);
}

std::size_t TableSample::count_in_value_columns(const SampleRow& row, bool words) const {
  std::size_t count = 0;
  for (std::size_t column = 0; column < std::min(width, row.width()); ++column) {
    const Cell::Kind kind = row.cells[column].kind;
    count += kinds_[column] != Cell::word && kind == (words ? Cell::word : kinds_[column]);
  }
  return count;
}

/// Words, and no values, where the data have values.
bool TableSample::is_wordy(const SampleRow& row) const {
  return count_in_value_columns(row, true) > 0 && count_in_value_columns(row, false) == 0;
}

bool TableSample::is_title(const SampleRow& row) const {
  return width > 1 && row.used_width() == 1 && row.cells[0].kind == Cell::word;
}

/// Between spaces its words tell. Otherwise it has a space after each separator, as sentences do,
/// where the row below has none.
bool TableSample::is_prose(std::size_t row) const {
  if (separator == Separator::space) {
    return reads_as_prose(rows[row].texts);
  }
  const std::string spaced{kSeparatorMarks[static_cast<std::size_t>(separator)], ' '};
  const auto is_spaced = [&](std::size_t at) { return rows[at].raw.contains(spaced); };
  return row + 1 < rows.size() && is_wordy(rows[row + 1]) && !reads_as_units(rows[row + 1].texts) &&
         is_spaced(row) && !is_spaced(row + 1) && !rows[row].raw.starts_with('"');
}

/// GeoEAS and GSLIB files have a title, the number of columns, and a line for each column that
/// starts with its name.
bool TableSample::find_listed_names() {
  const auto counts_columns = [&](const SampleRow& row) {
    return row.texts[0] == std::to_string(width);
  };
  const std::size_t first = rows.size() > 1 && counts_columns(rows[1]) ? 2 : 1;
  if (width < 2 || first + width >= rows.size() || !counts_columns(rows[first - 1]) ||
      !is_full_of_values(rows[first + width])) {
    return false;
  }
  std::vector<std::string> words;
  std::vector<std::string> lines;
  for (const SampleRow& row : std::span(rows).subspan(first, width)) {
    if (row.cells[0].kind != Cell::word) {
      return false;
    }
    words.push_back(row.texts[0]);
    lines.emplace_back(trimmed(row.raw));
  }
  listed_names = std::set(words.begin(), words.end()).size() == width ? words : lines;
  first_data = first + width;
  return true;
}

bool TableSample::is_full_of_values(const SampleRow& row) const {
  return row.width() >= width && count_in_value_columns(row, true) == 0 &&
         2 * count_in_value_columns(row, false) > value_columns_;
}

/// Whether a word of the row stands again in its column of labels, as no name or unit would.
bool TableSample::recurs_below(std::size_t row) const {
  const SampleRow& upper = rows[row];
  for (const SampleRow& later : std::span(rows).subspan(row + 1)) {
    const bool is_repeated_header = later.texts == upper.texts;
    const std::size_t columns =
        is_repeated_header ? 0 : std::min({width, upper.width(), later.width()});
    for (std::size_t column = 0; column < columns; ++column) {
      if (kinds_[column] == Cell::word && upper.cells[column].kind == Cell::word &&
          later.texts[column] == upper.texts[column]) {
        return true;
      }
    }
  }
  return false;
}

/// One bare word may as well be a mistyped number, which must not vanish with its row.
bool TableSample::is_units(std::size_t row) const {
  const SampleRow& units = rows[row];
  const auto is_bracketed = [](const std::string& text) {
    return text.starts_with('(') || text.starts_with('[');
  };
  const auto is_error_value = [](const std::string& text) {
    return text.size() > 1 && text.starts_with('#');
  };
  const bool stands_alone = width > 1 && units.count(Cell::word) == 1 && units.used_width() > 1 &&
                            units.distinct_texts() == 1;
  return is_wordy(units) && !recurs_below(row) &&
         std::ranges::none_of(units.texts, is_error_value) &&
         (count_in_value_columns(units, true) > 1 || stands_alone ||
          std::ranges::any_of(units.texts, is_bracketed));
}

bool TableSample::fits_as_header(const SampleRow& row) const {
  const bool is_aligned = separator == Separator::space || separator == Separator::none;
  if (is_aligned) {
    return row.width() == width;
  }
  return row.used_width() <= width && row.width() + 1 >= width && !is_title(row);
}

/// Among the rows of words above the data: the one that fits and names most columns. Titles, group
/// names and units leave gaps or repeat themselves.
std::optional<std::size_t> TableSample::header_of_words() const {
  std::optional<std::size_t> best;
  std::tuple<bool, std::size_t, bool, std::size_t> best_merit;
  std::size_t paragraph = 0;
  for (std::size_t index = 0; index < rows.size() && !is_full_of_values(rows[index]); ++index) {
    const SampleRow& row = rows[index];
    paragraph += row.follows_empty_line ? 1 : 0;
    const bool is_names = is_wordy(row) || (row.count(Cell::word) > 1 && !row.has_value() &&
                                            row.count(Cell::missing) == 0);
    const bool may_fit =
        separator == Separator::space ? row.width() + 1 == width && width > 2 : true;
    const std::tuple merit(fits_as_header(row), row.distinct_texts(), !row.texts[0].ends_with(':'),
                           paragraph);
    if (is_names && !is_title(row) && !is_prose(index) && (may_fit || fits_as_header(row)) &&
        (!best || merit > best_merit)) {
      best = index;
      best_merit = merit;
    }
  }
  return best;
}

void TableSample::find_header(const TableOptions& options) {
  const auto is_known = [&](const SampleRow& row) { return holds_names(row, options.known_names); };
  const auto top = static_cast<std::size_t>(
      std::ranges::find_if(rows, [&](auto& row) { return !is_title(row); }) - rows.begin());
  const auto known = static_cast<std::size_t>(
      std::find_if(rows.begin(), rows.begin() + std::min(rows.size(), top + kLeastSampleRows),
                   is_known) -
      rows.begin());
  if (options.header == false || top == rows.size()) {
    return;
  }
  if (known < rows.size() && is_known(rows[known])) {
    header = known;
    has_known_names_ = true;
  } else if (value_columns_ > 0) {
    header = header_of_words();
  } else if (!recurs_below(top)) {
    header = top;
  }
  const std::size_t steps = even_steps(rows[top]);
  if (!header &&
      (options.header == true || (steps >= 3 && count_in_value_columns(rows[top], true) > 0))) {
    header = top;
  }
  if (!header) {
    first_data = top;
    while (separator == Separator::space && is_wordy(rows[first_data]) &&
           (rows[first_data].width() != width || is_prose(first_data))) {
      ++first_data;
    }
    const bool counts_from_zero =
        rows[top].texts[0] == "0" && steps >= 3 && rows[top].texts[1] == "1";
    may_have_header = (counts_from_zero || steps >= 5) && top + 1 < rows.size() &&
                      even_steps(rows[top + 1]) == 0 && has_fraction(rows[top + 1]) &&
                      !has_fraction(rows[top]);
    return;
  }
  first_data = *header + 1;
  may_be_title = !has_known_names_ && options.header != true && first_data + 1 < rows.size() &&
                 is_units(first_data) && rows[first_data].distinct_texts() == width &&
                 !reads_as_units(rows[first_data].texts);
  while (first_data < rows.size() && first_data <= *header + kMostUnitRows &&
         is_units(first_data)) {
    ++first_data;
  }
  if (first_data < rows.size() && rows[*header].width() + 1 == width &&
      rows[first_data].used_width() == width) {
    const SampleRow& first = rows[first_data];
    has_row_names = first.raw.starts_with('"') || first.cells[0].kind == Cell::word ||
                    (separator != Separator::comma && first.texts[0] == "1");
  }
}

double TableSample::score() const {
  if (rows.empty() || (width == 1) != (separator == Separator::none)) {
    return 0;
  }
  // The right separator leaves the most text inside values, in rows of one width.
  double explained = 0;
  for (const SampleRow& row : rows) {
    double bytes = row.width() > 1 || width == 1 ? 1 : 0;
    for (std::size_t column = 0; column < row.width(); ++column) {
      bytes += row.cells[column].has_value() ? static_cast<double>(row.texts[column].size()) : 0;
    }
    const bool is_ragged = separator == Separator::space || separator == Separator::tab;
    explained += row.width() == width ? bytes : bytes * (is_ragged ? 0.5 : 0.9);
  }
  // One column of numbers has no cell such as 1,2.5.
  const auto is_several_cells = [&](const SampleRow& row) {
    return is_wordy(row) && row.texts[0].find_first_of(",;|\t") != std::string::npos;
  };
  if (separator == Separator::none &&
      std::any_of(rows.begin() + static_cast<Index>(first_data), rows.end(), is_several_cells)) {
    explained /= 5;
  }
  if (has_known_names_ || !listed_names.empty()) {
    return 10 * explained;
  }
  if (first_data > 0 && hides_separator(rows[header.value_or(first_data - 1)], separator)) {
    return 0.05 * explained;
  }
  if (!header) {
    return explained * (separator == Separator::none ? 0.2 : (first_data > 0 ? 0.5 : 0.9));
  }
  // Names that do not fit are a fault to report, and no reason to see one column.
  return explained * (fits_as_header(rows[*header]) || has_row_names ? 1 : 0.6);
}

}  // namespace rbfn::internal
