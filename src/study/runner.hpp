#pragma once

#include "rbfn/core/progress.hpp"
#include "study/cluster.hpp"
#include "study/jobs.hpp"

namespace rbfn::study {

/// For the leader: shares out the jobs that are not done yet, does its own part, and keeps every
/// result in the jobs and in the checkpoint.
void lead(Jobs& jobs, Checkpoint& checkpoint, Cluster& cluster, const Progress& progress);

/// For every other process: does its share and sends the results. Throws DataError if the leader
/// has another study or other data.
void follow(Jobs& jobs, Cluster& cluster);

}  // namespace rbfn::study
