#pragma once

#include <array>
#include <string>
#include <string_view>

// The words that options, choices and summaries share.

namespace rbfn {

enum class Task { regression, classification };
constexpr auto names_of(Task /*tag*/) {
  return std::to_array<std::string_view>({"regression", "classification"});
}

enum class CenterMethod { kmeans, random, forward };
constexpr auto names_of(CenterMethod /*tag*/) {
  return std::to_array<std::string_view>({"kmeans", "random", "forward"});
}

/// What lambda multiplies: w'Kw over the centres, or |w|^2. The tail is never penalised.
enum class Penalty { kernel, weights };
constexpr auto names_of(Penalty /*tag*/) {
  return std::to_array<std::string_view>({"kernel", "weights"});
}

/// How the equations with all rows as centres are solved. `automatic` goes by their size.
enum class SolverChoice { automatic, dense, iterative };
constexpr auto names_of(SolverChoice /*tag*/) {
  return std::to_array<std::string_view>({"auto", "dense", "iterative"});
}

/// `standard` divides each input by its standard deviation over the training rows.
enum class Scale { none, standard };
constexpr auto names_of(Scale /*tag*/) {
  return std::to_array<std::string_view>({"none", "standard"});
}

/// The rules of centers/width_rules.hpp.
enum class WidthRule { max_distance, nearest_neighbor };
constexpr auto names_of(WidthRule /*tag*/) {
  return std::to_array<std::string_view>({"max_distance", "nearest_neighbor"});
}

enum class Status {
  converged,
  /// A search (k-means, the widths) stopped at its iteration limit. The model is usable.
  iteration_limit,
  /// Forward selection ran out of centres before it reached the error goal.
  goal_not_reached,
};
constexpr auto names_of(Status /*tag*/) {
  return std::to_array<std::string_view>({"converged", "iteration_limit", "goal_not_reached"});
}

/// Of the targets. `automatic` lets the logarithm compete.
enum class Transform { automatic, none, log };
constexpr auto names_of(Transform /*tag*/) {
  return std::to_array<std::string_view>({"auto", "none", "log"});
}

/// An input or a target that repeats, such as an angle. The columns of matrices are named x1, x2
/// ... and y, or y1, y2 ...
struct Periodic {
  std::string column{};
  double period = 0;
};

/// A row that a fit gave no weight.
struct BadRow {
  /// Counted from 0.
  std::ptrdiff_t row = 0;
  /// The name of the input or target whose value is wild.
  std::string column{};

  bool operator==(const BadRow&) const = default;
};

/// One automatic choice, in plain words.
struct Decision {
  std::string what{};
  std::string why{};
};

}  // namespace rbfn
