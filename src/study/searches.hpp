#pragma once

#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "rbfn/validation/run_plan.hpp"
#include "study/jobs.hpp"
#include "study/study_file.hpp"

namespace rbfn::study {

/// A chosen candidate, fitted to all rows.
struct Refit {
  std::optional<Model> model{};
  /// Why there is no model.
  std::string failure{};
  /// On the fresh rows, if there are any.
  Scores fresh{};
};

/// One model's grid on one data set.
struct Search : Subject {
  const LoadedData& loaded;
  RunPlan plan;
  /// Each at its number, once it is finished.
  std::vector<std::optional<Run>> runs{};

  /// Set by Searches::conclude().
  Findings findings{};
  Refit best{};
  Refit one_standard_error{};
};

/// A study with its data loaded: a search for each data set and, within that, for each model.
class Searches final : public Jobs {
 public:
  /// The study must outlive this. Throws an Error if some data or their splits are unusable.
  explicit Searches(const Study& study);
  Searches(const Searches&) = delete;
  Searches& operator=(const Searches&) = delete;

  [[nodiscard]] const Study& study() const { return study_; }
  [[nodiscard]] const std::vector<Search>& all() const { return searches_; }

  [[nodiscard]] Fingerprint fingerprint() const override;
  [[nodiscard]] Index job_count() const override { return std::ssize(jobs_); }
  [[nodiscard]] bool is_done(Index job) const override;
  std::string run_job(Index job) override;
  Index keep(std::string_view line) override;

  /// What the user should know of how the data were read.
  [[nodiscard]] std::vector<std::string> notes() const;

  /// Does every run here and now, and summarises them. Nothing is refitted.
  void run(const Progress& progress);

  /// Once every run is kept: summarises them, and refits the chosen candidates.
  void conclude();

 private:
  void keep_record(Record record);

  const Study& study_;
  std::deque<LoadedData> data_;
  std::vector<Search> searches_;
  /// The search of each, and its job there.
  std::vector<std::pair<Index, Index>> jobs_;
};

}  // namespace rbfn::study
