#include "rbfn/core/parallel.hpp"

#include <fmt/format.h>

#include <atomic>
#include <cstdlib>
#include <exception>
#include <mutex>
#include <utility>

#include "rbfn/core/error.hpp"
#include "rbfn/core/machine.hpp"
#include "rbfn/core/thread_pool.hpp"

namespace rbfn {
namespace {

constexpr int kMostThreads = 1024;

thread_local int thread_limit = 0;
thread_local bool in_loop = false;
thread_local const std::atomic<bool>* stop_flag = nullptr;

int default_threads() {
  const char* const given = std::getenv("OMP_NUM_THREADS");
  const int count = given == nullptr ? 0 : std::atoi(given);
  return std::min(count > 0 ? count : usable_cores(), kMostThreads);
}

}  // namespace

ThreadLimit::ThreadLimit(int threads) : previous_(thread_limit) {
  if (threads < 0 || threads > kMostThreads) {
    throw OptionError(
        fmt::format("threads = {}; use 1 to {}, or 0 for every core", threads, kMostThreads));
  }
  if (threads > 0) {
    thread_limit = threads;
  }
}

ThreadLimit::~ThreadLimit() { thread_limit = previous_; }

StopScope::StopScope(const std::atomic<bool>* flag) : previous_(std::exchange(stop_flag, flag)) {}

StopScope::~StopScope() { stop_flag = previous_; }

void throw_if_stopped() {
  if (stop_flag != nullptr && *stop_flag) {
    throw Stopped();
  }
}

int thread_count() {
  static const int usual = default_threads();
  static const int most = affordable_threads().value_or(kMostThreads);
  return in_loop ? 1 : std::min(thread_limit > 0 ? thread_limit : usual, most);
}

void parallel_for(std::ptrdiff_t count, const std::function<void(std::ptrdiff_t)>& body) {
  const auto threads = static_cast<int>(std::min<std::ptrdiff_t>(count, thread_count()));
  if (threads <= 1) {
    for (std::ptrdiff_t item = 0; item < count; ++item) {
      throw_if_stopped();
      body(item);
    }
    return;
  }
  std::atomic<std::ptrdiff_t> next = 0;
  std::mutex mutex;
  std::ptrdiff_t failed_item = count;
  std::exception_ptr failure;
  share_work(threads - 1, [&, flag = stop_flag] {
    const StopScope scope(flag);
    in_loop = true;
    for (std::ptrdiff_t item = next++; item < count; item = next++) {
      try {
        throw_if_stopped();
        body(item);
      } catch (...) {
        // Lower items were handed out earlier, so they still finish and can take precedence.
        next = count;
        const std::lock_guard lock(mutex);
        if (item < failed_item) {
          failed_item = item;
          failure = std::current_exception();
        }
      }
    }
    in_loop = false;
  });
  if (failure) {
    std::rethrow_exception(failure);
  }
}

}  // namespace rbfn
