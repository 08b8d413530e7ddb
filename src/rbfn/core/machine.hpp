#pragma once

#include <filesystem>
#include <limits>
#include <optional>

#include "rbfn/core/internal.hpp"

namespace rbfn::internal {

/// What a batch system or a container allows this process. Infinite where it sets no limit.
struct CgroupLimits {
  double bytes = std::numeric_limits<double>::infinity();
  double cores = std::numeric_limits<double>::infinity();
};

/// The tightest limits of the process's own control groups and their parents, in version 1 or 2.
/// `root` holds proc/ and sys/.
[[nodiscard]] CgroupLimits cgroup_limits(const std::filesystem::path& root);

/// The cores that the process may run on, within its CPU quota.
[[nodiscard]] int usable_cores();

/// How many threads the address limit (`ulimit -v` or `-d`) has room for beside the data. Unset
/// without such a limit.
[[nodiscard]] std::optional<int> affordable_threads();

/// The bytes that the process can still allocate, under the tightest of its limits.
[[nodiscard]] double available_memory();

/// OpenBLAS maps this much for each call that runs at the same time, and keeps it.
inline constexpr std::size_t kBlasBufferBytes = std::size_t{129} << 20U;

}  // namespace rbfn::internal
