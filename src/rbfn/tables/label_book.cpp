#include "rbfn/tables/label_book.hpp"

#include "rbfn/tables/cell.hpp"
#include "rbfn/tables/table_options.hpp"
#include "rbfn/tables/text.hpp"

namespace rbfn::internal {

double LabelBook::add(const std::string& spelling, Index cells, bool exact_labels,
                      std::vector<std::string>& labels) {
  auto found = spellings_.find(spelling);
  if (found == spellings_.end()) {
    if (spellings_.size() == kMostLabels) {
      is_full_ = true;
      return kNoValue;
    }
    const auto [entry, is_new] = by_key_.emplace(text_key(spelling, exact_labels), labels.size());
    if (is_new) {
      labels.push_back(spelling);
    } else if (merged_.empty() &&
               text_key(spelling, true) != text_key(labels[entry->second], true)) {
      merged_ = {labels[entry->second], spelling};
    }
    found = spellings_.emplace(spelling, Spelling{entry->second}).first;
  }
  Spelling& known = found->second;
  known.cells += cells;
  if (known.cells > spellings_[labels[known.label]].cells) {
    labels[known.label] = spelling;
  }
  return static_cast<double>(known.label);
}

Index LabelBook::cells_of(const std::string& spelling) const {
  const auto found = spellings_.find(spelling);
  return found == spellings_.end() ? 0 : found->second.cells;
}

}  // namespace rbfn::internal
