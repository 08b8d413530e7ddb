#include "cli/prediction_table.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cli/class_names.hpp"
#include "rbfn/core/error.hpp"
#include "rbfn/core/parallel.hpp"
#include "rbfn/data/metrics.hpp"
#include "rbfn/tables/csv_text.hpp"
#include "rbfn/tables/text.hpp"

namespace rbfn::cli {

PredictionTable::PredictionTable(const SavedModel& saved, PredictionColumns columns)
    : saved_(saved), columns_(columns) {
  const auto& classes = saved.model.classes();
  if (classes ? columns.deviation || columns.gradient : columns.probabilities) {
    throw OptionError(classes ? "--deviation and --gradient need a regression model; a classifier "
                                "has --probabilities"
                              : "--probabilities needs a classifier; a regression model has "
                                "--deviation");
  }
  if (columns.deviation && !saved.model.network().has_deviation()) {
    throw DataError(
        "this model has no deviations; fit it with a positive definite kernel such as gaussian "
        "and, if it has fewer centres than rows, with --keep-deviation");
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
  if (columns.deviation) {
    // The first deviation factors a matrix, which should have all of the threads.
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
  const Index step = std::min(kRowsPerItem, rows_per_block(inputs.schema));
  const Index items =
      std::max<Index>(thread_count(), kMostValuesAtOnce / step / std::ssize(names_));
  for (Index start = 0; start < cells.rows; start += items * step) {
    const Index rows = std::min(items * step, cells.rows - start);
    std::vector<std::pair<std::string, Index>> parts(block_count(rows, step));
    parallel_blocks(rows, step, [&](Index first, Index count) {
      const Dataset data = encode(table, inputs, cells, start + first, count);
      parts[first / step] = {rows_text(data, evaluate(table, data), cells, start + first, count),
                             count - data.x.rows()};
    });
    if (cells.first_row + start == 0) {
      output.write(header(table));
    }
    for (const auto& [text, skipped] : parts) {
      output.write(text);
      skipped_rows_ += skipped;
    }
  }
}

}  // namespace rbfn::cli
