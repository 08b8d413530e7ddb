#include "rbfn/data/metrics.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "rbfn/core/checks.hpp"
#include "rbfn/core/error.hpp"

namespace rbfn {
namespace {

void require_comparable(const MatrixView& actual, const MatrixView& predicted) {
  if (actual.rows() != predicted.rows() || actual.cols() != predicted.cols()) {
    throw DataError(fmt::format("{} x {} predictions cannot be compared with {} x {} values",
                                predicted.rows(), predicted.cols(), actual.rows(), actual.cols()));
  }
  if (actual.size() == 0) {
    throw DataError("there are no values to compare; a metric needs at least one row");
  }
  require_finite("actual", actual);
  require_finite("predicted", predicted);
}

Eigen::ArrayXd weight_of_each_row(const VectorView& weights, Index rows) {
  if (weights.size() == 0) {
    return Eigen::ArrayXd::Ones(rows);
  }
  if (weights.size() != rows || !weights.allFinite() || weights.minCoeff() < 0 ||
      weights.sum() == 0) {
    throw DataError(
        fmt::format("the {} rows need a weight each, none negative and not all 0", rows));
  }
  return weights;
}

double share(double part, double whole) { return whole == 0 ? 0 : part / whole; }

}  // namespace

RegressionMetrics regression_metrics(const MatrixView& actual, const MatrixView& predicted,
                                     const VectorView& weights) {
  require_comparable(actual, predicted);
  const Eigen::ArrayXd counts = weight_of_each_row(weights, actual.rows());
  const double cells = counts.sum() * static_cast<double>(actual.cols());
  const Eigen::ArrayXXd errors = (actual - predicted).array().abs().colwise() * counts.sign();
  RegressionMetrics metrics;
  metrics.sse_by_target = (errors.square().colwise() * counts).colwise().sum();
  metrics.sse = metrics.sse_by_target.sum();
  metrics.mse = metrics.sse / cells;
  metrics.rmse = std::sqrt(metrics.mse);
  metrics.mae = (errors.colwise() * counts).sum() / cells;
  metrics.max_error = errors.maxCoeff();
  if ((actual.array() != 0).all()) {
    metrics.max_percentage_error = 100 * (errors / actual.array().abs()).maxCoeff();
  }
  metrics.r_squared = r_squared(metrics.sse_by_target, sums_of_squares(actual, weights));
  return metrics;
}

Vector sums_of_squares(const MatrixView& values, const VectorView& weights) {
  const Eigen::ArrayXd counts = weight_of_each_row(weights, values.rows());
  Index heaviest = 0;
  counts.maxCoeff(&heaviest);
  Vector sums(values.cols());
  for (Index column = 0; column < values.cols(); ++column) {
    // The mean of equal values can differ from them by rounding, and that of zeros cannot.
    const Eigen::ArrayXd shifted = values.col(column).array() - values(heaviest, column);
    sums(column) = (counts * (shifted - (counts * shifted).sum() / counts.sum()).square()).sum();
  }
  return sums;
}

std::optional<double> r_squared(const VectorView& sse, const VectorView& totals) {
  if (totals.minCoeff() == 0) {
    return std::nullopt;
  }
  return 1 - (sse.array() / totals.array()).mean();
}

Index count_within(const MatrixView& actual, const MatrixView& predicted, double tolerance) {
  require_comparable(actual, predicted);
  require_non_negative("tolerance", tolerance);
  return ((actual - predicted).array().abs() <= tolerance).count();
}

Vector distinct_labels(const VectorView& labels) {
  require_finite("labels", labels);
  Vector sorted = labels;
  double* first = sorted.data();
  std::sort(first, first + sorted.size());
  return sorted.head(std::unique(first, first + sorted.size()) - first);
}

std::vector<Index> class_indices(const VectorView& labels, const VectorView& classes) {
  const double* first = classes.data();
  const double* last = first + classes.size();
  std::vector<Index> indices(labels.size());
  for (Index row = 0; row < labels.size(); ++row) {
    const double* found = std::lower_bound(first, last, labels(row));
    if (found == last || *found != labels(row)) {
      throw DataError(fmt::format("label {} in row {} is none of the {} classes", labels(row),
                                  row + 1, classes.size()));
    }
    indices[row] = found - first;
  }
  return indices;
}

Confusion confusion_matrix(const VectorView& actual, const VectorView& predicted,
                           const VectorView& classes, const VectorView& weights) {
  require_comparable(actual, predicted);
  const Eigen::ArrayXd row_counts = weight_of_each_row(weights, actual.rows());
  const std::vector<Index> rows = class_indices(actual, classes);
  const std::vector<Index> columns = class_indices(predicted, classes);
  Confusion counts = Confusion::Zero(classes.size(), classes.size());
  for (Index i = 0; i < actual.size(); ++i) {
    counts(rows[i], columns[i]) += row_counts(i);
  }
  return counts;
}

ClassificationMetrics classification_metrics(const Confusion& confusion) {
  if (confusion.rows() != confusion.cols() || confusion.sum() <= 0) {
    throw DataError("a confusion matrix must be square and count at least one row");
  }
  ClassificationMetrics metrics{.accuracy = share(confusion.trace(), confusion.sum())};
  ClassScores sum;
  double present = 0;
  for (Index label = 0; label < confusion.rows(); ++label) {
    const double hits = confusion(label, label);
    const double actual = confusion.row(label).sum();
    const double predicted = confusion.col(label).sum();
    const ClassScores scores{share(hits, predicted), share(hits, actual),
                             share(2 * hits, actual + predicted)};
    metrics.per_class.push_back(scores);
    sum.precision += scores.precision;
    sum.recall += scores.recall;
    sum.f_score += scores.f_score;
    present += actual + predicted > 0 ? 1 : 0;
  }
  metrics.macro = {sum.precision / present, sum.recall / present, sum.f_score / present};
  return metrics;
}

double log_loss(std::span<const Index> classes, const MatrixView& probabilities,
                const VectorView& weights) {
  const Eigen::ArrayXd counts = weight_of_each_row(weights, probabilities.rows());
  const auto chances = Eigen::ArrayXd::NullaryExpr(
      counts.size(), [&](Index row) { return probabilities(row, classes[row]); });
  return -(counts * chances.max(1e-15).log()).sum() / counts.sum();
}

std::optional<double> area_under_roc(std::span<const Index> classes,
                                     const MatrixView& probabilities, const VectorView& weights) {
  const Eigen::ArrayXd counts = weight_of_each_row(weights, probabilities.rows());
  std::vector<double> areas;
  std::vector<Index> order = indices_below(counts.size());
  for (Index label = 0; label < probabilities.cols(); ++label) {
    const auto score = [&](Index row) { return probabilities(row, label); };
    std::ranges::sort(order, {}, score);
    // The weight of the other classes' rows and of this one's: so far, and at the current score.
    Eigen::Array2d below = Eigen::Array2d::Zero();
    Eigen::Array2d tied = below;
    double ordered_pairs = 0;
    for (std::size_t at = 0; at < order.size(); ++at) {
      tied(classes[order[at]] == label ? 1 : 0) += counts(order[at]);
      if (at + 1 == order.size() || score(order[at + 1]) != score(order[at])) {
        ordered_pairs += tied(1) * (below(0) + tied(0) / 2);
        below += std::exchange(tied, Eigen::Array2d::Zero());
      }
    }
    if (below.prod() > 0) {
      areas.push_back(ordered_pairs / below.prod());
    }
  }
  return areas.empty() ? std::nullopt
                       : std::optional(Vector::Map(areas.data(), std::ssize(areas)).mean());
}

}  // namespace rbfn
