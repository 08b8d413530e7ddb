#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "rbfn/validation/trial.hpp"
#include "study/jobs.hpp"
#include "study/study_file.hpp"

namespace rbfn::study {

/// Ways to choose lambda. Only `best` sees the test rows.
enum class Rule { best, loo, gcv, likelihood };
constexpr auto names_of(Rule /*tag*/) {
  return std::to_array<std::string_view>({"best", "loo", "gcv", "likelihood"});
}
inline constexpr std::array kRules{Rule::best, Rule::loo, Rule::gcv, Rule::likelihood};

/// What a rule chose for one seed. The numbers are NaN if it could choose nothing.
struct Outcome {
  double lambda = kUndefined;
  double mse = kUndefined;
  /// Whether it beats lambda = 0 by more than rounding, or has a fit where that has none.
  bool improves = false;
};

/// One candidate on one data set, over all seeds and lambdas.
struct Sweep : Subject {
  Index candidate = 0;
  /// The rows of a file. A generator makes each seed's own.
  const LoadedData* loaded = nullptr;
  Vector lambdas{};
  /// In the order of the seeds. That of a seed that has not run is empty.
  std::vector<SeedRecord> records{};

  [[nodiscard]] double mse_at_zero(Index seed) const { return records[seed].mse(lambdas.size()); }
  [[nodiscard]] Outcome outcome(Index seed, Rule rule) const;
};

/// A study that asks which seeds gain from a lambda above 0. A job is one seed of one sweep.
class Sweeps final : public Jobs {
 public:
  /// The study must outlive this. Throws an Error if some data or model is unusable.
  explicit Sweeps(const Study& study);
  Sweeps(const Sweeps&) = delete;
  Sweeps& operator=(const Sweeps&) = delete;

  [[nodiscard]] const Study& study() const { return study_; }
  [[nodiscard]] const reference::Seeds& seeds() const { return settings_.seeds; }
  [[nodiscard]] const std::vector<Sweep>& all() const { return sweeps_; }
  /// What the user should know of how the data were read and split.
  [[nodiscard]] const std::vector<std::string>& notes() const { return notes_; }

  [[nodiscard]] Fingerprint fingerprint() const override;
  [[nodiscard]] Index job_count() const override { return std::ssize(sweeps_) * seeds().count; }
  [[nodiscard]] bool is_done(Index job) const override;
  std::string run_job(Index job) override;
  Index keep(std::string_view line) override;

 private:
  struct Problem {
    Trial trial;
    FitOptions options;
    std::string kept_together{};
  };
  [[nodiscard]] Problem problem_of(const Sweep& sweep, std::uint32_t seed) const;
  void add_sweep(Sweep sweep);
  void add_note(const std::string& note);

  const Study& study_;
  SweepSettings settings_;
  std::deque<LoadedData> files_;
  std::vector<Sweep> sweeps_;
  std::vector<std::string> notes_;
};

}  // namespace rbfn::study
