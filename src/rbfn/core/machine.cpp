#include "rbfn/core/machine.hpp"

#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <thread>

namespace rbfn::internal {
namespace {

constexpr double kNoLimit = std::numeric_limits<double>::infinity();

/// The number at this position in the file. "max", -1 and an absent file all mean no limit.
double limit_in(const std::filesystem::path& file, int position = 0) {
  std::ifstream text(file);
  double value = 0;
  for (int read = 0; read <= position; ++read) {
    text >> value;
  }
  return text && value > 0 ? value : kNoLimit;
}

double resource_limit(int resource) {
  rlimit limit{};
  return getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY
             ? static_cast<double>(limit.rlim_cur)
             : kNoLimit;
}

const CgroupLimits& own_cgroup_limits() {
  static const CgroupLimits limits = cgroup_limits("/");
  return limits;
}

}  // namespace

CgroupLimits cgroup_limits(const std::filesystem::path& root) {
  CgroupLimits limits;
  std::ifstream groups(root / "proc/self/cgroup");
  // Each line is "number:controllers:path", with no controllers in version 2.
  for (std::string number, controllers, path; std::getline(groups, number, ':') &&
                                              std::getline(groups, controllers, ':') &&
                                              std::getline(groups, path);) {
    if (!controllers.empty() && controllers != "memory" && !(controllers + ",").contains("cpu,")) {
      continue;
    }
    for (auto group = std::filesystem::path(path).relative_path();; group = group.parent_path()) {
      const auto folder = root / "sys/fs/cgroup" / controllers / group;
      const bool unified = controllers.empty();
      limits.bytes = std::min(
          limits.bytes, limit_in(folder / (unified ? "memory.max" : "memory.limit_in_bytes")));
      if (const double quota = limit_in(folder / (unified ? "cpu.max" : "cpu.cfs_quota_us"));
          quota < kNoLimit) {
        limits.cores =
            std::min(limits.cores, quota / (unified ? limit_in(folder / "cpu.max", 1)
                                                    : limit_in(folder / "cpu.cfs_period_us")));
      }
      if (group.empty()) {
        break;
      }
    }
  }
  return limits;
}

int usable_cores() {
  cpu_set_t allowed;
  const double cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                           ? CPU_COUNT(&allowed)
                           : std::thread::hardware_concurrency();
  return static_cast<int>(std::max(1.0, std::min(cores, std::ceil(own_cgroup_limits().cores))));
}

std::optional<int> affordable_threads() {
  // A thread also has a stack of 8 MB, and glibc reserves 64 MB for its heap.
  constexpr double kBytesEach = kBlasBufferBytes + (72 << 20);
  constexpr double kShareForThreads = 0.3;
  const double limit = std::min(resource_limit(RLIMIT_AS), resource_limit(RLIMIT_DATA));
  if (limit == kNoLimit) {
    return std::nullopt;
  }
  return static_cast<int>(std::clamp(kShareForThreads * limit / kBytesEach, 1.0, 1e6));
}

double available_memory() {
  // In pages: mapped, resident, shared, text, unused, and data.
  std::array<double, 6> used{};
  std::ifstream status("/proc/self/statm");
  const auto page = static_cast<double>(sysconf(_SC_PAGESIZE));
  for (double& bytes : used) {
    status >> bytes;
    bytes *= page;
  }
  const double physical =
      std::min(page * static_cast<double>(sysconf(_SC_PHYS_PAGES)), own_cgroup_limits().bytes);
  return std::max(0.0,
                  std::min({physical - (used[1] - used[2]), resource_limit(RLIMIT_AS) - used[0],
                            resource_limit(RLIMIT_DATA) - used[5]}));
}

}  // namespace rbfn::internal
