#pragma once

#include <optional>
#include <span>
#include <vector>

#include "rbfn/core/matrix.hpp"

namespace rbfn {

/// Errors over every cell of a rows x targets matrix, as scikit-learn defines them.
struct RegressionMetrics {
  double sse = 0;
  double mse = 0;
  double rmse = 0;
  double mae = 0;
  double max_error = 0;
  Vector sse_by_target{};
  /// The largest 100 |error| / |actual|. Unset if an actual value is 0.
  std::optional<double> max_percentage_error{};
  /// The mean over the targets of 1 - SSE / (sum of squares about the target's mean). Unset if a
  /// target is constant, as it is in a single row.
  std::optional<double> r_squared{};
};

/// A weight of 2 counts a row twice, and empty weights are all 1. Throws DataError if the shapes
/// differ, there are no rows, or a value is not finite.
[[nodiscard]] RegressionMetrics regression_metrics(const MatrixView& actual,
                                                   const MatrixView& predicted,
                                                   const VectorView& weights = Vector());

/// The weighted sum of squares of each column about its weighted mean: exactly 0 if it is constant.
[[nodiscard]] Vector sums_of_squares(const MatrixView& values, const VectorView& weights);

/// The mean over the targets of 1 - sse / total. Unset if a total is 0.
[[nodiscard]] std::optional<double> r_squared(const VectorView& sse, const VectorView& totals);

/// The number of cells whose absolute error is at most `tolerance`.
[[nodiscard]] Index count_within(const MatrixView& actual, const MatrixView& predicted,
                                 double tolerance);

/// Weighted counts, with a row for each actual class and a column for each predicted one.
using Confusion = Matrix;

/// The different values among the labels, ascending.
[[nodiscard]] Vector distinct_labels(const VectorView& labels);

/// The position of each label in `classes`, which is ascending. Throws DataError if one is absent.
[[nodiscard]] std::vector<Index> class_indices(const VectorView& labels, const VectorView& classes);

[[nodiscard]] Confusion confusion_matrix(const VectorView& actual, const VectorView& predicted,
                                         const VectorView& classes,
                                         const VectorView& weights = Vector());

/// A ratio of 0 / 0 counts as 0, as in scikit-learn.
struct ClassScores {
  double precision = 0;
  double recall = 0;
  double f_score = 0;
};

struct ClassificationMetrics {
  double accuracy = 0;
  std::vector<ClassScores> per_class{};
  /// The plain mean over the classes that occur or are predicted.
  ClassScores macro{};
};

[[nodiscard]] ClassificationMetrics classification_metrics(const Confusion& confusion);

/// The weighted mean of minus the logarithm of the probability that each row's class got, which
/// counts as at least 1e-15. `classes` are columns of `probabilities`.
[[nodiscard]] double log_loss(std::span<const Index> classes, const MatrixView& probabilities,
                              const VectorView& weights = Vector());

/// The area under the ROC curve of each class against the rest, as a plain mean over the classes
/// that occur. Unset if only one does.
[[nodiscard]] std::optional<double> area_under_roc(std::span<const Index> classes,
                                                   const MatrixView& probabilities,
                                                   const VectorView& weights = Vector());

}  // namespace rbfn
