// Linked into the programs that have no use for OpenBLAS's own threads.
//
// When OpenBLAS is loaded it starts a thread for each core that the process may run on. They spin
// for a tenth of a second, which can double the time of a short job. Each also maps a buffer, and
// under an address limit retries that for ever. The environment cannot be changed so early, so the
// process keeps to one core while its libraries are loaded.

#include <sched.h>

namespace {

cpu_set_t allowed;
bool narrowed = false;

void keep_to_one_core() {
  if (const int core = sched_getcpu();
      core >= 0 && sched_getaffinity(0, sizeof allowed, &allowed) == 0) {
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(core, &one);
    narrowed = sched_setaffinity(0, sizeof one, &one) == 0;
  }
}

// The loader calls these before, and after, the constructors of the shared libraries.
[[gnu::used, gnu::section(".preinit_array")]] void (*const before_libraries)() = keep_to_one_core;

[[gnu::constructor(101)]] void after_libraries() {
  if (narrowed) {
    sched_setaffinity(0, sizeof allowed, &allowed);
  }
}

}  // namespace
