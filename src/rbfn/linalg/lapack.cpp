#include "rbfn/linalg/lapack.hpp"

#include <dlfcn.h>
#include <fmt/format.h>
#include <sys/mman.h>

#include <condition_variable>
#include <cstdlib>
#include <mutex>
#include <new>

#include "rbfn/core/error.hpp"
#include "rbfn/core/machine.hpp"
#include "rbfn/core/per_process.hpp"

#ifdef __SSE2__
#include <pmmintrin.h>
#endif

namespace rbfn::internal {
namespace {

/// A function that only some builds of OpenBLAS have or bring along, or nullptr.
template <class Function>
Function* optional_function(const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_DEFAULT, name));
}

/// A serial build takes no locks. The others have buffers for MAX_THREADS callers.
int most_callers() {
  constexpr const char* kKey = "MAX_THREADS=";
  const char* const found = std::strstr(openblas_get_config(), kKey);
  if (openblas_get_parallel() == OPENBLAS_SEQUENTIAL || found == nullptr) {
    return 1;
  }
  // Its own threads, fewer than MAX_THREADS, hold some of at least 50 buffers.
  const int most = std::atoi(found + std::strlen(kKey));
  return std::max(most, 50 - most);
}

/// OpenBLAS retries for ever if it cannot map a buffer. So under an address limit the buffers are
/// mapped first, each after a trial. Returns how many there are.
int map_buffers(int wanted) {
  auto* const take = optional_function<void*(int)>("blas_memory_alloc");
  auto* const give_back = optional_function<void(void*)>("blas_memory_free");
  std::vector<void*> buffers;
  while (std::ssize(buffers) < wanted) {
    void* const trial =
        mmap(nullptr, kBlasBufferBytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (trial == MAP_FAILED) {
      break;
    }
    munmap(trial, kBlasBufferBytes);
    if (take == nullptr || give_back == nullptr) {
      return 1;
    }
    buffers.push_back(take(0));
  }
  std::ranges::for_each(buffers, give_back);
  return static_cast<int>(buffers.size());
}

/// Lets as many threads into OpenBLAS as it can serve, and keeps its own pool out meanwhile.
class BlasGate {
 public:
  void enter() {
    std::unique_lock lock(mutex_);
    if (capacity_ == 0) {
      const std::optional<int> affordable = affordable_threads();
      capacity_ = affordable ? map_buffers(std::min({*affordable, usable_cores(), most_callers()}))
                             : most_callers();
    }
    if (capacity_ == 0) {
      throw std::bad_alloc();
    }
    vacancy_.wait(lock, [&] { return inside_ < capacity_; });
    if (inside_++ == 0 && openblas_get_parallel() == OPENBLAS_THREAD) {
      pool_size_ = openblas_get_num_threads();
      resize_pool(1);
    }
  }

  void leave() {
    const std::lock_guard lock(mutex_);
    if (--inside_ == 0) {
      resize_pool(pool_size_);
    }
    vacancy_.notify_one();
  }

 private:
  void resize_pool(int threads) const {
    if (pool_size_ > 1) {
      openblas_set_num_threads(threads);
    }
  }

  std::mutex mutex_;
  std::condition_variable vacancy_;
  int capacity_ = 0;
  int inside_ = 0;
  int pool_size_ = 1;
};

/// An OpenMP build of OpenBLAS follows the OpenMP setting of the calling thread. Returns the
/// setting that it replaces.
int exchange_openmp_threads(int threads) {
  static auto* const get = optional_function<int()>("omp_get_max_threads");
  static auto* const set = optional_function<void(int)>("omp_set_num_threads");
  if (openblas_get_parallel() != OPENBLAS_OPENMP || get == nullptr || set == nullptr) {
    return 1;
  }
  const int before = get();
  set(threads);
  return before;
}

thread_local int scope_depth = 0;

}  // namespace

BlasScope::BlasScope() {
  if (scope_depth == 0) {
    per_process<BlasGate>().enter();
    openmp_threads_ = exchange_openmp_threads(1);
#ifdef __SSE2__
    float_mode_ = _mm_getcsr();
    _mm_setcsr(float_mode_ | _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON);
#endif
  }
  ++scope_depth;
}

BlasScope::~BlasScope() {
  if (--scope_depth == 0) {
#ifdef __SSE2__
    _mm_setcsr(float_mode_);
#endif
    exchange_openmp_threads(openmp_threads_);
    per_process<BlasGate>().leave();
  }
}

void require_success(std::string_view routine, lapack_int info) {
  if (info == LAPACK_WORK_MEMORY_ERROR) {
    throw std::bad_alloc();
  }
  if (info != 0) {
    throw NumericalError(fmt::format(
        "LAPACK's {} failed with code {}; rescale values that are near the limits of a double",
        routine, info));
  }
}

void require_workspace(std::string_view decomposition, std::ptrdiff_t columns,
                       std::ptrdiff_t most) {
  if (columns > most) {
    throw DataError(
        fmt::format("{} of {} columns exceeds LAPACK's 32-bit workspace, whose limit is {}; use "
                    "fewer centres, or give a lambda above 0",
                    decomposition, columns, most));
  }
}

}  // namespace rbfn::internal
