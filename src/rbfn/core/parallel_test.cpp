#include "rbfn/core/parallel.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <filesystem>
#include <string>
#include <vector>

#include "rbfn/core/error.hpp"
#include "rbfn/core/machine.hpp"
#include "rbfn/core/memory.hpp"
#include "testing/support.hpp"

namespace rbfn::testing {

BOOST_AUTO_TEST_CASE(blocks_cover_every_item_once) {
  for (const int threads : {1, 2, 8}) {
    const ThreadLimit limit(threads);
    std::vector<int> visits(1003);
    parallel_blocks(std::ssize(visits), 10, [&](Index first, Index size) {
      parallel_for(size, [&](Index i) { ++visits[first + i]; });
    });
    BOOST_TEST(visits == std::vector<int>(1003, 1));
  }
}

BOOST_AUTO_TEST_CASE(the_lowest_failing_item_is_reported) {
  const ThreadLimit limit(8);
  const auto fail_from_7 = [](Index item) {
    if (item >= 7) {
      throw DataError("item " + std::to_string(item) + ".");
    }
  };
  BOOST_TEST(refuses([&] { parallel_for(100, fail_from_7); }, {"item 7."}));
}

BOOST_AUTO_TEST_CASE(a_thread_limit_ends_with_its_scope) {
  const ThreadLimit outer(3);
  {
    const ThreadLimit inner(5);
    BOOST_TEST(thread_count() == 5);
  }
  BOOST_TEST(thread_count() == 3);
  BOOST_TEST(refuses([] { const ThreadLimit limit(-1); }, {"threads = -1"}));
}

BOOST_AUTO_TEST_CASE(the_child_of_a_fork_runs_loops) {
  const ThreadLimit limit(4);
  const auto sum = [] {
    std::atomic<Index> total = 0;
    parallel_for(1000, [&](Index item) { total += item; });
    return total.load();
  };
  BOOST_TEST(sum() == 499'500);
  const pid_t child = fork();
  if (child == 0) {
    alarm(20);
    _exit(sum() == 499'500 ? 0 : 1);
  }
  int status = -1;
  waitpid(child, &status, 0);
  BOOST_TEST(status == 0);
}

BOOST_AUTO_TEST_CASE(jobs_too_large_to_run_together_run_alone) {
  const ThreadLimit limit(4);
  const auto most_of_memory = static_cast<Index>(0.7 * available_memory() / sizeof(double));
  std::vector<int> threads_within(6);
  parallel_jobs(6, [&](Index job) {
    require_memory(job < 2 ? most_of_memory : 1, 1, 1, "");
    threads_within[job] += thread_count();
  });
  BOOST_TEST(threads_within == (std::vector{4, 4, 1, 1, 1, 1}));
  BOOST_TEST(refuses(
      [&] { parallel_jobs(6, [&](Index) { require_memory(most_of_memory, 2, 1, "less"); }); },
      {"GB", "less"}));
}

BOOST_AUTO_TEST_CASE(the_limits_are_the_tightest_of_the_own_control_group_and_its_parents) {
  const auto limits_of = [](std::initializer_list<std::pair<const char*, const char*>> files) {
    const TempDir root;
    for (const auto& [name, text] : files) {
      std::filesystem::create_directories((root.path() / name).parent_path());
      root.write(name, text);
    }
    const CgroupLimits limits = cgroup_limits(root.path());
    return std::vector{limits.bytes, limits.cores};
  };
  BOOST_TEST(limits_of({{"proc/self/cgroup", "0::/job/step\n"},
                        {"sys/fs/cgroup/job/memory.max", "4096\n"},
                        {"sys/fs/cgroup/job/cpu.max", "max 100000\n"},
                        {"sys/fs/cgroup/job/step/memory.max", "max\n"},
                        {"sys/fs/cgroup/job/step/cpu.max", "150000 100000\n"},
                        {"sys/fs/cgroup/other/memory.max", "1\n"}}) == (std::vector{4096, 1.5}));
  BOOST_TEST(
      limits_of({{"proc/self/cgroup", "5:cpuset:/\n4:memory:/job\n2:cpu,cpuacct:/job\n0::/\n"},
                 {"sys/fs/cgroup/memory/job/memory.limit_in_bytes", "8192\n"},
                 {"sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "-1\n"},
                 {"sys/fs/cgroup/cpu,cpuacct/job/cpu.cfs_quota_us", "100000\n"},
                 {"sys/fs/cgroup/cpu,cpuacct/job/cpu.cfs_period_us", "50000\n"}}) ==
      (std::vector{8192.0, 2.0}));
}

}  // namespace rbfn::testing
