#pragma once

#include "rbfn/models/options.hpp"
#include "rbfn/selection/request.hpp"

namespace rbfn::internal {

/// The only step of a fit that reads its options. Throws OptionError for a setting, or a pair of
/// them, that is wrong whatever the data.
[[nodiscard]] Request resolve(const FitOptions& options);

}  // namespace rbfn::internal
