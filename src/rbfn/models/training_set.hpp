#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "rbfn/data/row_source.hpp"
#include "rbfn/data/rows.hpp"
#include "rbfn/data/scaling.hpp"
#include "rbfn/models/options.hpp"
#include "rbfn/solvers/error_sums.hpp"

namespace rbfn {

/// What one reading of a source tells a fit, and the source as the solvers see it: without rows of
/// weight 0, with labels as 0/1 indicators, with `offset` taken off the targets, and with repeated
/// rows merged if the sample holds them all.
class TrainingSet final : public RowSource {
 public:
  /// Throws DataError if the rows cannot be used. The source must outlive this.
  TrainingSet(const RowSource& source, const FitOptions& options);

  void read(const BlockVisitor& visit) const override;

  [[nodiscard]] Index rows() const { return rows_; }
  /// The rows that read() gives.
  [[nodiscard]] Index solver_rows() const { return complete() ? distinct_.rows.size() : rows_; }
  [[nodiscard]] Index inputs() const { return sample_.x.cols(); }
  [[nodiscard]] Index outputs() const { return offset_.size(); }
  [[nodiscard]] const ColumnMoments& input_moments() const { return inputs_; }
  [[nodiscard]] const Vector& target_variance() const { return target_variance_; }
  /// The targets' means if a tail can put them back, else 0. Without it a large mean costs digits.
  [[nodiscard]] const RowVector& offset() const { return offset_; }
  [[nodiscard]] LooSample with_offset(LooSample sample) const;
  /// Ascending, and empty for regression.
  [[nodiscard]] const Vector& labels() const { return labels_; }

  [[nodiscard]] std::optional<double> baseline_accuracy() const { return baseline_accuracy_; }

  /// All the rows, or a random sample of a size that depends on the number of centres alone.
  [[nodiscard]] const Rows& sample() const { return sample_; }
  [[nodiscard]] const MergedRows& distinct() const { return distinct_; }
  [[nodiscard]] bool complete() const { return sample_.size() == rows_; }
  /// The scatter that merging has hidden from the solvers.
  [[nodiscard]] Vector hidden_scatter() const;
  /// The place in the source, counted from 1, of a row of the sample.
  [[nodiscard]] Index row_number(Index sample_row) const { return places_[sample_row] + 1; }

  /// Up to `count` distinct rows, drawn without regard to the order in which the rows came.
  [[nodiscard]] Rows draw(Index count, std::uint32_t seed) const;

 private:
  [[nodiscard]] Matrix encoded(const MatrixView& y) const;

  const RowSource& source_;
  Index rows_ = 0;
  ColumnMoments inputs_;
  Vector target_variance_;
  RowVector offset_;
  Vector labels_;
  std::optional<double> baseline_accuracy_;
  Rows sample_;
  std::vector<Index> places_;
  MergedRows distinct_;
};

/// Throws DataError unless the block's parts have the same rows, and columns.
void check_shapes(const RowBlock& block);

}  // namespace rbfn
