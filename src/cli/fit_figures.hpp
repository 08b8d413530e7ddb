#pragma once

#include "rbfn/data/dataset.hpp"
#include "rbfn/models/fit.hpp"

namespace rbfn::cli {

/// A fit, and some of its rows. Of several targets, a figure shows the first.
struct FitView {
  const Schema& schema;
  const FitResult& result;
  const Dataset& rows;
};

/// Whether the inputs are one or two numbers.
[[nodiscard]] bool is_curve_or_map(const Schema& schema);

/// A curve for one input and a map for two, with the rows. Otherwise the left-out predictions
/// against the actual values, or their confusion matrix for classes. Bad rows are marked.
[[nodiscard]] plot::Figure model_figure(const FitView& view);

/// The curve or the map of the predictive deviation.
[[nodiscard]] plot::Figure deviation_figure(const FitView& view);

/// For each input, the mean prediction over the rows when that input alone is varied: its partial
/// dependence (Friedman 2001). For classes, the mean probability of the last.
[[nodiscard]] plot::Figure effects_figure(const FitView& view);

/// The errors against lambda.
[[nodiscard]] plot::Figure lambda_figure(const FitView& view);

}  // namespace rbfn::cli
