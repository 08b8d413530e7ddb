#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "plot/gnuplot.hpp"
#include "rbfn/data/metrics.hpp"
#include "rbfn/io/setting.hpp"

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

/// Values by x, which may be NaN; or one level for all x.
struct Line {
  std::string name{};
  std::map<double, double> points{};
  std::optional<double> level{};
};

/// An axis is logarithmic where its values call for that. An x of 0 then stands at its left end.
[[nodiscard]] Figure lines_figure(const std::vector<Line>& lines, const std::string& xlabel,
                                  const std::string& ylabel);

/// The option that sets the width of figures, in inches.
[[nodiscard]] Setting width_setting(std::optional<double>& width);

/// A tic's label is a format, in which %% is a percent sign.
[[nodiscard]] std::string tic_label(std::string_view text);

}  // namespace rbfn::plot
