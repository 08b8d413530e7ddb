#pragma once

#include <string>
#include <vector>

#include "rbfn/data/dataset.hpp"
#include "rbfn/io/model_file.hpp"
#include "rbfn/io/output_file.hpp"

namespace rbfn::cli {

/// What `predict` writes beside the predictions.
struct PredictionColumns {
  bool inputs = false;
  bool probabilities = false;
  bool deviation = false;
  bool interval = false;
  bool gradient = false;
};

/// Writes one row of CSV for each row of a table. A row that lacks a needed input gets NA.
class PredictionTable {
 public:
  /// Throws if the model cannot give the columns.
  PredictionTable(const SavedModel& saved, PredictionColumns columns);

  void write(const Table& table, const Selection& inputs, const Cells& cells, OutputFile& output);

  /// The predictions, where a class is its index, then the other columns; and their names.
  [[nodiscard]] Matrix evaluate(const MatrixView& x) const;
  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }

  /// Once the table has been read: keeps the names of its incomplete columns and unseen categories.
  void note_causes(const Table& table, const Selection& inputs);

  /// What the user should know of the rows so far.
  [[nodiscard]] std::vector<std::string> notes() const;

 private:
  /// How many rows get NA, lie far outside the training rows, have a new category, or get a value
  /// though they lack an input.
  using Counts = Eigen::Array<Index, 4, 1>;

  [[nodiscard]] Counts count_unusual(const Matrix& x, Index rows) const;
  [[nodiscard]] std::string header(const Table& table) const;

  [[nodiscard]] Matrix evaluate(const Table& table, const Dataset& data) const;
  [[nodiscard]] std::string rows_text(const Dataset& data, const MatrixView& values,
                                      const Cells& cells, Index first, Index count) const;

  const SavedModel& saved_;
  PredictionColumns columns_;
  std::vector<std::string> names_;
  std::vector<std::string> classes_;
  /// The columns of x that have a derivative, which categories do not.
  std::vector<Index> numeric_inputs_;
  /// For each column of x, where "far outside" begins.
  RowVector least_near_;
  RowVector most_near_;
  Counts counts_ = Counts::Zero();
  std::string incomplete_columns_;
  std::string unseen_categories_;
};

}  // namespace rbfn::cli
