#include "rbfn/validation/scores.hpp"

#include <algorithm>
#include <utility>

#include "rbfn/selection/calibration.hpp"

namespace rbfn {
namespace {

Scores score_classifier(const Classes& model, const MatrixView& outputs, const VectorView& labels,
                        const VectorView& classes, const VectorView& weights) {
  const Vector& known = model.labels;
  const Matrix logits = model.logits(outputs);
  const std::vector<Index> actual = class_indices(labels, classes);
  Matrix signs = Matrix::Constant(labels.size(), classes.size(), -1);
  Matrix estimates = signs;
  estimates(Eigen::indexing::all, class_indices(known, classes)) = 2 * outputs.array() - 1;
  Vector predicted(labels.size());
  for (Index row = 0; row < labels.size(); ++row) {
    signs(row, actual[row]) = 1;
    Index best = 0;
    logits.row(row).maxCoeff(&best);
    predicted(row) = known(best);
  }
  Scores scores;
  scores[Metric::mse] = regression_metrics(signs, estimates, weights).mse;
  Matrix probabilities = Matrix::Zero(labels.size(), classes.size());
  probabilities(Eigen::indexing::all, class_indices(known, classes)) = softmax(logits);
  scores[Metric::log_loss] = log_loss(actual, probabilities, weights);
  scores[Metric::auc] = area_under_roc(actual, probabilities, weights).value_or(kUndefined);
  scores.set_confusion(confusion_matrix(labels, predicted, classes, weights));
  return scores;
}

}  // namespace

std::span<const Metric> metrics_of(Task task) {
  static constexpr std::array kRegression{Metric::mse, Metric::rmse, Metric::mae,
                                          Metric::r_squared};
  static constexpr std::array kClassification{Metric::accuracy, Metric::precision, Metric::recall,
                                              Metric::f_score,  Metric::mse,       Metric::log_loss,
                                              Metric::auc};
  if (task == Task::regression) {
    return kRegression;
  }
  return kClassification;
}

void Scores::set_confusion(Confusion counts) {
  confusion = std::move(counts);
  rows = confusion.sum();
  const ClassificationMetrics metrics = classification_metrics(confusion);
  (*this)[Metric::accuracy] = metrics.accuracy;
  (*this)[Metric::precision] = metrics.macro.precision;
  (*this)[Metric::recall] = metrics.macro.recall;
  (*this)[Metric::f_score] = metrics.macro.f_score;
}

Scores score_outputs(const Model& model, const MatrixView& outputs, const MatrixView& y,
                     const VectorView& classes, const VectorView& weights) {
  if (const auto& known = model.classes()) {
    return score_classifier(*known, outputs, y.col(0), classes, weights);
  }
  const auto* const network = std::get_if<Network>(&model.function());
  const bool has_angle =
      network != nullptr &&
      std::ranges::count(network->parameters().links, Link::Kind::angle, &Link::kind) > 0;
  const RegressionMetrics metrics = regression_metrics(
      y, has_angle ? y + differences(network->parameters().links, outputs, y) : Matrix(outputs),
      weights);
  Scores scores{.rows = weights.size() == 0 ? static_cast<double>(y.rows()) : weights.sum(),
                .sse_by_target = metrics.sse_by_target};
  scores[Metric::mse] = metrics.mse;
  scores[Metric::rmse] = metrics.rmse;
  scores[Metric::mae] = metrics.mae;
  scores[Metric::r_squared] = metrics.r_squared.value_or(kUndefined);
  return scores;
}

}  // namespace rbfn
