#include "cli/prediction_table.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cli/class_names.hpp"
#include "rbfn/core/error.hpp"
#include "rbfn/core/parallel.hpp"
#include "rbfn/data/metrics.hpp"
#include "rbfn/tables/csv_text.hpp"
#include "rbfn/tables/table_checks.hpp"
#include "rbfn/tables/text.hpp"

namespace rbfn::cli {

namespace {

/// How a network encodes the input that has this first column of x.
const ColumnEncoding* encoding_of(const Model& model, Index column) {
  const auto* const network = std::get_if<Network>(&model.function());
  for (const ColumnEncoding& one : network == nullptr ? std::span<const ColumnEncoding>()
                                                      : network->parameters().encoding.columns) {
    if (one.column == column) {
      return &one;
    }
  }
  return nullptr;
}

/// A quarter of the training range beyond it on each side. What wraps around has no outside.
std::pair<RowVector, RowVector> near_ranges(const SavedModel& saved) {
  constexpr double kReach = 0.25;
  std::pair<RowVector, RowVector> ends{RowVector::Constant(saved.schema.width(), -HUGE_VAL),
                                       RowVector::Constant(saved.schema.width(), HUGE_VAL)};
  for (Index column = 0; const Variable& input : saved.schema.inputs) {
    const ColumnEncoding* const encoding = encoding_of(saved.model, column);
    if (input.least < input.greatest && input.type != ColumnType::text &&
        (encoding == nullptr || encoding->kind == ColumnEncoding::Kind::number)) {
      ends.first(column) = input.least - kReach * (input.greatest - input.least);
      ends.second(column) = input.greatest + kReach * (input.greatest - input.least);
    }
    column += input.width();
  }
  return ends;
}

}  // namespace

PredictionTable::PredictionTable(const SavedModel& saved, PredictionColumns columns)
    : saved_(saved), columns_(columns) {
  const auto& classes = saved.model.classes();
  std::tie(least_near_, most_near_) = near_ranges(saved);
  const bool needs_deviation = columns.deviation || columns.interval;
  if (classes ? needs_deviation || columns.gradient : columns.probabilities) {
    throw OptionError(
        classes ? "--deviation, --interval and --gradient need a regression model; a classifier "
                  "has --probabilities"
                : "--probabilities needs a classifier; a regression model has "
                  "--deviation");
  }
  if (needs_deviation && !saved.model.network().has_deviation()) {
    throw DataError(
        "this model has no deviations; fit it with a positive definite kernel such as gaussian "
        "and, if it has fewer centres than rows, without --no-loo or with --keep-deviation");
  }
  const auto& targets = saved.schema.targets;
  for (const Variable& target : targets) {
    names_.push_back(target.name);
  }
  classes_ = classes ? class_names(*classes) : classes_;
  for (std::size_t index = 0; columns.probabilities && index < classes_.size(); ++index) {
    names_.push_back("p_" + classes_[index]);
  }
  for (std::size_t index = 0; columns.deviation && index < targets.size(); ++index) {
    names_.push_back(targets[index].name + "_sd");
  }
  for (const char* end : {"_low", "_high"}) {
    for (std::size_t index = 0; columns.interval && index < targets.size(); ++index) {
      names_.push_back(targets[index].name + end);
    }
  }
  for (std::size_t index = 0; columns.gradient && index < targets.size(); ++index) {
    numeric_inputs_.clear();
    Index column = 0;
    for (const Variable& input : saved.schema.inputs) {
      if (input.type != ColumnType::text) {
        names_.push_back(fmt::format("d_{}/d_{}", targets[index].name, input.name));
        numeric_inputs_.push_back(column);
      }
      column += input.width();
    }
  }
  // The first prediction may build fast sums, and the first deviation factors a matrix. Both should
  // have all of the threads.
  static_cast<void>(saved.model.predict(Matrix(0, saved.model.inputs())));
  if (needs_deviation) {
    static_cast<void>(saved.model.deviation(Matrix(0, saved.model.inputs())));
  }
}

std::string PredictionTable::header(const Table& table) const {
  CsvText csv;
  std::vector<std::string> kept;
  for (std::size_t column = 0; columns_.inputs && column < table.columns.size(); ++column) {
    csv.cell(table.columns[column].name);
    kept.push_back(text_key(table.columns[column].name));
  }
  for (std::string name : names_) {
    while (std::ranges::count(kept, text_key(name)) > 0) {
      name += "_predicted";
    }
    csv.cell(name);
  }
  return csv.row().str();
}

Matrix PredictionTable::evaluate(const MatrixView& x) const {
  const Model& model = saved_.model;
  Matrix values(x.rows(), names_.size());
  Index filled = 0;
  const auto append = [&](const MatrixView& part) {
    values.middleCols(filled, part.cols()) = part;
    filled += part.cols();
  };
  append(model.predict(x));
  if (const auto& classes = model.classes()) {
    std::ranges::copy(class_indices(values.col(0), classes->labels), values.data());
  }
  if (columns_.probabilities) {
    append(model.probabilities(x));
  }
  if (columns_.deviation) {
    append(model.deviation(x));
  }
  if (columns_.interval) {
    const Interval interval = model.interval(x);
    append(interval.low);
    append(interval.high);
  }
  for (Index target = 0; columns_.gradient && target < std::ssize(saved_.schema.targets);
       ++target) {
    append(model.gradient(x, target)(Eigen::indexing::all, numeric_inputs_));
  }
  return values;
}

/// The library counts the rows of one block, so find the line that it means.
Matrix PredictionTable::evaluate(const Table& table, const Dataset& data) const {
  try {
    return data.rows.empty() ? Matrix() : evaluate(data.x);
  } catch (const NumericalError& error) {
    if (const std::optional<Index> row = error.row()) {
      throw NumericalError(
          fmt::format("{}: line {} is so far from the training rows that its prediction overflows",
                      table.source, table.line_of(data.rows[*row])));
    }
    throw;
  }
}

std::string PredictionTable::rows_text(const Dataset& data, const MatrixView& values,
                                       const Cells& cells, Index first, Index count) const {
  CsvText csv;
  Index next = 0;
  for (Index row = first; row < first + count; ++row) {
    if (columns_.inputs) {
      csv.raw(cells.text[row]);
    }
    const bool is_complete = next < values.rows() && data.rows[next] == cells.first_row + row;
    for (Index column = 0; column < std::ssize(names_); ++column) {
      if (!is_complete) {
        // An empty line would vanish in most readers.
        csv.raw("NA");
      } else if (column == 0 && !classes_.empty()) {
        csv.cell(classes_[static_cast<std::size_t>(values(next, 0))]);
      } else {
        csv.cell(values(next, column));
      }
    }
    next += is_complete ? 1 : 0;
    csv.row();
  }
  return csv.str();
}

void PredictionTable::write(const Table& table, const Selection& inputs, const Cells& cells,
                            OutputFile& output) {
  constexpr Index kRowsPerItem = 256;
  constexpr Index kMostValuesAtOnce = 1 << 19;
  // Fast sums gain where many points share a leaf.
  constexpr Index kRowsPerFastItem = 1 << 14;
  const auto* const network = std::get_if<Network>(&saved_.model.function());
  const bool sums_fast =
      network != nullptr && network->parameters().expansions[0].terms[0].tolerance > 0;
  const Index step =
      sums_fast ? kRowsPerFastItem : std::min(kRowsPerItem, rows_per_block(inputs.schema));
  const Index items =
      std::max<Index>(thread_count(), kMostValuesAtOnce / step / std::ssize(names_));
  for (Index start = 0; start < cells.rows; start += items * step) {
    const Index rows = std::min(items * step, cells.rows - start);
    std::vector<std::pair<std::string, Counts>> parts(block_count(rows, step));
    parallel_blocks(rows, step, [&](Index first, Index count) {
      const Dataset data = encode(table, inputs, cells, start + first, count);
      parts[first / step] = {rows_text(data, evaluate(table, data), cells, start + first, count),
                             count_unusual(data.x, count)};
    });
    if (cells.first_row + start == 0) {
      output.write(header(table));
    }
    for (const auto& [text, counts] : parts) {
      output.write(text);
      counts_ += counts;
    }
  }
}

PredictionTable::Counts PredictionTable::count_unusual(const Matrix& x, Index rows) const {
  Eigen::Array<bool, Eigen::Dynamic, 1> is_far =
      Eigen::Array<bool, Eigen::Dynamic, 1>::Zero(x.rows());
  auto is_new = is_far;
  for (Index column = 0; const Variable& input : saved_.schema.inputs) {
    is_far = is_far || x.col(column).array() < least_near_(column) ||
             x.col(column).array() > most_near_(column);
    if (input.admits_new) {
      is_new = is_new || x.middleCols(column, input.width()).rowwise().sum().array() == 0;
    }
    column += input.width();
  }
  return {rows - x.rows(), is_far.count(), is_new.count(), incomplete_rows(x)};
}

void PredictionTable::note_causes(const Table& table, const Selection& inputs) {
  incomplete_columns_ = list_incomplete_inputs(table, inputs.schema);
  unseen_categories_ = list_unseen_categories(table, inputs.schema);
}

std::vector<std::string> PredictionTable::notes() const {
  std::vector<std::string> notes;
  const auto add = [&](Index rows, std::string_view before, std::string_view after) {
    if (rows > 0) {
      notes.push_back(fmt::format("{}{}{}", before, counted(rows, "row"), after));
    }
  };
  add(counts_(0), "wrote NA for ", " with a missing input" + incomplete_columns_);
  add(counts_(3), "predicted ", " with a missing input from the training rows that lacked it too");
  add(counts_(1), "extrapolated for ", " far outside the range of the training data");
  add(counts_(2), "took a category that the model has not seen as an average one in ",
      unseen_categories_);
  return notes;
}

}  // namespace rbfn::cli
