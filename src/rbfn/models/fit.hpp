#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "rbfn/core/matrix.hpp"
#include "rbfn/data/row_source.hpp"
#include "rbfn/models/model.hpp"
#include "rbfn/models/options.hpp"
#include "rbfn/models/summary.hpp"

namespace rbfn {

struct FitResult {
  Model model;
  FitSummary summary;
};

/// Fits y (rows x targets) to x (rows x inputs). It needs no options. Throws an Error on bad input,
/// and rather than return numbers that rounding has ruined.
[[nodiscard]] FitResult fit(const MatrixView& x, const MatrixView& y,
                            const FitOptions& options = {});

/// The same fit for rows that need not fit in memory. With M centres it reads them a few times and
/// works in O(M^2) memory, beside a sample of bounded size.
[[nodiscard]] FitResult fit(const RowSource& rows, const FitOptions& options = {});

/// Fits a classifier to labels given as text, one for each row.
[[nodiscard]] FitResult classify(const MatrixView& x, std::span<const std::string> labels,
                                 FitOptions options = {});

/// What fit() gives with options.lambda set to each of the lambdas, from one decomposition. The
/// kernel, widths and centres are chosen once, as if lambda were unset. A lambda that rounding
/// would ruin has no model.
[[nodiscard]] std::vector<std::optional<Model>> fit_each_lambda(const MatrixView& x,
                                                                const MatrixView& y,
                                                                std::span<const double> lambdas,
                                                                const FitOptions& options = {});
[[nodiscard]] std::vector<std::optional<Model>> fit_each_lambda(const RowSource& rows,
                                                                std::span<const double> lambdas,
                                                                FitOptions options = {});

/// For each input, its share of the change in the model's scores when that input alone is shuffled
/// among the given rows. The shares add up to 1, or are all 0 for a constant model. An input is one
/// column, unless `widths` gives the number of columns of each, as for the 0/1 columns of a
/// category.
[[nodiscard]] Vector input_importance(const Model& model, const MatrixView& x,
                                      std::vector<Index> widths = {});

}  // namespace rbfn
