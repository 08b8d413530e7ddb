#pragma once

#include <string>
#include <utility>
#include <vector>

#include "plot/gnuplot.hpp"
#include "study/searches.hpp"

namespace rbfn::study {

/// Each with a file name that has no ending.
using NamedFigures = std::vector<std::pair<std::string, plot::Figure>>;

/// The figures of a concluded study. Of a large study they show the first cases, as many as can be
/// read.
[[nodiscard]] NamedFigures figures_of(const Searches& searches);

}  // namespace rbfn::study
