#include "study/cluster.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include <cstdlib>
#include <filesystem>

#include "rbfn/core/error.hpp"

namespace rbfn::study {
namespace {

/// The number of processes by the word of Open MPI's or MPICH's launcher, or of Slurm's for
/// `srun --mpi=pmix`. Unset if a PMIx launcher does not tell.
std::optional<int> launched_processes() {
  for (const char* name : {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE"}) {
    if (const char* size = std::getenv(name)) {
      return std::atoi(size);
    }
  }
  if (std::getenv("PMIX_RANK") == nullptr) {
    return 1;
  }
  const char* const tasks = std::getenv("SLURM_STEP_NUM_TASKS");
  return tasks == nullptr ? std::nullopt : std::optional(std::atoi(tasks));
}

/// Beside the program in a build folder, and in the library folder once installed.
std::filesystem::path find_plugin() {
  const auto programs = std::filesystem::read_symlink("/proc/self/exe").parent_path();
  for (const auto& folder : {programs, programs / RBFN_PLUGIN_FOLDER}) {
    if (std::filesystem::exists(folder / "rbfn_mpi.so")) {
      return folder / "rbfn_mpi.so";
    }
  }
  return {};
}

}  // namespace

std::unique_ptr<Cluster> join_cluster() {
  const std::optional<int> launched = launched_processes();
  if (launched == 1) {
    return std::make_unique<Cluster>();
  }
  const std::filesystem::path file = find_plugin();
  if (file.empty()) {
    // Where the number is unknown, the first process can do all the work, and any other refuses.
    if (const char* rank = std::getenv("PMIX_RANK");
        !launched && rank != nullptr && std::atoi(rank) == 0) {
      return std::make_unique<Cluster>();
    }
    throw Error(
        "this rbfn was built without MPI; install Open MPI and build again, or start one process");
  }
  // Open MPI's own plugins need its symbols to be global.
  void* plugin = dlopen(file.c_str(), RTLD_NOW | RTLD_GLOBAL);
  void* entry = plugin == nullptr ? nullptr : dlsym(plugin, "rbfn_join_mpi");
  if (entry == nullptr) {
    throw Error(fmt::format("cannot load MPI: {}", dlerror()));
  }
  std::unique_ptr<Cluster> cluster(reinterpret_cast<decltype(&rbfn_join_mpi)>(entry)());
  if (!cluster) {
    throw Error("this MPI does not allow calls from threads (MPI_THREAD_SERIALIZED)");
  }
  if (launched && cluster->size() != *launched) {
    throw Error(
        fmt::format("the launcher started {} processes, but MPI sees {}; use the launcher of the "
                    "MPI that rbfn was built with, or srun --mpi=pmix",
                    *launched, cluster->size()));
  }
  return cluster;
}

}  // namespace rbfn::study
