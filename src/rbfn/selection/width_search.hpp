#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "rbfn/selection/likelihood.hpp"
#include "rbfn/selection/training_set.hpp"

namespace rbfn::internal {

struct WidthSearch {
  /// Positive definite, from smooth to rough.
  std::vector<Kernel> kernels{};
  /// Its origin and scale are kept, except that a warped input starts from its short side.
  InputMap map{};
  /// Held, if given.
  std::optional<double> lambda{};
  bool width_per_input = true;
  bool warps = true;
  bool has_mean = true;
  std::uint32_t seed = 1;
};

struct ChosenWidths {
  Hyperparameters best;
  bool converged = true;
  /// False if lambda was held for the search, and so says nothing.
  bool has_lambda = true;
};

/// The kernel, widths, warps and lambda of the greatest evidence. The cost does not grow beyond a
/// few thousand rows: a first search on small blocks of neighbouring rows ranks the kernels, and a
/// second refines the best on all rows, or on larger blocks.
[[nodiscard]] ChosenWidths choose_widths(const TrainingSet& set, const WidthSearch& search);

/// The same for classes. Their 0/1 targets are so far from normal that the likelihood, left free,
/// fits the steps and drops useful inputs. So the inputs share one width, unless separate widths,
/// found with lambda held high, lower the leave-one-out loss by more than their number.
[[nodiscard]] ChosenWidths choose_class_widths(const TrainingSet& set, const WidthSearch& given);

}  // namespace rbfn::internal
