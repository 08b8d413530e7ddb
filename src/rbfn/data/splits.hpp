#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "rbfn/core/matrix.hpp"

namespace rbfn {

/// One division of the rows, which are counted from 0.
struct Split {
  /// Ascending.
  std::vector<Index> test{};
  /// The training part is every row before this one that is no test row.
  Index train_end = 0;

  [[nodiscard]] Index train_size() const;
  [[nodiscard]] std::vector<Index> train() const;
};

enum class SplitMethod { holdout, kfold, leave_one_out, given };
constexpr auto names_of(SplitMethod /*tag*/) {
  return std::to_array<std::string_view>({"holdout", "kfold", "leave_one_out", "given"});
}

struct SplitOptions {
  SplitMethod method = SplitMethod::kfold;

  /// Hold-out: independent splits, each testing on ceil(test_fraction * rows) rows.
  Index splits = 10;
  double test_fraction = 0.2;

  /// k-fold: the rows are shuffled and dealt into folds, `repeats` times.
  Index folds = 5;
  Index repeats = 1;

  /// Given: the test rows of each split.
  std::vector<std::vector<Index>> test_rows{};

  /// The rows are in time order, so each split trains on the past alone and nothing is shuffled.
  /// Hold-out then has one split, and k-fold is scikit-learn's TimeSeriesSplit.
  bool time_order = false;
  /// Validation keeps the copies of a row, and rows in one clump or stretch of a line, on one side,
  /// unless the splits or the groups are given. True lets each row fall where it may.
  bool independent_rows = false;
};

/// What a split has to respect. Either list may be empty; otherwise it has a value for each row.
struct RowStructure {
  Index rows = 0;
  /// From 0. Each test part gets its share of each class.
  std::vector<Index> classes{};
  /// The name of each class, for messages.
  std::vector<std::string> class_names{};
  /// Rows with the same value stay on one side. Fractions, folds and leave-one-out then count
  /// groups, and the shares of the classes are as even as the groups allow.
  std::vector<Index> groups{};
  /// What messages call the groups.
  std::string group_noun = "groups";
};

/// Throws OptionError for a setting that is wrong whatever the data.
void check_options(const SplitOptions& options);

/// A split depends on the seed and its own place only, so asking for more splits or repeats keeps
/// the earlier ones. Throws DataError if the rows cannot be divided as asked.
[[nodiscard]] std::vector<Split> make_splits(const RowStructure& rows, const SplitOptions& options,
                                             std::uint32_t seed);

}  // namespace rbfn
