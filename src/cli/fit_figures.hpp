#pragma once

#include "plot/gnuplot.hpp"
#include "rbfn/data/dataset.hpp"
#include "rbfn/models/model.hpp"
#include "rbfn/models/summary.hpp"

namespace rbfn::cli {

/// The model beside some of its training rows: a confusion matrix for classes, a curve for one
/// input, a map for two, and else predicted against actual. Of several targets it shows the first.
[[nodiscard]] plot::Figure model_figure(const Schema& schema, const Model& model,
                                        const Dataset& rows);

/// The errors against lambda.
[[nodiscard]] plot::Figure lambda_figure(const FitSummary& summary);

}  // namespace rbfn::cli
