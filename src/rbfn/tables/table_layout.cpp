#include "rbfn/tables/table_layout.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "rbfn/core/error.hpp"
#include "rbfn/tables/record_reader.hpp"
#include "rbfn/tables/table_sample.hpp"
#include "rbfn/tables/text.hpp"
#include "rbfn/tables/title_words.hpp"

namespace rbfn::internal {
namespace {

constexpr std::size_t kLeastHead = 1 << 16;
constexpr std::size_t kMostSkipNotes = 4;

/// The top of the text, and how much of it is already accounted for.
struct Head {
  std::string text{};
  bool is_whole = false;
  std::size_t offset = 0;
  Index lines = 0;

  [[nodiscard]] std::string_view rest() const { return std::string_view(text).substr(offset); }

  void skip_line() {
    offset = std::min(text.find_first_of("\r\n", offset), text.size());
    offset += rest().starts_with("\r\n") ? 2 : (rest().empty() ? 0 : 1);
    ++lines;
  }
};

[[noreturn]] void refuse_line(const TextInput& input, Index line, std::string_view cause) {
  throw DataError(fmt::format("{}: line {} {}", input.name(), line, cause));
}

/// Whether the text reaches well past the comments and the lines to skip.
bool is_enough(std::string_view text, Index skip_lines) {
  constexpr Index kLeastLines = 8;
  RecordReader reader(text, Separator::none, false);
  Index lines = 0;
  while (lines < kLeastLines && reader.next()) {
    lines += reader.lines_before() >= skip_lines && !reader.is_comment(1) && !reader.is_empty(1);
  }
  return lines == kLeastLines;
}

Head read_head(TextInput& input, Index skip_lines) {
  Head head;
  for (std::size_t more = kLeastHead; !head.is_whole && head.text.size() <= 2 * kLongestRow;
       more = head.text.size()) {
    head.is_whole = input.append_to(head.text, head.text.size(), more) < more;
    const std::size_t valid = valid_text_length(head.text);
    // The last letter may be cut in two.
    if (valid + (head.is_whole ? 0 : 3) < head.text.size()) {
      refuse_line(input, count_line_ends(head.rest().substr(0, valid)) + 1, kNotText);
    }
    if (head.text.size() - (head.text.find_last_of("\r\n") + 1) > kLongestRow) {
      refuse_line(input, count_line_ends(head.text) + 1, row_too_long());
    }
    if (is_enough(head.text, skip_lines)) {
      break;
    }
  }
  head.offset = head.text.starts_with("\uFEFF") ? 3 : 0;
  while (head.lines < skip_lines && !head.rest().empty()) {
    head.skip_line();
  }
  return head;
}

/// Takes a first line such as "sep=;", which tells Excel the separator.
std::optional<Separator> take_separator_line(Head& head) {
  std::string_view line = head.rest();
  take_prefix(line, "\"");
  if (!(take_prefix(line, "sep=") || take_prefix(line, "SEP=")) || line.empty()) {
    return std::nullopt;
  }
  const std::size_t index = kSeparatorMarks.substr(0, kSeparatorMarks.size() - 1).find(line[0]);
  if (index == std::string_view::npos) {
    return std::nullopt;
  }
  head.skip_line();
  return static_cast<Separator>(index);
}

TableSample best_sample(const Head& head, std::optional<Separator> given,
                        const TableOptions& options) {
  TableSample best(head.rest(), head.is_whole, given.value_or(Separator::none), options);
  double best_score = best.score();
  // Backwards, so that on a tie the separator that is rarest in ordinary text wins.
  for (auto index = static_cast<int>(Separator::space); !given && index >= 0; --index) {
    const auto separator = static_cast<Separator>(index);
    if (separator != Separator::space && !head.rest().contains(kSeparatorMarks[index])) {
      continue;
    }
    TableSample sample(head.rest(), head.is_whole, separator, options);
    if (const double score = sample.score(); score > 0 && score >= best_score) {
      best = std::move(sample);
      best_score = score;
    }
  }
  return best;
}

/// The words of the comment above the data, as in "# year mean", if there is one for each column.
std::vector<std::string> names_in_comment(const TableSample& sample) {
  const auto is_word = [](std::string_view field) { return read_cell(field).kind == Cell::word; };
  // The comment need not have the separator of the data.
  for (const Separator separator :
       {Separator::tab, Separator::semicolon, Separator::comma, Separator::bar, Separator::space}) {
    RecordReader reader(sample.rows[sample.first_data].comment, separator);
    if (reader.next() && reader.fields().size() == sample.width &&
        std::ranges::all_of(reader.fields(), is_word)) {
      std::vector<std::string> names(reader.fields().begin(), reader.fields().end());
      return separator == Separator::space && reads_as_prose(names) ? std::vector<std::string>()
                                                                    : names;
    }
  }
  return {};
}

void name_columns(TableLayout& layout, const TableSample& sample, const TableOptions& options) {
  if (sample.header) {
    layout.names = sample.rows[*sample.header].texts;
    layout.names.insert(layout.names.begin(), sample.has_row_names ? 1 : 0, "");
  } else if (options.header != false) {
    layout.names = sample.listed_names.empty() ? names_in_comment(sample) : sample.listed_names;
  }
  layout.has_header = !layout.names.empty();
  if (!layout.has_header) {
    layout.names.resize(sample.width);
  }
  // Separators at the end of each line make no columns.
  std::size_t used = 1;
  for (std::size_t row = sample.first_data; row < sample.rows.size(); ++row) {
    used = std::max(used, sample.rows[row].used_width());
  }
  while (layout.names.size() > used && layout.names.back().empty()) {
    layout.names.pop_back();
  }
}

void note_skipped_rows(TableLayout& layout, const TableSample& sample, Index lines_before) {
  const std::size_t listed = sample.listed_names.empty() ? 0 : sample.width + 1;
  for (std::size_t row = 0; row < sample.first_data - listed; ++row) {
    if (row == sample.header) {
      continue;
    }
    if (layout.notes.size() == kMostSkipNotes) {
      layout.notes.push_back(fmt::format("more lines are skipped, and the data start at line {}",
                                         layout.lines_before_data + 1));
      return;
    }
    layout.notes.push_back(fmt::format("line {} is skipped as {}: {}",
                                       lines_before + sample.rows[row].lines_before + 1,
                                       sample.header && row > *sample.header ? "units" : "a title",
                                       printable(trimmed(sample.rows[row].raw))));
  }
}

}  // namespace

TableLayout find_layout(TextInput& input, const TableOptions& options) {
  if (options.skip_lines < 0) {
    throw OptionError(fmt::format("skip-lines = {}; it must be at least 0", options.skip_lines));
  }
  Head head = read_head(input, options.skip_lines);
  const auto declared = take_separator_line(head);
  const TableSample sample =
      best_sample(head, options.separator ? options.separator : declared, options);
  for (const SampleRow& row : sample.rows) {
    if (row.width() > kMostColumns) {
      refuse_line(input, head.lines + row.lines_before + 1,
                  fmt::format("has more columns than the limit of {}", kMostColumns));
    }
    if (!row.fault.empty()) {
      refuse_line(input, head.lines + row.lines_before + 1, row.fault);
    }
  }
  if (sample.first_data >= sample.rows.size()) {
    throw DataError(fmt::format("{} {}", input.name(),
                                !head.is_whole        ? "has a row that " + row_too_long()
                                : sample.rows.empty() ? "is empty"
                                                      : "has a header but no rows of data"));
  }
  const SampleRow& first = sample.rows[sample.first_data];
  TableLayout layout{.separator = sample.separator,
                     .data_offset = static_cast<std::size_t>(first.raw.data() - head.text.data()),
                     .lines_before_data = head.lines + first.lines_before};
  if (sample.may_have_header) {
    refuse_line(input, layout.lines_before_data + 1,
                "counts evenly, so it could be column names as well as data; say which with "
                "--header yes or --header no");
  }
  if (sample.header && sample.may_be_title) {
    const Index line = head.lines + sample.rows[*sample.header].lines_before + 1;
    refuse_line(input, line,
                fmt::format("and the next could each hold the columns' names; use --skip-lines {} "
                            "if this one is a title, or --header yes if it is the header",
                            line));
  }
  name_columns(layout, sample, options);
  note_skipped_rows(layout, sample, head.lines);
  return layout;
}

}  // namespace rbfn::internal
