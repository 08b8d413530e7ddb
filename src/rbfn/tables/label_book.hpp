#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "rbfn/core/internal.hpp"
#include "rbfn/core/matrix.hpp"

namespace rbfn::internal {

/// The labels of a column. Spellings that share a key are one label, which is shown in its most
/// frequent spelling.
class LabelBook {
 public:
  /// Counts cells of this spelling and returns their index into `labels`, which it keeps up to
  /// date. Past kMostLabels spellings it returns NaN for new ones.
  double add(const std::string& spelling, Index cells, bool exact_labels,
             std::vector<std::string>& labels);

  [[nodiscard]] Index cells_of(const std::string& spelling) const;
  [[nodiscard]] bool is_full() const { return is_full_; }
  /// Two spellings that were taken as one though they differ in letter case, if there are any.
  [[nodiscard]] const std::vector<std::string>& merged() const { return merged_; }

 private:
  struct Spelling {
    std::size_t label = 0;
    Index cells = 0;
  };

  std::unordered_map<std::string, Spelling> spellings_;
  std::unordered_map<std::string, std::size_t> by_key_;
  std::vector<std::string> merged_;
  bool is_full_ = false;
};

}  // namespace rbfn::internal
