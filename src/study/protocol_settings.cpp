#include "study/protocol_settings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "rbfn/tables/split_file.hpp"

namespace rbfn::study {
namespace {

/// Given splits are left with a stand-in for their rows, which depend on the data.
Protocol protocol_without_rows(const ProtocolChoice& choice) {
  Protocol protocol = choice.rest;
  SplitOptions& options = protocol.splits;
  options.splits = choice.splits.value_or(options.splits);
  options.test_fraction = choice.test_fraction.value_or(options.test_fraction);
  options.folds = choice.folds.value_or(options.folds);
  options.repeats = choice.repeats.value_or(options.repeats);
  options.time_order = choice.time_order;

  std::vector<std::string_view> methods;
  const auto pick = [&](bool used, std::string_view settings, SplitMethod method) {
    if (used) {
      methods.push_back(settings);
      options.method = method;
    }
  };
  pick(choice.splits || choice.test_fraction, "splits or test-fraction", SplitMethod::holdout);
  pick(choice.folds || choice.repeats, "folds or repeats", SplitMethod::kfold);
  pick(choice.leave_one_out, "leave-one-out", SplitMethod::leave_one_out);
  pick(choice.split_file.has_value(), "split-file", SplitMethod::given);
  pick(choice.test_on_fresh, "test-on-fresh", SplitMethod::given);
  if (methods.size() > 1) {
    throw OptionError(
        fmt::format("{} cannot go with {}; choose one way to split", methods[0], methods[1]));
  }
  if (choice.time_order && choice.splits.value_or(1) > 1) {
    throw OptionError("in time order there is one hold-out split; use folds for more");
  }
  if (options.method == SplitMethod::given) {
    options.test_rows.resize(1);
  }
  return protocol;
}

/// Rows of the table become rows of the data, which lack those with a missing cell.
void renumber(std::vector<Index>& rows, const std::vector<Index>& kept) {
  std::erase_if(rows, [&](Index row) { return !std::ranges::binary_search(kept, row); });
  for (Index& row : rows) {
    row = std::ranges::lower_bound(kept, row) - kept.begin();
  }
}

}  // namespace

Settings settings_of(ProtocolChoice& choice) {
  return {
      setting("folds", "K", "Cross-validate with K folds (the default, with 5)", choice.folds),
      setting("repeats", "N", "Shuffle and cross-validate N times (default 1)", choice.repeats),
      setting("splits", "N", "Hold out a random test part N times (default 10)", choice.splits),
      setting("test-fraction", "F", "The share held out (default 0.2)", choice.test_fraction),
      setting("leave-one-out", "", "Test on each row, or group, in turn", choice.leave_one_out),
      setting("split-file", "FILE", "A line for each split: its test rows, counted from 0",
              choice.split_file),
      setting("time-order", "", "The rows are in time order: train on the past alone",
              choice.time_order),
      setting("independent-rows", "", "Let copies and near neighbours fall on both sides",
              choice.rest.splits.independent_rows),
      setting("inits", "N", "Fits on each split, each with its own seed (default 1)",
              choice.rest.inits),
  };
}

void check_choice(const ProtocolChoice& choice) { check_options(protocol_without_rows(choice)); }

Protocol make_protocol(const ProtocolChoice& choice, const Dataset& data, Index table_rows) {
  Protocol protocol = protocol_without_rows(choice);
  auto& test_rows = protocol.splits.test_rows;
  if (choice.split_file) {
    test_rows = read_split_file(*choice.split_file, table_rows);
    for (std::vector<Index>& rows : test_rows) {
      renumber(rows, data.rows);
    }
  } else if (choice.test_on_fresh) {
    // Only the data's own rows have a place in its table.
    test_rows[0].resize(data.x.rows() - std::ssize(data.rows));
    std::ranges::iota(test_rows[0], std::ssize(data.rows));
  }
  return protocol;
}

}  // namespace rbfn::study
