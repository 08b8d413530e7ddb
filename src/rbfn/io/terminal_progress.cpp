#include "rbfn/io/terminal_progress.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <cstdio>
#include <memory>
#include <mutex>
#include <thread>

#include "rbfn/core/held_signals.hpp"

namespace rbfn::internal {
namespace {

/// A thread of its own redraws the line, so the seconds go on while one call of LAPACK lasts.
class ProgressLine {
 public:
  ProgressLine() {
    const HeldSignals for_the_main_thread;
    painter_ = std::jthread([this](const std::stop_token& stop) { paint_until(stop); });
  }

  void show(std::string_view name, double done) {
    const std::lock_guard lock(mutex_);
    const auto known = std::ranges::find(stages_, name, &Stage::name);
    const Clock::time_point start = known == stages_.end() ? Clock::now() : known->start;
    stages_.erase(known, stages_.end());
    if (done < 1) {
      stages_.push_back({std::string(name), done, start});
    } else if (stages_.empty()) {
      clear();
    }
  }

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr std::chrono::milliseconds kPause{200};

  struct Stage {
    std::string name;
    double done;
    Clock::time_point start;
  };

  void paint_until(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    while (!pause_.wait_for(lock, stop, kPause, [&] { return stop.stop_requested(); })) {
      if (!stages_.empty() && Clock::now() - stages_.front().start >= kPause) {
        std::string line;
        for (const Stage& stage : stages_) {
          line +=
              stage.name + (stage.done > 0 ? fmt::format(" {:.0f}%, ", 100 * stage.done) : ", ");
        }
        const std::chrono::duration<double> seconds = Clock::now() - stages_.front().start;
        // A line that wraps could not be cleared.
        std::fputs(fmt::format("\r\033[K{:.70}{:.0f} s", line, seconds.count()).c_str(), stderr);
        shown_ = true;
      }
    }
    clear();
  }

  void clear() {
    if (std::exchange(shown_, false)) {
      std::fputs("\r\033[K", stderr);
    }
  }

  std::mutex mutex_;
  std::condition_variable_any pause_;
  std::vector<Stage> stages_;
  bool shown_ = false;
  std::jthread painter_;
};

}  // namespace

Progress terminal_progress() {
  if (isatty(STDERR_FILENO) == 0) {
    return {};
  }
  return [line = std::make_shared<ProgressLine>()](std::string_view stage, double done) {
    line->show(stage, done);
  };
}

}  // namespace rbfn::internal
