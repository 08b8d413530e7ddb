#pragma once

#include "rbfn/core/matrix.hpp"

namespace rbfn::reference {

struct ShareInterval {
  double low = 0;
  double high = 1;
};

/// Wilson's 95% interval for a probability, which stays within 0 and 1 when all trials succeed.
[[nodiscard]] ShareInterval wilson_interval(Index successes, Index trials);

}  // namespace rbfn::reference
