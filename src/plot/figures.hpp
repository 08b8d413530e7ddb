#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "plot/gnuplot.hpp"
#include "rbfn/data/metrics.hpp"

namespace rbfn::plot {

/// The counts as a shaded grid, with the actual classes down the side.
[[nodiscard]] Figure confusion_figure(const Confusion& confusion,
                                      const std::vector<std::string>& labels);

/// A point for each row, and the line on which a perfect prediction would lie. Rows with a 1 in
/// `bad` are marked.
[[nodiscard]] Figure predicted_actual_figure(const VectorView& actual, const VectorView& predicted,
                                             const std::string& target,
                                             const VectorView& bad = Vector(),
                                             bool logarithmic = false);

/// A tic's label is a format, in which %% is a percent sign.
[[nodiscard]] std::string tic_label(std::string_view text);

}  // namespace rbfn::plot
