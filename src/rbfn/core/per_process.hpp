#pragma once

#include <pthread.h>

#include "rbfn/core/internal.hpp"

namespace rbfn::internal {

/// The one State of this process. The child of a fork gets a new one, because it has none of the
/// threads that may have held the old one's locks. It is never destroyed, so threads may outlive
/// main().
template <class State>
[[nodiscard]] State& per_process() {
  static State* state = [] {
    pthread_atfork(nullptr, nullptr, [] { state = new State; });
    return new State;
  }();
  return *state;
}

}  // namespace rbfn::internal
