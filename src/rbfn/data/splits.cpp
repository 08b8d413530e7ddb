#include "rbfn/data/splits.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <unordered_map>
#include <utility>

#include "rbfn/core/error.hpp"
#include "rbfn/core/memory.hpp"
#include "rbfn/core/random.hpp"

namespace rbfn {
namespace {

using Indices = std::vector<Index>;

constexpr Index kMostSplits = 1'000'000;

/// What is dealt out whole: groups in order of their first row, or else single rows.
class Units {
 public:
  explicit Units(const RowStructure& structure) : structure_(structure) {
    std::unordered_map<Index, Index> unit_of_group;
    for (Index row = 0; row < structure.rows; ++row) {
      const Index unit =
          grouped() ? unit_of_group.try_emplace(structure.groups[row], count_).first->second : row;
      count_ = std::max(count_, unit + 1);
      unit_of_row_.push_back(unit);
      class_sizes_.resize(std::max<std::size_t>(class_sizes_.size(), class_of(row) + 1));
      ++class_sizes_[class_of(row)];
    }
  }

  [[nodiscard]] bool grouped() const { return !structure_.groups.empty(); }
  [[nodiscard]] std::string_view noun() const {
    return grouped() ? std::string_view(structure_.group_noun) : "rows";
  }
  [[nodiscard]] Index count() const { return count_; }
  [[nodiscard]] Index rows() const { return structure_.rows; }
  [[nodiscard]] Index of_row(Index row) const { return unit_of_row_[row]; }
  [[nodiscard]] const Indices& class_sizes() const { return class_sizes_; }
  [[nodiscard]] Index class_of(Index row) const {
    return structure_.classes.empty() ? 0 : structure_.classes[row];
  }

  /// Split k tests on the units whose part is k. A negative part is never tested.
  [[nodiscard]] std::vector<Split> splits(const Indices& part_of_unit, Index parts) const {
    std::vector<Split> result(parts, Split{.train_end = rows()});
    for (Index row = 0; row < rows(); ++row) {
      if (const Index part = part_of_unit[of_row(row)]; part >= 0) {
        result[part].test.push_back(row);
      }
    }
    return result;
  }

  void require_classes_of(Index least, std::string_view purpose, std::string_view way_out) const {
    for (std::size_t label = 0; label < class_sizes_.size(); ++label) {
      const Index size = class_sizes_[label];
      if (size > 0 && size < least) {
        const auto& names = structure_.class_names;
        throw DataError(
            fmt::format("class {} has {} {}, too few to stratify {}; {}",
                        label < names.size() ? "'" + names[label] + "'" : std::to_string(label),
                        size, size == 1 ? "row" : "rows", purpose, way_out));
      }
    }
  }

 private:
  const RowStructure& structure_;
  Index count_ = 0;
  Indices unit_of_row_;
  Indices class_sizes_;
};

/// Units in random order, and those of one class together. A group has its majority's class.
Indices shuffled_by_class(const Units& units, RandomStream& random, Indices& class_of_unit) {
  // Boyer and Moore's vote finds the majority class, where there is one, in a single pass.
  class_of_unit.assign(units.count(), 0);
  Indices lead(units.count(), 0);
  for (Index row = 0; row < units.rows(); ++row) {
    const Index unit = units.of_row(row);
    if (lead[unit] == 0) {
      class_of_unit[unit] = units.class_of(row);
    }
    lead[unit] += class_of_unit[unit] == units.class_of(row) ? 1 : -1;
  }
  Indices order = random.sample(units.count(), units.count());
  std::ranges::stable_sort(order, {}, [&](Index unit) { return class_of_unit[unit]; });
  return order;
}

Index holdout_size(const Units& units, double fraction) {
  // 0.07 * 100 is a little above 7.
  const auto size = static_cast<Index>(std::ceil(fraction * units.count() * (1 - 1e-12)));
  if (size >= units.count()) {
    throw DataError(fmt::format("test fraction {} of {} {} leaves an empty training part; lower it",
                                fraction, units.count(), units.noun()));
  }
  return size;
}

/// Evenly spaced picks from a random start give each class its share, rounded up or down.
Split draw_holdout(const Units& units, Index size, RandomStream random) {
  Indices class_of_unit;
  const Indices order = shuffled_by_class(units, random, class_of_unit);
  const Index start = random.below(units.count());
  Indices part(units.count(), -1);
  for (Index pick = 0; pick < size; ++pick) {
    part[order[(start + pick * units.count()) / size]] = 0;
  }
  return units.splits(part, 1).front();
}

/// Each unit joins the fold with the fewest rows of its class, and of those the smallest. Large
/// groups go first, in runs of about equal size so that repeats still differ.
std::vector<Split> deal_folds(const Units& units, Index folds, RandomStream random) {
  Indices class_of_unit;
  Indices order = shuffled_by_class(units, random, class_of_unit);
  Indices part(units.count());
  if (!units.grouped()) {
    for (Index index = 0; index < units.count(); ++index) {
      part[order[index]] = index % folds;
    }
    return units.splits(part, folds);
  }
  Indices sizes(units.count(), 0);
  for (Index row = 0; row < units.rows(); ++row) {
    ++sizes[units.of_row(row)];
  }
  std::ranges::stable_sort(order, {}, [&](Index unit) {
    return std::pair(class_of_unit[unit], -std::ilogb(static_cast<double>(sizes[unit])));
  });
  std::vector<std::pair<Index, Index>> loads(folds);
  Index current_class = 0;
  for (const Index unit : order) {
    if (std::exchange(current_class, class_of_unit[unit]) != class_of_unit[unit]) {
      std::ranges::for_each(loads, [](auto& load) { load.first = 0; });
    }
    const auto lightest = std::ranges::min_element(loads);
    lightest->first += sizes[unit];
    lightest->second += sizes[unit];
    part[unit] = lightest - loads.begin();
  }
  return units.splits(part, folds);
}

/// The last `count` blocks of `size` units, each trained on what comes before it.
std::vector<Split> forward_splits(const Units& units, Index count, Index size) {
  for (Index row = 1; row < units.rows(); ++row) {
    if (units.of_row(row) < units.of_row(row - 1)) {
      throw DataError(fmt::format(
          "row {} returns to an earlier group; in time order a group's rows must be together",
          row + 1));
    }
  }
  Indices part(units.count(), -1);
  for (Index index = 0; index < count * size; ++index) {
    part[units.count() - count * size + index] = index / size;
  }
  std::vector<Split> splits = units.splits(part, count);
  for (Split& split : splits) {
    split.train_end = split.test.front();
  }
  return splits;
}

std::vector<Split> holdout_splits(const Units& units, const SplitOptions& options,
                                  std::uint32_t seed) {
  const Index size = holdout_size(units, options.test_fraction);
  if (options.time_order) {
    return forward_splits(units, 1, size);
  }
  units.require_classes_of(2, "a hold-out", "merge or drop that class");
  require_memory(options.splits, size, 1, "use fewer splits");
  std::vector<Split> splits;
  splits.reserve(options.splits);
  for (std::uint32_t index = 0; index < options.splits; ++index) {
    splits.push_back(draw_holdout(units, size, RandomStream(derive_seed(seed, {index}))));
  }
  return splits;
}

std::vector<Split> kfold_splits(const Units& units, const SplitOptions& options,
                                std::uint32_t seed) {
  const Index most = options.time_order ? units.count() - 1 : units.count();
  if (options.folds > most) {
    throw DataError(fmt::format("{} folds are too many for {} {}; use at most {}", options.folds,
                                units.count(), units.noun(), most));
  }
  if (options.time_order) {
    return forward_splits(units, options.folds, units.count() / (options.folds + 1));
  }
  units.require_classes_of(options.folds, fmt::format("{} folds", options.folds),
                           "use fewer folds or leave-one-out, or merge or drop that class");
  require_memory(options.repeats, units.rows(), 1, "use fewer repeats");
  std::vector<Split> splits;
  for (std::uint32_t index = 0; index < options.repeats; ++index) {
    std::ranges::move(deal_folds(units, options.folds, RandomStream(derive_seed(seed, {index}))),
                      std::back_inserter(splits));
  }
  return splits;
}

Split checked_split(const Units& units, Indices test, std::size_t number) {
  const auto refuse = [&](const std::string& cause) {
    throw DataError(fmt::format("split {} {}", number, cause));
  };
  std::ranges::sort(test);
  if (test.empty()) {
    refuse("has an empty test part");
  }
  if (test.front() < 0 || test.back() >= units.rows()) {
    refuse(fmt::format("lists row {}, which is out of range: the {} rows count from 0 to {}",
                       test.front() < 0 ? test.front() : test.back(), units.rows(),
                       units.rows() - 1));
  }
  if (const auto twice = std::ranges::adjacent_find(test); twice != test.end()) {
    refuse(fmt::format("lists row {} twice", *twice));
  }
  if (std::ssize(test) == units.rows()) {
    refuse("tests on every row, which leaves an empty training part");
  }
  Split split{.test = std::move(test), .train_end = units.rows()};
  if (units.grouped()) {
    std::vector<bool> tested(units.count());
    std::ranges::for_each(split.test, [&](Index row) { tested[units.of_row(row)] = true; });
    for (const Index row : split.train()) {
      if (tested[units.of_row(row)]) {
        refuse(fmt::format("trains on row {} (from 0) but tests on others of its group", row));
      }
    }
  }
  return split;
}

void require_count(std::string_view name, Index value, Index least) {
  if (value < least || value > kMostSplits) {
    throw OptionError(fmt::format("{} = {}; use {} to {}", name, value, least, kMostSplits));
  }
}

}  // namespace

Index Split::train_size() const {
  return train_end - (std::ranges::lower_bound(test, train_end) - test.begin());
}

std::vector<Index> Split::train() const {
  std::vector<Index> rows(train_end);
  std::ranges::iota(rows, 0);
  std::vector<Index> kept;
  std::ranges::set_difference(rows, test, std::back_inserter(kept));
  return kept;
}

void check_options(const SplitOptions& options) {
  require_count("splits", options.splits, 1);
  require_count("folds", options.folds, 2);
  require_count("repeats", options.repeats, 1);
  require_count("folds x repeats", options.folds * options.repeats, 2);
  if (!(options.test_fraction > 0 && options.test_fraction < 1)) {
    throw OptionError(
        fmt::format("test fraction = {} leaves an empty {} part; use a value between "
                    "0 and 1, such as 0.2",
                    options.test_fraction, options.test_fraction >= 1 ? "training" : "test"));
  }
  if (options.method == SplitMethod::given && options.test_rows.empty()) {
    throw OptionError("no splits are given; list the test rows of at least one");
  }
  if (options.time_order && options.repeats > 1) {
    throw OptionError(
        fmt::format("repeats = {}, but in time order every repeat is the same", options.repeats));
  }
  if (options.time_order && options.method != SplitMethod::holdout &&
      options.method != SplitMethod::kfold) {
    throw OptionError("time order needs hold-out or folds; other splits train on the future");
  }
}

std::vector<Split> make_splits(const RowStructure& rows, const SplitOptions& options,
                               std::uint32_t seed) {
  check_options(options);
  for (const Indices* list : {&rows.classes, &rows.groups}) {
    if (!list->empty() && std::ssize(*list) != rows.rows) {
      throw DataError(fmt::format("{} {} are given for {} rows; give one for each", list->size(),
                                  list == &rows.groups ? "groups" : "classes", rows.rows));
    }
  }
  if (std::ranges::any_of(rows.classes, [](Index label) { return label < 0; })) {
    throw DataError("a class is negative; number the classes from 0");
  }
  const Units units(rows);
  if (units.count() < 2) {
    throw DataError(
        fmt::format("a split needs at least 2 {}, and there is {}", units.noun(), units.count()));
  }
  if (options.method == SplitMethod::holdout) {
    return holdout_splits(units, options, seed);
  }
  if (options.method == SplitMethod::kfold) {
    return kfold_splits(units, options, seed);
  }
  if (options.method == SplitMethod::leave_one_out) {
    Indices part(units.count());
    std::ranges::iota(part, 0);
    return units.splits(part, units.count());
  }
  std::vector<Split> splits;
  splits.reserve(options.test_rows.size());
  for (const Indices& test : options.test_rows) {
    splits.push_back(checked_split(units, test, splits.size() + 1));
  }
  return splits;
}

}  // namespace rbfn
