#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <exception>
#include <functional>

namespace rbfn {

/// Sets how many threads the loops started by this thread use, until the end of the scope.
/// 0 keeps the current count, which starts as OMP_NUM_THREADS or else every usable core. An address
/// limit may lower either.
class ThreadLimit {
 public:
  explicit ThreadLimit(int threads);
  ~ThreadLimit();
  ThreadLimit(const ThreadLimit&) = delete;
  ThreadLimit& operator=(const ThreadLimit&) = delete;

 private:
  int previous_;
};

/// Until the end of the scope, the loops started by this thread throw Stopped between their items,
/// once another thread has set the flag.
class StopScope {
 public:
  explicit StopScope(const std::atomic<bool>* flag);
  ~StopScope();
  StopScope(const StopScope&) = delete;
  StopScope& operator=(const StopScope&) = delete;

 private:
  const std::atomic<bool>* previous_;
};

/// It is no Error, so that no retry takes it for a failed attempt.
struct Stopped : std::exception {};

/// For a long loop that is not parallel.
void throw_if_stopped();

/// The number of threads that a loop started here would use.
[[nodiscard]] int thread_count();

/// Calls body(0) ... body(count - 1), handed out in that order to the threads.
///
/// Results do not depend on the thread count if each item writes its own output and the items
/// are cut without regard to the threads. A loop inside a running loop is serial, unless the outer
/// one has a single item. If items throw, the caller gets the exception of the lowest one.
void parallel_for(std::ptrdiff_t count, const std::function<void(std::ptrdiff_t)>& body);

[[nodiscard]] constexpr std::ptrdiff_t block_count(std::ptrdiff_t count, std::ptrdiff_t block) {
  return (count + block - 1) / block;
}

/// Calls body(first, size) for consecutive blocks of `block` items; the last may be shorter.
template <class Body>
void parallel_blocks(std::ptrdiff_t count, std::ptrdiff_t block, const Body& body) {
  if (count > block) {
    parallel_for(block_count(count, block), [&](std::ptrdiff_t item) {
      body(item * block, std::min(block, count - item * block));
    });
  } else if (count > 0) {
    body(std::ptrdiff_t{0}, count);
  }
}

}  // namespace rbfn
