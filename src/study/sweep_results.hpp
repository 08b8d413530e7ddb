#pragma once

#include <string>
#include <vector>

#include "study/figures.hpp"
#include "study/result_folder.hpp"
#include "study/sweeps.hpp"

// What finished sweeps show. docs/benchmarking.md lists the columns.

namespace rbfn::study {

[[nodiscard]] Files sweep_tables(const Sweeps& sweeps);
[[nodiscard]] NamedFigures sweep_figures(const Sweeps& sweeps);
[[nodiscard]] std::string sweep_text(const Sweeps& sweeps);

/// The names of all those tables, and of the figures without an ending.
[[nodiscard]] std::vector<std::string> sweep_table_names();
[[nodiscard]] std::vector<std::string> sweep_figure_names(const Sweeps& sweeps);

}  // namespace rbfn::study
