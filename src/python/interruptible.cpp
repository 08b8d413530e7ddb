#include "python/interruptible.hpp"

#include <nanobind/nanobind.h>

#include <condition_variable>
#include <cstdlib>
#include <mutex>
#include <set>
#include <thread>

#include "rbfn/core/held_signals.hpp"
#include "rbfn/core/parallel.hpp"
#include "rbfn/core/per_process.hpp"

namespace rbfn::python {
namespace {

struct RunningJobs {
  std::mutex mutex;
  std::condition_variable one_ended;
  /// The flag that stops each.
  std::set<std::shared_ptr<std::atomic<bool>>> flags;
};

/// OpenBLAS frees its buffers at exit, under any job that is still in it.
void stop_all_jobs() {
  RunningJobs& jobs = per_process<RunningJobs>();
  std::unique_lock lock(jobs.mutex);
  for (const auto& flag : jobs.flags) {
    *flag = true;
  }
  jobs.one_ended.wait(lock, [&] { return jobs.flags.empty(); });
}

}  // namespace

void run_until_interrupted(std::function<void()> job) {
  constexpr std::chrono::milliseconds kPatience(50);
  [[maybe_unused]] static const int registered = std::atexit(stop_all_jobs);
  RunningJobs& jobs = per_process<RunningJobs>();
  const auto stop = std::make_shared<std::atomic<bool>>(false);
  {
    const std::lock_guard lock(jobs.mutex);
    const HeldSignals for_pythons_threads;
    std::thread([&jobs, stop, job = std::move(job)] {
      const StopScope scope(stop.get());
      job();
      const std::lock_guard ending(jobs.mutex);
      jobs.flags.erase(stop);
      jobs.one_ended.notify_all();
    }).detach();
    jobs.flags.insert(stop);
  }
  const auto ends_soon = [&] {
    const nanobind::gil_scoped_release released;
    std::unique_lock lock(jobs.mutex);
    return jobs.one_ended.wait_for(lock, kPatience, [&] { return !jobs.flags.contains(stop); });
  };
  while (!ends_soon()) {
    if (PyErr_CheckSignals() != 0) {
      *stop = true;
      throw nanobind::python_error();
    }
  }
}

}  // namespace rbfn::python
