#pragma once

#include <array>
#include <concepts>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "rbfn/core/matrix.hpp"
#include "rbfn/core/progress.hpp"
#include "rbfn/kernels/kernel.hpp"
#include "rbfn/perceptron/perceptron.hpp"
#include "rbfn/selection/settings.hpp"

namespace rbfn {

enum class ModelKind { rbf, mlp };
constexpr auto names_of(ModelKind /*tag*/) {
  return std::to_array<std::string_view>({"rbf", "mlp"});
}

/// Where the centres are: `64` for a count, `Centers::all()`, or `Centers::at(points)`. By default
/// the data decide.
struct Centers {
  std::optional<Index> count{};
  bool all_rows = false;
  /// A row per centre, in the data's units.
  std::optional<Matrix> points{};

  Centers() = default;
  template <std::integral Count>
  Centers(Count number) : count(static_cast<Index>(number)) {}

  static Centers all() {
    Centers centers;
    centers.all_rows = true;
    return centers;
  }

  static Centers at(Matrix given) {
    Centers centers;
    centers.points = std::move(given);
    return centers;
  }
};

/// A width: one number for all inputs, as in `.sigma = 0.5`, or one for each, as in
/// `.sigma = {0.5, 20.0}`.
struct Width {
  std::vector<double> values{};

  Width() = default;
  Width(double value) : values{value} {}
  Width(std::initializer_list<double> each) : values(each) {}
  Width(std::vector<double> each) : values(std::move(each)) {}

  [[nodiscard]] bool given() const { return !values.empty(); }
};

/// Whatever is left unset is chosen from the training rows.
struct FitOptions {
  /// For classification, y is one column of labels, which may be any numbers.
  Task task = Task::regression;

  /// A perceptron takes its settings from `mlp`, and from `scale`, `path` and `row_weights` on.
  ModelKind model = ModelKind::rbf;
  PerceptronOptions mlp{};

  /// A given width with no kernel means the Gaussian.
  std::optional<Kernel> kernel{};
  /// At most one of these four, with epsilon^2 = gamma = 1 / (2 sigma^2) for every kernel. A
  /// number is in the data's own units, unless `scale` is set to `standard`.
  Width sigma{};
  Width gamma{};
  Width epsilon{};
  std::optional<WidthRule> width_rule{};

  /// A count means k-means and the penalty on the weights; all rows mean the kernel penalty.
  Centers centers{};
  /// Forward selection takes a count as its upper limit.
  std::optional<CenterMethod> center_method{};
  /// Runs of k-means, of which the best is kept.
  Index restarts = 1;
  /// Forward selection stops at this training MSE, and otherwise at the least GCV.
  std::optional<double> error_goal{};

  /// 0 with the kernel penalty and all rows as centres is exact interpolation.
  std::optional<double> lambda{};
  /// When lambda is unset: choose among these by leave-one-out error, not on a scale that follows
  /// the data.
  std::vector<double> lambda_grid{};
  std::optional<Penalty> penalty{};
  /// Of the polynomial tail: -1 (none) to 2. The default is 0, or the kernel's least if higher.
  std::optional<int> degree{};
  std::optional<Scale> scale{};

  /// Leave-one-out error can cost as much as the fit. False skips it where nothing else needs it.
  bool loo = true;
  /// Fill FitSummary::path even where the choice of lambda does not need it, or a perceptron's
  /// mse_by_epoch.
  bool path = false;
  /// With fewer centres than rows: keep deviations though `loo` is false. With a given width and
  /// lambda they are then the linear model's, from a centres x centres factor.
  bool keep_deviation = false;

  /// A weight of 2 counts a row twice, and 0 drops it. Empty means all 1. A RowSource brings its
  /// own weights.
  Vector row_weights{};

  std::uint32_t seed = 1;
  /// 0 means every core. The result does not depend on it.
  int threads = 0;
  Progress progress{};

  Transform transform = Transform::automatic;
  std::vector<Periodic> periodic{};
  /// Where the fit chooses the scaling, it puts columns that are named and ranged as longitude and
  /// latitude on the sphere. False leaves them flat.
  bool globe = true;

  /// `dense` and `iterative` take all rows as centres. The second serves up to three inputs.
  SolverChoice solver = SolverChoice::automatic;
  /// By how much the iterative solver may miss a row's equation, over the size of the targets. If
  /// it is unset, the solver aims at 1e-6, and accepts 1e-4 where rounding allows no better.
  std::optional<double> tolerance{};

  /// Take NaN in x as a missing cell, and learn from its being missing. A schema's `may_be_missing`
  /// does the same for one input. Both need takes_missing_inputs().
  bool missing_inputs = false;
};

/// Whether a fit can use rows with missing inputs: if it is an RBF network that chooses its widths,
/// their scales and its centres, and does not interpolate.
[[nodiscard]] bool takes_missing_inputs(const FitOptions& options);

/// Throws OptionError for a setting, or a pair of them, that is wrong whatever the data.
void check_options(const FitOptions& options);

}  // namespace rbfn
