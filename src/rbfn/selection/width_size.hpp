#pragma once

#include "rbfn/selection/plan.hpp"

namespace rbfn::internal {

/// Sets the common size of the widths from the spacing of the centres.
void apply_width_rule(Plan& plan, WidthRule rule);

/// The likelihood speaks for a network with all rows as centres. For another, it still gives the
/// widths' proportions, and leave-one-out error then gives their common size.
void resize_widths(Plan& plan, const Request& request);

/// Cuts the weights of a few rows that would rule a leave-one-out error, and returns whether there
/// were any.
bool cut_dominant_weights(Rows& rows);

}  // namespace rbfn::internal
