// RBFN_NO_AVX512 keeps the SIMD loops to AVX2. Wider vectors add in another order, so only then do
// CPUs with and without AVX-512 give the same bits.

#include <hwy/targets.h>

#include <cstdlib>

namespace {

[[gnu::constructor]] void limit_simd() {
  if (std::getenv("RBFN_NO_AVX512") != nullptr) {
    // Better instruction sets have lower bits.
    hwy::DisableTargets(HWY_AVX2 - 1);
    // Highway's own first choice passes through the widest set, which another thread could see.
    hwy::GetChosenTarget().Update(hwy::SupportedTargets());
  }
}

}  // namespace
