#pragma once

#include <optional>
#include <vector>

#include "rbfn/selection/calibration.hpp"
#include "rbfn/selection/plan.hpp"

namespace rbfn::internal {

/// A plan's weights, and what the solver found beside them.
struct Solved {
  Expansion expansion{};
  std::vector<Link> links{};
  Solution solution{};
  bool has_loo = false;
  Calibration classes{};
};

/// Solves the plan's recipe, and has revise() change it while rounding would ruin the answer.
[[nodiscard]] Solved solve(Plan& plan, const Request& request);

/// For each lambda of the request's grid; nothing where rounding would ruin it.
[[nodiscard]] std::vector<std::optional<Solved>> solve_each_lambda(Plan& plan,
                                                                   const Request& request);

}  // namespace rbfn::internal
