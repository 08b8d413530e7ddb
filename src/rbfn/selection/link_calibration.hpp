#pragma once

#include <vector>

#include "rbfn/selection/plan.hpp"

namespace rbfn::internal {

/// The set's links, with a floor or a ceiling where the targets pile up on one.
[[nodiscard]] std::vector<Link> links_with_bounds(const TrainingSet& set);

/// From the left-out residuals of the held rows: gives a logarithm the factor that restores the
/// mean (Duan 1983), and keeps only the bounds that predictions really cross.
void calibrate_links(Plan& plan, const LeftOut& left_out, std::vector<Link>& links);

}  // namespace rbfn::internal
