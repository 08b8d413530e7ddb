#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "rbfn/data/range.hpp"
#include "rbfn/data/schema.hpp"

namespace rbfn::cli {

/// Every combination of some values of each of a model's inputs, as a table. The last input
/// changes fastest.
class Grid {
 public:
  /// An axis is NAME=FROM:TO:COUNT or NAME=VALUE. A bare COUNT spans the training range of each
  /// other numeric input, which is otherwise held at its typical value, and a category that is not
  /// named takes all of its values.
  Grid(const Schema& schema, const std::vector<std::string>& axes);

  [[nodiscard]] const Table& table() const { return table_; }
  [[nodiscard]] const Selection& inputs() const { return inputs_; }
  void read(const std::function<void(const Cells&)>& visit) const;

 private:
  void set_axis(std::string_view name, std::string_view values);
  void complete_axes(Index default_count);
  void append_row(Cells& cells) const;

  Table table_;
  Selection inputs_;
  /// Empty until they are set.
  std::vector<Range> axes_;
};

}  // namespace rbfn::cli
