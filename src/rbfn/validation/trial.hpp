#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "rbfn/core/internal.hpp"
#include "rbfn/data/dataset.hpp"
#include "rbfn/validation/grid.hpp"
#include "rbfn/validation/validation.hpp"

namespace rbfn::internal {

[[nodiscard]] Dataset take_rows(const Dataset& data, std::span<const Index> rows);

/// The two parts of one split, cut so that a fit sees nothing of the test rows.
struct Trial {
  Dataset train{};
  Dataset test{};
  /// The columns of x that are kept: a category that only test rows have gets none.
  std::vector<Index> columns{};
  Index all_columns = 0;
  /// Of those columns.
  Schema schema{};
  /// Gives the split, the initialisation and the seed of the runs.
  Run blank_run{};

  Trial(const Dataset& data, const Schema& all, const Split& split, Run blank);

  /// With the runs' seed. Settings with a value for each input follow the inputs that are kept.
  [[nodiscard]] FitOptions options(const FitOptions& given) const;
};

/// Fits the family to each trial and tests it. The result has a run for each trial and candidate,
/// and a fit that fails is a failed run. `classes` are all labels of the data.
[[nodiscard]] std::vector<Run> run_trials(const Family& family, std::span<const Trial> trials,
                                          const Vector& classes, bool curves);

/// Fits the first candidate of the family to all rows, by the route that its runs took.
[[nodiscard]] Model fit_candidate(const Family& family, const DatasetRows& rows,
                                  std::uint32_t seed);

}  // namespace rbfn::internal
