#include "rbfn/core/memory.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <new>
#include <numeric>

#include "rbfn/core/error.hpp"
#include "rbfn/core/machine.hpp"
#include "rbfn/core/parallel.hpp"

namespace rbfn::internal {
namespace {

/// The bytes that this thread's job may take while others run beside it.
thread_local std::optional<double> job_share;

/// Returns false if the job ran out of its share.
bool runs_within(double share, const std::function<void()>& job) {
  struct Scope {
    std::optional<double> outer;
    ~Scope() { job_share = outer; }
  } const scope{std::exchange(job_share, share)};
  try {
    job();
    return true;
  } catch (const std::bad_alloc&) {
    return false;
  }
}

}  // namespace

void require_memory(Index rows, Index columns, double count, std::string_view way_out) {
  constexpr double kGigabyte = 1e9;
  const double each = static_cast<double>(rows) * static_cast<double>(columns) * sizeof(double);
  if (job_share && each * count > *job_share) {
    throw std::bad_alloc();
  }
  // Small fits skip the system calls.
  if (job_share || each * count < 0.02 * kGigabyte) {
    return;
  }
  if (const double available = available_memory(); each * count > available) {
    throw MemoryError(fmt::format(
        "a dense {} x {} matrix takes {:.4g} GB of memory, this job needs {:.4g} GB and there are "
        "{:.3g} GB; {}",
        rows, columns, each / kGigabyte, each * count / kGigabyte, available / kGigabyte, way_out));
  }
}

void parallel_jobs(Index count, const std::function<void(Index)>& job) {
  // The rest is for what a job holds beside the matrices that it asks for.
  constexpr double kUsableShare = 0.6;
  std::vector<Index> waiting(count);
  std::ranges::iota(waiting, 0);
  for (Index together = std::min<Index>(thread_count(), count); together > 1 && waiting.size() > 1;
       together /= 2) {
    const double share = kUsableShare * available_memory() / static_cast<double>(together);
    const ThreadLimit limit(static_cast<int>(together));
    parallel_for(std::ssize(waiting), [&](Index item) {
      if (runs_within(share, [&] { job(waiting[item]); })) {
        waiting[item] = -1;
      }
    });
    std::erase(waiting, -1);
  }
  std::ranges::for_each(waiting, job);
}

}  // namespace rbfn::internal
