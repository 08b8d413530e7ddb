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

struct StudyJob {
  Index search = 0;
  Index job = 0;
};

std::vector<StudyJob> all_jobs(const Searches& searches) {
  std::vector<StudyJob> jobs;
  for (Index search = 0; search < std::ssize(searches.all()); ++search) {
    for (Index job = 0; job < searches.all()[search].plan.job_count(); ++job) {
      jobs.push_back({search, job});
    }
  }
  return jobs;
}

std::string identity(const Searches& searches) {
  const Fingerprint fingerprint = searches.fingerprint();
  return fingerprint.settings + fingerprint.data;
}

/// Pending jobs go to the processes in turn. Neighbours cost about the same, so the loads even out.
/// `deliver` is called by one thread at a time.
void run_share(const Searches& searches, std::string_view states, const Cluster& cluster,
               const std::function<void(Record, std::string)>& deliver) {
  const std::vector<StudyJob> jobs = all_jobs(searches);
  std::vector<StudyJob> share;
  Index turn = 0;
  for (std::size_t index = 0; index < jobs.size(); ++index) {
    if (states.at(index) == kPending && turn++ % cluster.size() == cluster.rank()) {
      share.push_back(jobs[index]);
    }
  }
  std::mutex mutex;
  parallel_jobs(std::ssize(share), [&](Index index) {
    const StudyJob job = share[index];
    Record record{job.search, searches.all()[job.search].plan.run_job(job.job)};
    std::string line = to_line(record);
    const std::lock_guard lock(mutex);
    deliver(std::move(record), std::move(line));
  });
}

}  // namespace

void lead(Searches& searches, Checkpoint& checkpoint, Cluster& cluster, const Progress& progress) {
  std::string states;
  for (const StudyJob& job : all_jobs(searches)) {
    const Search& search = searches.all()[job.search];
    const auto kept = [&](Index number) { return search.runs[number].has_value(); };
    states += std::ranges::all_of(search.plan.runs_of_job(job.job), kept) ? kFinished : kPending;
  }
  std::string study = cluster.size() > 1 ? identity(searches) : "";
  cluster.broadcast(study);
  cluster.broadcast(states);

  Index pending = std::ranges::count(states, kPending);
  const auto keep = [&](Record record, std::string_view line) {
    checkpoint.append(line);
    searches.keep(std::move(record));
    report(progress, "running the study", 1 - static_cast<double>(--pending) / std::ssize(states));
  };
  const auto keep_arrivals = [&] {
    while (const auto line = cluster.receive()) {
      keep(from_line(*line), *line);
    }
  };
  report(progress, "running the study", 1 - static_cast<double>(pending) / std::ssize(states));
  run_share(searches, states, cluster, [&](Record record, const std::string& line) {
    keep(std::move(record), line);
    keep_arrivals();
  });
  // MPI's own waiting spins, which would take a core from a process that still works.
  for (keep_arrivals(); pending > 0; keep_arrivals()) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
}

void follow(const Searches& searches, Cluster& cluster) {
  std::string study;
  std::string states;
  cluster.broadcast(study);
  cluster.broadcast(states);
  if (study != identity(searches)) {
    throw DataError(
        fmt::format("process {} reads another study or other data than process 0", cluster.rank()));
  }
  run_share(searches, states, cluster,
            [&](const Record& /*record*/, std::string line) { cluster.send(std::move(line)); });
}

}  // namespace rbfn::study
