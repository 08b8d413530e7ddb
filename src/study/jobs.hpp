#pragma once

#include <string>
#include <string_view>

#include "rbfn/core/matrix.hpp"
#include "study/checkpoint.hpp"

namespace rbfn::study {

/// The work of a study, cut into jobs that can run in any order and in any process. A result
/// travels, and rests in the checkpoint, as one line of text.
class Jobs {
 public:
  virtual ~Jobs() = default;

  [[nodiscard]] virtual Fingerprint fingerprint() const = 0;
  [[nodiscard]] virtual Index job_count() const = 0;
  [[nodiscard]] virtual bool is_done(Index job) const = 0;

  /// Keeps the job's result, and returns its line. Threads may run different jobs at once.
  virtual std::string run_job(Index job) = 0;
  /// Keeps the result on a line, and returns its number of runs. Throws DataError if it is damaged
  /// or of another study.
  virtual Index keep(std::string_view line) = 0;
};

}  // namespace rbfn::study
