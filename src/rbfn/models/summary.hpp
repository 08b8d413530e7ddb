#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "rbfn/core/matrix.hpp"
#include "rbfn/models/options.hpp"
#include "rbfn/solvers/path_scores.hpp"

namespace rbfn {

/// Mean squared errors in the targets' units, one for each, weighted as the rows are. A
/// classifier's outputs are its 0/1 class indicators.
struct OutputErrors {
  Vector training{};
  /// Empty if it was not computed, or if some row cannot be left out.
  Vector loo{};
  /// Of predicting the mean.
  Vector baseline{};
  /// On a new row: `loo`, unless that flatters the fit. See FitSummary::expected_by.
  Vector expected{};
};

/// How the error on a new row was estimated.
enum class ErrorEstimate {
  leave_one_out,
  /// The rows come in clumps or along lines, so whole neighbourhoods were left out.
  neighborhoods,
  /// The widths or maps are many for the rows, so they were tuned anew without each fold.
  nested,
};
constexpr auto names_of(ErrorEstimate /*tag*/) {
  return std::to_array<std::string_view>({"leave_one_out", "neighborhoods", "nested"});
}

/// What a fit predicts for rows when each is left out: for all rows, or a sample of very many.
struct LeftOutPredictions {
  /// Counted from 0.
  std::vector<Index> rows{};
  /// As Model::predict gives them. NaN where one target has no prediction for the row.
  Matrix predicted{};
};

/// What a fit chose, and how far it can be trusted.
struct FitSummary {
  Status status = Status::converged;
  Index rows = 0;
  Index inputs = 0;
  Index outputs = 0;
  /// Rows whose inputs repeat an earlier row's. Leave-one-out leaves such rows out together.
  /// Unset for data too large to hold, where each row is left out alone.
  std::optional<Index> repeated_rows{};
  /// Counted from 0.
  std::vector<Index> constant_columns{};

  /// A perceptron has its settings here, with the defaults filled in. Of the fields below it has
  /// the scale and the errors on the training rows only.
  ModelKind model = ModelKind::rbf;
  PerceptronOptions mlp{};
  Vector mse_by_epoch{};

  /// Of targets that share no kernel, the fields down to `gcv` describe the first.
  Kernel kernel = Kernel::gaussian;
  Index centers = 0;
  /// Unset when the centres are all rows or the caller's.
  std::optional<CenterMethod> center_method{};
  Penalty penalty = Penalty::kernel;
  Scale scale = Scale::none;
  int degree = 0;
  double lambda = 0;
  /// For each input, in the data's units; 0 for an input that is left out.
  Vector epsilon{};

  /// The numerical rank of the system that was solved, and an estimate of its condition number.
  Index rank = 0;
  double condition = 0;
  /// Unset, like gcv and loo_mse, when leave-one-out is skipped or undefined.
  std::optional<double> degrees_of_freedom{};
  std::optional<double> gcv{};
  std::optional<double> loo_mse{};
  double training_mse = 0;
  OutputErrors errors{};
  /// On the training rows. Unset for a constant target, where it is undefined.
  std::optional<double> r_squared{};
  /// For a classifier.
  std::optional<double> loo_accuracy{};
  /// Filled when lambda was chosen along a path, or FitOptions::path asks for it.
  PathScores path{};

  /// For a classifier: the commonest class's share of the rows' weight.
  std::optional<double> baseline_accuracy{};
  /// Whether the centres are the caller's.
  bool centers_given = false;
  /// Each automatic choice, with its reason.
  std::vector<Decision> decisions{};
  /// In the order of the rows. They count in `rows`, and in no error.
  std::vector<BadRow> bad_rows{};
  ErrorEstimate expected_by = ErrorEstimate::leave_one_out;
  LeftOutPredictions left_out{};
  /// For a classifier: its accuracy on a new row; and of the left-out rows, the log loss, the area
  /// under the ROC curve and each class's recall.
  std::optional<double> expected_accuracy{};
  std::optional<double> log_loss{};
  std::optional<double> auc{};
  Vector recall{};
  /// Set if the iterative solver served: its steps, and the largest misfit of an equation over the
  /// size of the targets, checked by direct sums. Of several models, the largest.
  std::optional<Index> iterations{};
  std::optional<double> residual{};

  /// One line for a person to read.
  [[nodiscard]] std::string brief_report() const;
};

}  // namespace rbfn
