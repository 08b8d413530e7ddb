#pragma once

// What is not installed is in rbfn::internal, and may change in any release. The project's own code
// sees both namespaces.

namespace rbfn {
namespace internal {}
using namespace internal;
}  // namespace rbfn
