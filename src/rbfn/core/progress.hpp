#pragma once

#include <functional>
#include <string_view>
#include <utility>

namespace rbfn {

/// Told what long work is doing and the share of that stage that is done, from 0 to 1. It is
/// called from one thread at a time, and may be empty.
using Progress = std::function<void(std::string_view stage, double done)>;

inline void report(const Progress& progress, std::string_view stage, double done) {
  if (progress) {
    progress(stage, done);
  }
}

/// Until the end of the scope, the steps that run on this thread report here.
class ProgressScope {
 public:
  explicit ProgressScope(const Progress& progress) : outer_(std::exchange(current, &progress)) {}
  ~ProgressScope() { current = outer_; }
  ProgressScope(const ProgressScope&) = delete;
  ProgressScope& operator=(const ProgressScope&) = delete;

 private:
  friend void report(std::string_view stage, double done);

  static inline thread_local const Progress* current = nullptr;
  const Progress* outer_;
};

/// A stage starts with 0 and ends with 1, and may have others within it.
inline void report(std::string_view stage, double done) {
  if (ProgressScope::current != nullptr) {
    report(*ProgressScope::current, stage, done);
  }
}

}  // namespace rbfn
