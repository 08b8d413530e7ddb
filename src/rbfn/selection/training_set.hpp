#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "rbfn/data/rows.hpp"
#include "rbfn/network/encoding.hpp"
#include "rbfn/network/link.hpp"
#include "rbfn/selection/request.hpp"
#include "rbfn/solvers/solver.hpp"

namespace rbfn::internal {

/// How the rows of a source become those of a solver. Empty parts change nothing.
struct Preparation {
  Encoding encoding{};
  /// Some columns of y, and a link for each.
  std::vector<Index> targets{};
  std::vector<Link> links{};
  /// Rows of the source that get no weight, ascending.
  std::vector<Index> excluded{};
  /// By label, a factor on the weights of a class's rows.
  std::map<double, double> class_factors{};
  /// As estimate_missing_noise() gives it. A row's weight is divided by its noise_factors().
  Vector missing_noise{};
};

/// 1 + features . noise for each row.
[[nodiscard]] Vector noise_factors(const MatrixView& features, const Vector& noise);

/// What one reading of a source tells a fit, and the source as the solvers see it: features for x;
/// outputs for y, less `offset`; no rows of weight 0; and repeated rows merged, if the sample holds
/// them all. A classifier's outputs are 0/1 indicators.
class TrainingSet final : public RowSource {
 public:
  /// Throws DataError if the rows cannot be used. The source must outlive this.
  TrainingSet(const RowSource& source, const Request& request, Preparation preparation = {});

  void read(const BlockVisitor& visit) const override;

  /// With its encoding's inputs, its targets and its links filled in.
  [[nodiscard]] const Preparation& preparation() const { return preparation_; }

  [[nodiscard]] Index rows() const { return rows_; }
  /// The rows that read() gives.
  [[nodiscard]] Index solver_rows() const { return complete() ? distinct_.rows.size() : rows_; }
  [[nodiscard]] Index features() const { return sample_.x.cols(); }
  [[nodiscard]] Index outputs() const { return offset_.size(); }

  [[nodiscard]] const ColumnMoments& feature_moments() const { return features_; }
  [[nodiscard]] const Vector& output_variance() const { return output_variance_; }
  /// Of all rows, for regression.
  [[nodiscard]] const Vector& least_outputs() const { return least_outputs_; }
  /// The outputs' means if a tail can put them back, else 0. Without it a large mean costs digits.
  [[nodiscard]] const RowVector& offset() const { return offset_; }

  /// Ascending, and empty for regression.
  [[nodiscard]] const Vector& labels() const { return labels_; }
  [[nodiscard]] bool classifies() const { return labels_.size() > 0; }
  [[nodiscard]] std::optional<double> baseline_accuracy() const { return baseline_accuracy_; }

  /// All the rows, or a random sample of a size that depends on the request and the columns.
  [[nodiscard]] const Rows& sample() const { return sample_; }
  /// Its weights as the source has them.
  [[nodiscard]] Vector sample_weights() const;
  /// Its targets or labels, as the source has them.
  [[nodiscard]] const Matrix& sample_targets() const { return sample_targets_; }
  [[nodiscard]] const MergedRows& distinct() const { return distinct_; }
  [[nodiscard]] bool complete() const { return sample_.size() == rows_; }
  /// The scatter that merging has hidden from the solvers.
  [[nodiscard]] Vector hidden_scatter() const;
  /// The row of the source, counted from 0.
  [[nodiscard]] Index source_row(Index sample_row) const;

  /// Those of the solver's rows that are in memory, and the extras that keep their residuals.
  [[nodiscard]] const Rows& held() const { return complete() ? distinct_.rows : sample_; }
  [[nodiscard]] Extras keeping_held_rows() const;
  /// From a matrix with a row for each held row to one with a row for each of the sample's.
  [[nodiscard]] Matrix for_sample(const Matrix& of_held) const {
    return complete() ? of_held(distinct_.merged_into, Eigen::indexing::all) : of_held;
  }

  /// Up to `count` distinct rows, drawn without regard to the order in which the rows came.
  [[nodiscard]] Rows draw(Index count, std::uint32_t seed) const;
  [[nodiscard]] std::vector<Index> draw_indices(Index count, std::uint32_t seed) const;

 private:
  /// Visits the rows that count, with their features, and their targets or labels. `skipped` gets,
  /// for each other row, the number of rows that counted before it.
  void read_prepared(const BlockVisitor& visit, std::vector<Index>& skipped) const;
  void take_classes(const std::map<double, double>& class_weights);
  [[nodiscard]] Matrix uncentered(const MatrixView& y) const;
  [[nodiscard]] Matrix centered(const MatrixView& y) const;

  const RowSource& source_;
  Preparation preparation_;
  Index rows_ = 0;
  ColumnMoments features_;
  Vector output_variance_;
  Vector least_outputs_;
  RowVector offset_;
  Vector labels_;
  std::optional<double> baseline_accuracy_;
  Rows sample_;
  Matrix sample_targets_;
  /// For each row of the sample, its position among the rows that count.
  std::vector<Index> positions_;
  std::vector<Index> skipped_;
  MergedRows distinct_;
};

}  // namespace rbfn::internal
