#pragma once
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "rbfn/core/internal.hpp"
#include "rbfn/kernels/kernel.hpp"
#include "rbfn/perceptron/perceptron.hpp"
#include "rbfn/selection/settings.hpp"

namespace rbfn::internal {

/// What the caller asked for, checked and typed. Whatever is unset or `automatic` is left to
/// select().
struct Request {
  enum class Width {
    automatic,
    given,
    rule,
    none,  ///< The kernel is scale-free.
  };
  enum class Centers {
    automatic,  ///< All rows, or as many k-means centres as pay.
    all_rows,
    given,
    placed,  ///< By `center_method`.
  };

  Task task = Task::regression;
  std::optional<Kernel> kernel{};

  Width width = Width::automatic;
  /// One for all inputs, or one for each, from the option of this name.
  Vector epsilon{};
  std::string width_option{};
  WidthRule width_rule = WidthRule::max_distance;
  std::optional<Scale> scale{};

  Centers centers = Centers::automatic;
  Matrix center_points{};
  CenterMethod center_method = CenterMethod::kmeans;
  std::optional<Index> center_count{};
  Index restarts = 1;
  std::optional<double> error_goal{};

  std::optional<double> lambda{};
  Vector lambda_grid{};
  Penalty penalty = Penalty::kernel;
  std::optional<int> degree{};
  SolverChoice solver = SolverChoice::automatic;
  std::optional<double> tolerance{};

  bool loo = true;
  bool path = false;
  bool keep_deviation = false;
  std::uint32_t seed = 1;

  Transform transform = Transform::automatic;
  std::vector<Periodic> periodic{};
  bool globe = true;
  bool missing_inputs = false;
  /// Whether learned terms may compete, where the rest leaves room for them.
  bool learns_terms = true;

  /// Set for a perceptron, in place of all about kernels, centres and lambda.
  std::optional<PerceptronOptions> perceptron{};

  [[nodiscard]] bool gives_lambda() const { return lambda || lambda_grid.size() > 0; }
  [[nodiscard]] bool takes_missing() const {
    return !perceptron && width == Width::automatic && scale != Scale::none &&
           centers != Centers::given && lambda != 0.0 && (lambda_grid.array() > 0).all();
  }
  /// Only then does a fit judge the rows and the targets.
  [[nodiscard]] bool is_automatic() const { return width == Width::automatic && !gives_lambda(); }
};

}  // namespace rbfn::internal
