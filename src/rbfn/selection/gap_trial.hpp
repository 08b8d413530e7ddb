#pragma once

#include <memory>
#include <span>
#include <vector>

#include "rbfn/selection/columns.hpp"
#include "rbfn/selection/recipe.hpp"

namespace rbfn::internal {

/// Judges recipes for very many rows in space that have gaps: holes, or the land between lines.
///
/// Some rows are each predicted from around a hole that is cut for it, so that they lie as far from
/// the data as new points would (after Milà et al. 2022). Local kriging stands in for the fit.
class GapTrial {
 public:
  /// Null if the rows have no gaps. The set must outlive the result.
  [[nodiscard]] static std::shared_ptr<const GapTrial> find(const TrainingSet& set,
                                                            std::span<const InputColumn> inputs);

  /// For each test row. Residuals are infinite where rounding ruins the prediction.
  [[nodiscard]] LeftOut left_out(const Recipe& recipe) const;
  /// The test rows, among the set's distinct ones.
  [[nodiscard]] std::vector<Index> tested() const;

  /// Each stencil ends with its test row.
  GapTrial(const TrainingSet& set, std::vector<std::vector<Index>> stencils)
      : set_(set), stencils_(std::move(stencils)) {}

 private:
  const TrainingSet& set_;
  std::vector<std::vector<Index>> stencils_;
};

}  // namespace rbfn::internal
