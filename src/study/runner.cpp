#include "study/runner.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <mutex>
#include <thread>

#include "rbfn/core/error.hpp"
#include "rbfn/core/memory.hpp"

namespace rbfn::study {
namespace {

constexpr char kPending = 'p';
constexpr char kFinished = 'f';

std::string identity(const Jobs& jobs) {
  const Fingerprint fingerprint = jobs.fingerprint();
  return fingerprint.settings + fingerprint.data;
}

/// Pending jobs go to the processes in turn. Neighbours cost about the same, so the loads even out.
/// `deliver` is called by one thread at a time.
void run_share(Jobs& jobs, std::string_view states, const Cluster& cluster,
               const std::function<void(std::string)>& deliver) {
  std::vector<Index> share;
  for (Index job = 0, turn = 0; job < jobs.job_count(); ++job) {
    if (states.at(job) == kPending && turn++ % cluster.size() == cluster.rank()) {
      share.push_back(job);
    }
  }
  std::mutex mutex;
  parallel_jobs(std::ssize(share), [&](Index index) {
    std::string line = jobs.run_job(share[index]);
    const std::lock_guard lock(mutex);
    deliver(std::move(line));
  });
}

}  // namespace

void lead(Jobs& jobs, Checkpoint& checkpoint, Cluster& cluster, const Progress& progress) {
  std::string states;
  for (Index job = 0; job < jobs.job_count(); ++job) {
    states += jobs.is_done(job) ? kFinished : kPending;
  }
  std::string study = cluster.size() > 1 ? identity(jobs) : "";
  cluster.broadcast(study);
  cluster.broadcast(states);

  Index pending = std::ranges::count(states, kPending);
  const auto record = [&](std::string_view line) {
    checkpoint.append(line);
    report(progress, "running the study", 1 - static_cast<double>(--pending) / std::ssize(states));
  };
  const auto keep_arrivals = [&] {
    while (const auto line = cluster.receive()) {
      jobs.keep(*line);
      record(*line);
    }
  };
  report(progress, "running the study", 1 - static_cast<double>(pending) / std::ssize(states));
  run_share(jobs, states, cluster, [&](const std::string& line) {
    record(line);
    keep_arrivals();
  });
  // MPI's own waiting spins, which would take a core from a process that still works.
  for (keep_arrivals(); pending > 0; keep_arrivals()) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
}

void follow(Jobs& jobs, Cluster& cluster) {
  std::string study;
  std::string states;
  cluster.broadcast(study);
  cluster.broadcast(states);
  if (study != identity(jobs)) {
    throw DataError(
        fmt::format("process {} reads another study or other data than process 0", cluster.rank()));
  }
  run_share(jobs, states, cluster, [&](std::string line) { cluster.send(std::move(line)); });
}

}  // namespace rbfn::study
