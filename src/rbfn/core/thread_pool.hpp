#pragma once

#include <functional>

#include "rbfn/core/internal.hpp"

namespace rbfn::internal {

/// Calls work() on this thread, and on up to `helpers` others if they are free before it returns.
/// work() takes items until none is left, and does not throw.
///
/// OpenMP would wait for every thread of a team, even one that a busy machine has not started yet:
/// ten times the time of a small fit. It also hangs in the child of a fork, and a library can
/// change neither.
void share_work(int helpers, const std::function<void()>& work);

}  // namespace rbfn::internal
