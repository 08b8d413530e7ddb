#include "rbfn/validation/validation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <tuple>

#include "rbfn/core/error.hpp"

namespace rbfn {
namespace {

constexpr Index kMostInits = 1'000'000;

template <class Value>
Estimate estimate_over(const Validation& validation, const Value& value_of) {
  std::vector<Observation> observations;
  for (const Run& run : validation.runs) {
    if (!run.failed()) {
      observations.push_back({run.split, value_of(run)});
    }
  }
  return estimate(observations, validation.test_to_train);
}

Estimate within_range(Estimate result, Metric metric) {
  // These keep an undefined bound undefined.
  if (metric != Metric::r_squared && result.low < 0) {
    result.low = 0;
  }
  if (!is_error(metric) && result.high > 1) {
    result.high = 1;
  }
  return result;
}

struct Contender {
  Index candidate = 0;
  Index failures = 0;
  /// The metric, with the sign that makes less better.
  double loss = 0;
  double standard_error = 0;
  double test_mse = 0;
  double parameters = 0;
  double train_mse = 0;
};

Contender contender(Index candidate, const Validation& validation, Metric metric) {
  const Estimate test = validation.test(metric);
  const auto parameters = [](const Run& run) { return static_cast<double>(run.parameters); };
  return {candidate,
          validation.failures(),
          is_error(metric) ? test.mean : -test.mean,
          test.standard_error,
          validation.pooled[Metric::mse],
          estimate_over(validation, parameters).mean,
          validation.train(Metric::mse).mean};
}

}  // namespace

void check_options(const Protocol& protocol) {
  check_options(protocol.splits);
  if (protocol.inits < 1 || protocol.inits > kMostInits) {
    throw OptionError(fmt::format("inits = {}; use 1 to {}", protocol.inits, kMostInits));
  }
  if (protocol.inner_folds && *protocol.inner_folds < 2) {
    throw OptionError(fmt::format("inner folds = {}; use at least 2", *protocol.inner_folds));
  }
}

Index Validation::failures() const { return std::ranges::count_if(runs, &Run::failed); }

std::string Validation::first_failure() const {
  const auto run = std::ranges::find_if(runs, &Run::failed);
  return run == runs.end()
             ? ""
             : fmt::format("on the training rows of split {}: {}", run->split + 1, run->failure);
}

Estimate Validation::train(Metric metric) const {
  return within_range(estimate_over(*this, [&](const Run& run) { return run.train[metric]; }),
                      metric);
}

Estimate Validation::test(Metric metric) const {
  return within_range(estimate_over(*this, [&](const Run& run) { return run.test[metric]; }),
                      metric);
}

Estimate compare(const Validation& first, const Validation& second, Metric metric) {
  if (first.test_to_train != second.test_to_train ||
      !std::ranges::equal(first.runs, second.runs, {}, &Run::seed, &Run::seed)) {
    throw OptionError("a paired comparison needs the same splits; validate with one protocol");
  }
  std::vector<Observation> differences;
  for (std::size_t index = 0; index < first.runs.size(); ++index) {
    const Run& one = first.runs[index];
    const Run& other = second.runs[index];
    if (!one.failed() && !other.failed()) {
      differences.push_back({one.split, one.test[metric] - other.test[metric]});
    }
  }
  return estimate(differences, first.test_to_train);
}

std::optional<Choice> choose(std::span<const Validation> candidates, Metric metric) {
  std::vector<Contender> field;
  field.reserve(candidates.size());
  for (Index candidate = 0; candidate < std::ssize(candidates); ++candidate) {
    field.push_back(contender(candidate, candidates[candidate], metric));
  }
  std::erase_if(field, [](const Contender& one) { return std::isnan(one.loss); });
  if (field.empty()) {
    return std::nullopt;
  }
  // Equal accuracies can differ in their last bit, by the order of their sums.
  const Contender leader = std::ranges::min(
      field, {}, [](const Contender& one) { return std::pair(one.failures, one.loss); });
  const double tie = is_error(metric) ? 0 : 1e-12;
  const Contender best = std::ranges::min(field, {}, [&](const Contender& one) {
    return std::tuple(one.failures, one.loss > leader.loss + tie, one.test_mse);
  });
  const double limit = best.loss + std::fmax(best.standard_error, tie);
  const Contender simplest = std::ranges::min(field, {}, [&](const Contender& one) {
    return std::tuple(one.failures, one.loss > limit, one.parameters, -one.train_mse);
  });
  return Choice{best.candidate, simplest.candidate};
}

}  // namespace rbfn
