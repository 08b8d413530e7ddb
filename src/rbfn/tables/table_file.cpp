#include "rbfn/tables/table_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <utility>

#include "rbfn/core/error.hpp"
#include "rbfn/core/large_matrix.hpp"
#include "rbfn/core/parallel.hpp"
#include "rbfn/tables/column_verdict.hpp"
#include "rbfn/tables/record_reader.hpp"
#include "rbfn/tables/table_block.hpp"
#include "rbfn/tables/table_layout.hpp"
#include "rbfn/tables/text_input.hpp"

namespace rbfn {
namespace {

constexpr std::size_t kUnlimited = std::numeric_limits<std::size_t>::max();
constexpr std::size_t kBlockBytes = 1 << 18;
constexpr std::size_t kSurveyedOfPipe = TextInput::kKeptInMemory / 2;

/// Cuts the text into blocks of whole records, at places that depend on the text alone.
class BlockCutter {
 public:
  BlockCutter(TextInput& input, const TableLayout& layout, std::size_t limit)
      : input_(input), layout_(layout), offset_(layout.data_offset), limit_(limit) {}

  /// Fills as many of the texts as it can, and returns how many.
  std::size_t fill(std::vector<std::string>& texts) {
    std::size_t count = 0;
    while (count < texts.size() && !ended_ && bytes_cut() < limit_) {
      cut(texts[count++]);
    }
    return count;
  }

  [[nodiscard]] bool ended() const { return ended_; }
  [[nodiscard]] std::size_t bytes_cut() const { return offset_ - layout_.data_offset; }

 private:
  void cut(std::string& text) {
    text = rest_;
    // Wide tables get longer blocks, so that the work for each column stays small beside the cells.
    for (std::size_t more = std::max(kBlockBytes, 64 * layout_.names.size());; more = text.size()) {
      const std::size_t added = input_.append_to(text, offset_, more);
      offset_ += added;
      ended_ = added < more;
      const std::size_t whole =
          ended_ ? text.size() : whole_records_length(text, layout_.separator);
      if (whole > 0) {
        rest_.assign(text, whole);
        text.resize(whole);
        return;
      }
      // The parser refuses a row that has no end within the limit.
      if (ended_ || text.size() > kLongestRow) {
        ended_ = true;
        return;
      }
    }
  }

  TextInput& input_;
  const TableLayout& layout_;
  std::size_t offset_;
  std::size_t limit_;
  std::string rest_;
  bool ended_ = false;
};

}  // namespace

class TableFile::Reader {
 public:
  Reader(std::unique_ptr<TextInput> input, const TableOptions& options)
      : options_(options),
        input_(std::move(input)),
        layout_(find_layout(*input_, options)),
        categorical_(layout_.names.size()) {
    table = {.source = input_->name(),
             .has_header = layout_.has_header,
             .exact_labels = options.exact_labels,
             .notes = layout_.notes};
    for (const std::string& name : layout_.names) {
      table.columns.push_back(
          {.name = name.empty() ? fmt::format("column{}", table.columns.size() + 1) : name,
           .named = !name.empty()});
    }
    for (const std::string& name : options.categorical) {
      categorical_[table.require("categorical", name)] = true;
    }
  }

  [[nodiscard]] Separator separator() const { return layout_.separator; }

  void survey(const SurveyPlan& plan) {
    plan_ = plan;
    format_ = {.separator = layout_.separator,
               .forms = std::vector(table.columns.size(), ColumnForm::first_reading),
               .missing = options_.missing};
    if (!plan.columns.empty()) {
      read_only(plan.columns);
    }
    for (const std::size_t column : plan.categorical) {
      categorical_[column] = true;
    }
    // The first block nearly always shows the forms that the whole file will.
    survey_up_to(1);
    if (!update_forms() || !is_complete_) {
      const std::size_t limit = plan.read_once && !input_->size() ? kSurveyedOfPipe : kUnlimited;
      do {
        survey_up_to(limit);
      } while (!update_forms());
    }
    describe();
  }

  void read(const std::function<void(const Cells&)>& visit) {
    if (table.cells.rows == table.rows && is_complete_ && !plan_.keep_text) {
      visit(table.cells);
      return;
    }
    format_.keep_text = plan_.keep_text;
    if (!is_complete_) {
      read_and_survey(visit);
      return;
    }
    const auto before = fingerprint();
    parse_up_to(kUnlimited, false,
                [&](const Cells& cells, std::size_t /*bytes*/) { visit(cells); });
    if (fingerprint() != before) {
      throw DataError(fmt::format("{} changed while it was being read", table.source));
    }
  }

  void read_only(const std::vector<std::size_t>& columns) {
    std::vector forms(format_.forms.size(), ColumnForm::skipped);
    for (const std::size_t column : columns) {
      forms[column] = format_.forms[column];
    }
    format_.forms = forms;
  }

  Table table;

 private:
  using Joined = std::function<void(const Cells& cells, std::size_t bytes_so_far)>;

  /// Parses the rows in the current forms, a few blocks for each thread at a time. Returns whether
  /// it reached the end. One thread reads the next batch meanwhile, and if `use` needs no threads
  /// of its own, one uses the last batch.
  bool parse_up_to(std::size_t limit, bool is_use_serial, const Joined& use) {
    constexpr std::size_t kMostBlocks = 32;
    const auto size = std::min<std::size_t>(4 * thread_count(), kMostBlocks);
    std::array<std::vector<std::string>, 2> texts{std::vector<std::string>(size),
                                                  std::vector<std::string>(size)};
    std::array<std::vector<TableBlock>, 2> blocks{std::vector<TableBlock>(size),
                                                  std::vector<TableBlock>(size)};
    BlockCutter cutter(*input_, layout_, limit);
    tallies_.assign(table.columns.size(), {});
    table.line_jumps.clear();
    rows_ = 0;
    lines_ = layout_.lines_before_data;
    std::size_t bytes = 0;
    std::size_t unused = 0;
    const auto use_parsed = [&] {
      for (TableBlock& block : std::span(blocks[1]).first(std::exchange(unused, 0))) {
        bytes += block.bytes;
        join(block);
        if (block.cells.rows > 0) {
          use(block.cells, bytes);
        }
      }
    };
    for (std::size_t count = cutter.fill(texts[0]); count > 0;) {
      std::size_t next_count = 0;
      const std::ptrdiff_t chores = cutter.ended() && unused == 0 ? 0 : 2;
      parallel_for(chores + static_cast<std::ptrdiff_t>(count), [&](std::ptrdiff_t item) {
        if (item >= chores) {
          blocks[0][item - chores].parse(texts[0][item - chores], format_);
        } else if (item == 0) {
          use_parsed();
        } else {
          next_count = cutter.fill(texts[1]);
        }
      });
      std::swap(texts[0], texts[1]);
      std::swap(blocks[0], blocks[1]);
      unused = std::exchange(count, next_count);
      if (!is_use_serial || count == 0) {
        use_parsed();
      }
    }
    return cutter.ended();
  }

  /// Gives the block its place in the table, and its labels their indices there.
  void join(TableBlock& block) {
    if (!block.fault.empty()) {
      throw DataError(
          fmt::format("{}: line {} {}", table.source, lines_ + block.lines + 1, block.fault));
    }
    for (const auto& [row, line] : block.line_jumps) {
      if (table.line_of(rows_ + row) != lines_ + line + 1) {
        table.line_jumps.emplace_back(rows_ + row, lines_ + line + 1);
      }
    }
    for (std::size_t column = 0; column < tallies_.size() && block.cells.rows > 0; ++column) {
      tallies_[column].append(block.tallies[column], rows_);
      std::vector<double> indices;
      for (const auto& [spelling, cells] : block.labels[column]) {
        indices.push_back(books_[column].add(spelling, cells, options_.exact_labels,
                                             table.columns[column].labels));
      }
      for (double& value : indices.empty() ? indices : block.cells.values[column]) {
        value = std::isnan(value) ? value : indices[static_cast<std::size_t>(value)];
      }
    }
    if (block.cells.rows > 0) {
      last_row_ = block.last_row;
    }
    block.cells.first_row = rows_;
    rows_ += block.cells.rows;
    lines_ += block.lines;
  }

  void forget_labels() {
    books_.assign(table.columns.size(), {});
    for (Column& column : table.columns) {
      column.labels.clear();
    }
  }

  void survey_up_to(std::size_t limit) {
    forget_labels();
    table.cells = {};
    is_complete_ = parse_up_to(limit, true, [&](const Cells& cells, std::size_t bytes) {
      const auto size = static_cast<double>(input_->size().value_or(0));
      const double done = limit == kUnlimited && size > 0 ? static_cast<double>(bytes) / size : 1;
      hold(cells, done);
      if (done < 1) {
        report(options_.progress, "reading", done);
      }
    });
    report(options_.progress, "reading", 1);
  }

  /// Adds the cells to those held, unless all of them look like being too many.
  void hold(const Cells& cells, double share_read) {
    Cells& held = table.cells;
    const auto expected_rows = static_cast<std::size_t>(static_cast<double>(rows_) / share_read);
    if (held.rows != cells.first_row ||
        expected_rows > plan_.most_bytes_held / sizeof(double) / cells.values.size()) {
      held = {};
      return;
    }
    held.values.resize(cells.values.size());
    for (std::size_t column = 0; column < cells.values.size(); ++column) {
      std::vector<double>& values = held.values[column];
      // Memory that is reserved and never written costs nothing.
      if (values.capacity() < values.size() + cells.values[column].size()) {
        values.reserve(expected_rows + expected_rows / 2);
        prefer_huge_pages(values.data(), expected_rows * sizeof(double));
      }
      values.append_range(cells.values[column]);
    }
    held.rows += cells.rows;
  }

  [[nodiscard]] ColumnJudge judge() const {
    return {tallies_, categorical_, options_, layout_.separator};
  }

  /// Returns whether the forms in use are those that the cells call for.
  bool update_forms() {
    const ColumnJudge verdict = judge();
    const std::vector<ColumnForm> before = format_.forms;
    for (std::size_t column = 0; column < before.size(); ++column) {
      if (before[column] != ColumnForm::skipped) {
        format_.forms[column] = verdict.form(column);
      }
    }
    return format_.forms == before;
  }

  void describe() {
    table.rows = rows_;
    const ColumnJudge verdict = judge();
    for (std::size_t column = 0; column < table.columns.size(); ++column) {
      if (format_.forms[column] != ColumnForm::skipped) {
        verdict.describe(table, column, books_[column]);
      }
    }
    if (RecordReader last(last_row_, layout_.separator); is_complete_ && last.next()) {
      refuse_totals_row(table, tallies_, books_, last.fields());
    }
  }

  void read_and_survey(const std::function<void(const Cells&)>& visit) {
    const Index surveyed = table.rows;
    input_->stop_keeping();
    parse_up_to(kUnlimited, false, [&](const Cells& cells, std::size_t /*bytes*/) {
      if (rows_ > surveyed) {
        if (!update_forms()) {
          throw DataError(fmt::format(
              "{}: from about line {}, numbers or dates are written in another way than above; "
              "give the data as a file, or use --decimal or --date-order",
              table.source, table.line_of(cells.first_row)));
        }
        describe();
      }
      visit(cells);
    });
  }

  [[nodiscard]] std::vector<std::pair<Index, double>> fingerprint() const {
    std::vector<std::pair<Index, double>> marks;
    for (std::size_t column = 0; column < tallies_.size(); ++column) {
      if (const ColumnTally& tally = tallies_[column];
          format_.forms[column] != ColumnForm::skipped) {
        marks.emplace_back(tally.values.count, std::isnan(tally.values.sum) ? 0 : tally.values.sum);
      }
    }
    return marks;
  }

  TableOptions options_;
  std::unique_ptr<TextInput> input_;
  TableLayout layout_;
  std::vector<bool> categorical_;
  SurveyPlan plan_;
  BlockFormat format_;
  bool is_complete_ = false;

  std::vector<ColumnTally> tallies_;
  std::vector<LabelBook> books_;
  std::string last_row_;
  Index rows_ = 0;
  Index lines_ = 0;
};

TableFile::TableFile(const std::filesystem::path& path, const TableOptions& options)
    : TableFile(std::make_unique<TextInput>(path, options.encoding), options) {}

TableFile::TableFile(std::unique_ptr<TextInput> input, const TableOptions& options)
    : reader_(std::make_unique<Reader>(std::move(input), options)) {}

TableFile::~TableFile() = default;

void TableFile::survey(const SurveyPlan& plan) { reader_->survey(plan); }

const Table& TableFile::table() const { return reader_->table; }

Table TableFile::release() && { return std::move(reader_->table); }

Separator TableFile::separator() const { return reader_->separator(); }

void TableFile::read_only(const std::vector<std::size_t>& columns) { reader_->read_only(columns); }

void TableFile::read(const std::function<void(const Cells&)>& visit) { reader_->read(visit); }

}  // namespace rbfn
