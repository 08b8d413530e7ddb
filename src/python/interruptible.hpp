#pragma once

#include <functional>
#include <future>
#include <memory>

namespace rbfn::python {

/// Runs the job on a thread of its own, without the GIL, while this one watches for signals. On
/// Ctrl-C it throws at once, since one call into LAPACK can take long. The job then stops at its
/// next loop, and so must own all that it uses.
void run_until_interrupted(std::function<void()> job);

template <class Job>
auto interruptibly(Job job) {
  const auto task = std::make_shared<std::packaged_task<decltype(job())()>>(std::move(job));
  auto result = task->get_future();
  run_until_interrupted([task] { (*task)(); });
  return result.get();
}

}  // namespace rbfn::python
