#pragma once

#include <span>

#include "rbfn/models/expected_error.hpp"
#include "rbfn/models/model.hpp"
#include "rbfn/models/summary.hpp"
#include "rbfn/selection/solve.hpp"

namespace rbfn::internal {

/// The model whose targets the plans have between them.
[[nodiscard]] Model assemble(std::span<const Plan> plans, std::span<const Solved> solved);

/// What was chosen and how far it can be trusted. It computes values, and chooses nothing.
[[nodiscard]] FitSummary describe(const Survey& survey, const Request& request,
                                  std::span<const Plan> plans, std::span<const Solved> solved,
                                  std::span<const ExpectedError> expected);

/// The part of a summary that depends on the rows alone.
[[nodiscard]] FitSummary describe_rows(const TrainingSet& set);

}  // namespace rbfn::internal
