#include "rbfn/validation/validate.hpp"

#include <fmt/format.h>

#include <utility>

#include "rbfn/core/error.hpp"
#include "rbfn/core/names.hpp"
#include "rbfn/core/parallel.hpp"

namespace rbfn {

Validation validate(const MatrixView& x, const MatrixView& y, const FitOptions& options,
                    const Protocol& protocol, const VectorView& groups) {
  const ThreadLimit limit(options.threads);
  const Dataset data{x, y, options.row_weights, groups};
  const Schema no_categories;
  Findings findings = RunPlan(data, no_categories, options, protocol).run(options.progress);
  require_a_result(findings.candidates.front());
  return std::move(findings.candidates.front());
}

SearchResult search(const MatrixView& x, const MatrixView& y, const Grid& grid,
                    const Protocol& protocol, const VectorView& groups) {
  const FitOptions first = grid.size() > 0 ? grid.families().front().options : FitOptions();
  const ThreadLimit limit(first.threads);
  const Dataset data{x, y, first.row_weights, groups};
  const Schema no_categories;
  const RunPlan plan(data, no_categories, grid, protocol);
  Findings findings = plan.run(first.progress);
  if (!findings.choice) {
    require_a_result(findings.candidates.front());
    throw DataError(
        fmt::format("{} is undefined on these test parts; choose by mse", name_of(plan.metric())));
  }
  const Choice choice = *findings.choice;
  return {std::move(findings), choice, plan.refit(choice.best)};
}

void require_a_result(const Validation& validation) {
  if (validation.failures() == std::ssize(validation.runs)) {
    throw NumericalError("every run failed, the first " + validation.first_failure());
  }
}

}  // namespace rbfn
