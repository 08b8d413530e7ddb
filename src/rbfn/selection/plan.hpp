#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "rbfn/selection/gap_trial.hpp"

namespace rbfn::internal {

/// A recipe for some of the targets, and how it was arrived at.
struct Plan {
  std::shared_ptr<const TrainingSet> set{};
  Recipe recipe{};

  std::vector<BadRow> bad_rows{};
  /// For each distinct row its neighbourhood, or empty if rows can be left out alone.
  std::vector<Index> neighborhoods{};
  /// In their place, for very many rows in space.
  std::shared_ptr<const GapTrial> gaps{};
  /// How many numbers a search has tuned to these rows.
  Index tuned_parameters = 0;
  /// Of learned terms: the loss of rows that they had not seen, over that of rows that they had.
  std::optional<double> optimism{};

  Scale scale = Scale::none;
  /// Unset when the centres are all rows or the caller's.
  std::optional<CenterMethod> center_method{};
  /// Whether `recipe.lambda` is final, or the path is to choose.
  bool has_lambda = false;
  Status status = Status::converged;
  std::vector<Decision> decisions{};

  /// If lambda was chosen along it, or the request asks for it.
  PathSolver::Path path{};
  std::optional<Index> chosen_on_path{};
  /// It keeps the decomposition that the path took.
  std::unique_ptr<PathSolver> solver{};
  int retries = 0;

  [[nodiscard]] bool has_learned_terms() const { return optimism.has_value(); }
  [[nodiscard]] bool crosses_gaps() const { return !neighborhoods.empty() || gaps; }

  void decide(std::string what, std::string why) {
    decisions.push_back({std::move(what), std::move(why)});
  }
};

}  // namespace rbfn::internal
