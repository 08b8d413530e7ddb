#pragma once

#include <array>
#include <limits>
#include <span>
#include <string_view>

#include "rbfn/data/metrics.hpp"
#include "rbfn/models/model.hpp"
#include "rbfn/selection/settings.hpp"

namespace rbfn {

/// Stands for a figure that does not apply or is undefined. Files show it as empty or null.
inline constexpr double kUndefined = std::numeric_limits<double>::quiet_NaN();

/// A classifier's MSE is that of its outputs on a scale where a row's own class is +1 and the
/// others are -1. Precision, recall, F-score and the area under the ROC curve are plain means over
/// the classes.
enum class Metric {
  mse,
  rmse,
  mae,
  r_squared,
  accuracy,
  precision,
  recall,
  f_score,
  log_loss,
  auc
};
constexpr auto names_of(Metric /*tag*/) {
  return std::to_array<std::string_view>({"mse", "rmse", "mae", "r_squared", "accuracy",
                                          "precision", "recall", "f_score", "log_loss", "auc"});
}

constexpr bool is_error(Metric metric) {
  return metric <= Metric::mae || metric == Metric::log_loss;
}

[[nodiscard]] std::span<const Metric> metrics_of(Task task);

/// How a model did on some rows.
struct Scores {
  Vector values = Vector::Constant(names_of(Metric{}).size(), kUndefined);
  /// The number of rows, or their total weight.
  double rows = 0;
  /// What pooling needs: the first for regression, the second for a classifier.
  Vector sse_by_target{};
  Confusion confusion{};

  [[nodiscard]] double operator[](Metric metric) const {
    return values(static_cast<Index>(metric));
  }
  double& operator[](Metric metric) { return values(static_cast<Index>(metric)); }

  /// Sets the confusion matrix and the metrics that follow from it.
  void set_confusion(Confusion counts);
};

/// Scores what Model::scores gave for some rows against their targets y. `classes` are all labels
/// of the data, of which the model may know only some; they are empty for regression.
[[nodiscard]] Scores score_outputs(const Model& model, const MatrixView& outputs,
                                   const MatrixView& y, const VectorView& classes,
                                   const VectorView& weights = Vector());

}  // namespace rbfn
