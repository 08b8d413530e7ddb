#pragma once

#include "rbfn/core/internal.hpp"
#include "rbfn/core/parallel.hpp"

namespace rbfn::internal {

/// Wraps every call into the BLAS. It holds OpenBLAS to the calling thread, because its own pool
/// would fight parallel_for and change the last bits, and it treats subnormal numbers as 0, because
/// narrow kernels fill a factor with them and many CPUs slow down a hundredfold. Both settings are
/// restored afterwards. It waits while OpenBLAS has all the callers that it can serve.
class BlasScope {
 public:
  BlasScope();
  ~BlasScope();
  BlasScope(const BlasScope&) = delete;
  BlasScope& operator=(const BlasScope&) = delete;

 private:
  /// Other threads could be waiting for this one's place, so a loop within the scope is serial.
  ThreadLimit serial_{1};
  unsigned float_mode_ = 0;
  int openmp_threads_ = 1;
};

}  // namespace rbfn::internal
