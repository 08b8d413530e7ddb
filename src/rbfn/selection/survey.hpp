#pragma once

#include <memory>
#include <span>
#include <vector>

#include "rbfn/selection/columns.hpp"
#include "rbfn/selection/training_set.hpp"

namespace rbfn::internal {

/// A source, and what one reading of it has shown.
struct Survey {
  const RowSource& source;
  Columns columns{};
  /// With all rows and targets, and no links.
  std::shared_ptr<const TrainingSet> set{};

  /// How these targets enter a fit, without these rows.
  [[nodiscard]] Preparation preparation(const std::vector<Index>& targets,
                                        std::span<const BadRow> bad_rows) const;
  /// It reads the source again, unless that gives `set`.
  [[nodiscard]] std::shared_ptr<const TrainingSet> prepare(const Request& request,
                                                           Preparation how) const;
};

/// Throws DataError if the rows cannot be used. The source must outlive the result.
[[nodiscard]] Survey survey_rows(const RowSource& source, const Request& request);

}  // namespace rbfn::internal
