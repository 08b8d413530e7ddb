#include "study/searches.hpp"

#include <algorithm>
#include <utility>

#include "rbfn/core/error.hpp"
#include "rbfn/core/memory.hpp"
#include "rbfn/core/parallel.hpp"
#include "study/checksum.hpp"

namespace rbfn::study {
namespace {

Grid grid_for_task(const Grid& given, Task task) {
  Grid grid;
  for (Family family : given.families()) {
    family.options.task = task;
    grid.add(family.options, family.lambdas);
  }
  return grid;
}

bool all_take_missing_inputs(const Grid& grid) {
  return std::ranges::all_of(grid.families(), [](const Family& family) {
    return takes_missing_inputs(family.options) && std::ranges::count(family.lambdas, 0.0) == 0;
  });
}

Refit refit(const Search& search, Index candidate) {
  try {
    Model model = search.plan.refit(candidate);
    const Dataset& rows = search.loaded.fresh;
    Scores fresh = rows.x.rows() == 0 ? Scores()
                                      : score_outputs(model, model.scores(rows.x), rows.y,
                                                      search.plan.classes(), rows.weights);
    return {.model = std::move(model), .fresh = std::move(fresh)};
  } catch (const Error& error) {
    return {.failure = error.what()};
  }
}

}  // namespace

Searches::Searches(const Study& study) : study_(study) {
  for (const DataPoint& point : study.data) {
    DataSource source = point.source;
    source.columns.keep_missing =
        std::ranges::all_of(study.models, all_take_missing_inputs, &ModelGrid::grid);
    LoadedData& loaded = data_.emplace_back(load(source, study.protocol.time_order));
    if (study.protocol.test_on_fresh) {
      append_fresh_rows(loaded);
    }
    Protocol protocol = make_protocol(study.protocol, loaded.data, loaded.table_rows);
    for (const ModelGrid& model : study.models) {
      protocol.inner_folds.reset();
      if (study.nested && model.grid.size() > 1) {
        protocol.inner_folds = study.protocol.rest.inner_folds.value_or(SplitOptions().folds);
      }
      RunPlan plan(loaded.data, loaded.selection.schema, grid_for_task(model.grid, loaded.task),
                   protocol);
      std::vector<std::optional<Run>> runs(plan.run_count());
      for (Index job = 0; job < plan.job_count(); ++job) {
        jobs_.emplace_back(std::ssize(searches_), job);
      }
      searches_.push_back({{point, model}, loaded, std::move(plan), std::move(runs)});
    }
  }
}

Fingerprint Searches::fingerprint() const {
  Checksum settings;
  settings.add(study_.canonical);
  Checksum data;
  for (std::size_t first = 0; first < searches_.size(); first += study_.models.size()) {
    const Dataset& rows = searches_[first].loaded.data;
    data.add(rows.x);
    data.add(rows.y);
    data.add(rows.weights);
    data.add(rows.groups);
    for (const Split& split : searches_[first].plan.splits()) {
      data.add(split.test);
    }
  }
  return {settings.text(), data.text()};
}

std::vector<std::string> Searches::notes() const {
  std::vector<std::string> notes;
  for (const LoadedData& loaded : data_) {
    std::ranges::copy_if(
        loaded.selection.notes, std::back_inserter(notes),
        [&](const std::string& note) { return std::ranges::count(notes, note) == 0; });
  }
  if (const std::string& together = searches_.front().plan.kept_together(); !together.empty()) {
    notes.push_back(together + "; --independent-rows lets every row fall where it may");
  }
  return notes;
}

void Searches::run(const Progress& progress) {
  for (Search& search : searches_) {
    search.findings = search.plan.run(progress);
  }
}

bool Searches::is_done(Index job) const {
  const Search& search = searches_[jobs_[job].first];
  return std::ranges::all_of(search.plan.runs_of_job(jobs_[job].second),
                             [&](Index number) { return search.runs[number].has_value(); });
}

std::string Searches::run_job(Index job) {
  const auto [search, own] = jobs_[job];
  Record record{search, searches_[search].plan.run_job(own)};
  std::string line = to_line(record);
  keep_record(std::move(record));
  return line;
}

Index Searches::keep(std::string_view line) {
  Record record = from_line(line);
  const Index runs = std::ssize(record.runs);
  keep_record(std::move(record));
  return runs;
}

void Searches::keep_record(Record record) {
  for (Run& run : record.runs) {
    const bool known = record.search >= 0 && record.search < std::ssize(searches_);
    const auto number = known ? searches_[record.search].plan.number_of(run) : std::nullopt;
    if (!number) {
      throw DataError("it has a run that is not of this study");
    }
    searches_[record.search].runs[*number] = std::move(run);
  }
}

void Searches::conclude() {
  parallel_for(std::ssize(searches_), [&](Index index) {
    Search& search = searches_[index];
    std::vector<Run> runs;
    for (std::optional<Run>& run : std::exchange(search.runs, {})) {
      if (run) {
        runs.push_back(*std::move(run));
      }
    }
    search.findings = search.plan.collect(std::move(runs));
  });
  parallel_jobs(std::ssize(searches_), [&](Index index) {
    Search& search = searches_[index];
    // Where the fresh rows were the test part, a fit to all rows would have seen them.
    if (const auto& choice = search.findings.choice; choice && !study_.protocol.test_on_fresh) {
      search.best = refit(search, choice->best);
      search.one_standard_error = choice->one_standard_error == choice->best
                                      ? search.best
                                      : refit(search, choice->one_standard_error);
    }
  });
}

}  // namespace rbfn::study
