#include "rbfn/data/splits.hpp"

#include <algorithm>
#include <set>

#include "rbfn/core/random.hpp"
#include "testing/support.hpp"

namespace rbfn {
namespace {
using testing::refuses;
using Rows = std::vector<Index>;

/// Three classes of uneven size, sorted by class.
RowStructure sorted_classes(RandomStream& random) {
  RowStructure structure;
  for (Index label = 0; label < 3; ++label) {
    structure.classes.insert(structure.classes.end(), 5 + random.below(40), label);
  }
  structure.rows = std::ssize(structure.classes);
  return structure;
}

bool has_share_of_each_class(const RowStructure& structure, const Split& split, double share) {
  return std::ranges::all_of(Rows{0, 1, 2}, [&](Index label) {
    const auto tested =
        std::ranges::count(split.test, label, [&](Index row) { return structure.classes[row]; });
    return std::abs(tested - share * std::ranges::count(structure.classes, label)) < 1;
  });
}

auto splitting(const RowStructure& structure, const SplitOptions& options) {
  return [=] { (void)make_splits(structure, options, 1); };
}

}  // namespace

BOOST_AUTO_TEST_SUITE(splits)

BOOST_AUTO_TEST_CASE(folds_are_a_stratified_partition) {
  BOOST_TEST(testing::holds_for_seeds([](std::uint32_t seed) {
    RandomStream random(seed);
    const RowStructure structure = sorted_classes(random);
    const Index folds = 2 + random.below(4);
    std::multiset<Index> tested;
    bool holds = true;
    for (const Split& split : make_splits(structure, {.folds = folds}, seed)) {
      tested.insert_range(split.test);
      const Rows train = split.train();
      holds = holds && has_share_of_each_class(structure, split, 1.0 / folds) &&
              std::abs(std::ssize(split.test) * folds - structure.rows) < folds &&
              std::ssize(train) == split.train_size() &&
              std::ssize(train) + std::ssize(split.test) == structure.rows &&
              std::ranges::find_first_of(train, split.test) == train.end();
    }
    return holds && std::ssize(tested) == structure.rows &&
           std::ranges::adjacent_find(tested) == tested.end();
  }));
}

BOOST_AUTO_TEST_CASE(holdout_is_stratified_and_rounds_its_size_up) {
  BOOST_TEST(testing::holds_for_seeds([](std::uint32_t seed) {
    RandomStream random(seed);
    const RowStructure structure = sorted_classes(random);
    const Split split = make_splits(structure, {.method = SplitMethod::holdout}, seed).back();
    const Index size = (structure.rows + 4) / 5;
    return std::ssize(split.test) == size &&
           has_share_of_each_class(structure, split, 1.0 * size / structure.rows);
  }));
  const SplitOptions seven{.method = SplitMethod::holdout, .test_fraction = 0.07};
  BOOST_TEST(make_splits({.rows = 100}, seven, 1)[0].test.size() == 7);
}

BOOST_AUTO_TEST_CASE(more_repeats_keep_the_earlier_ones_and_differ_from_them) {
  const auto once = make_splits({.rows = 50}, {}, 3);
  const auto twice = make_splits({.rows = 50}, {.repeats = 2}, 3);
  BOOST_TEST(once[4].test == twice[4].test);
  BOOST_TEST(twice[0].test != twice[5].test);
  BOOST_TEST(once[0].test != make_splits({.rows = 50}, {}, 4)[0].test);
}

BOOST_AUTO_TEST_CASE(no_group_straddles_a_split) {
  BOOST_TEST(testing::holds_for_seeds([](std::uint32_t seed) {
    RandomStream random(seed);
    RowStructure structure = sorted_classes(random);
    for (Index row = 0; row < structure.rows; ++row) {
      structure.groups.push_back(row < 5 ? row : random.below(9));
    }
    bool holds = true;
    for (const auto method :
         {SplitMethod::holdout, SplitMethod::kfold, SplitMethod::leave_one_out}) {
      for (const Split& split : make_splits(structure, {.method = method}, seed)) {
        const auto group = [&](Index row) { return structure.groups[row]; };
        const Rows train = split.train();
        holds = holds && !split.test.empty() &&
                std::ranges::find_first_of(train, split.test, {}, group, group) == train.end();
      }
    }
    return holds;
  }));
}

BOOST_AUTO_TEST_CASE(time_order_is_scikit_learns_time_series_split) {
  const auto splits = make_splits({.rows = 11}, {.folds = 3, .time_order = true}, 1);
  BOOST_TEST(splits[0].train() == (Rows{0, 1, 2, 3, 4}));
  BOOST_TEST(splits[0].test == (Rows{5, 6}));
  BOOST_TEST(splits[2].train_size() == 9);
  BOOST_TEST(splits[2].test == (Rows{9, 10}));
  const auto last =
      make_splits({.rows = 10}, {.method = SplitMethod::holdout, .time_order = true}, 1);
  BOOST_TEST(last.size() == 1);
  BOOST_TEST(last[0].test == (Rows{8, 9}));
}

BOOST_AUTO_TEST_CASE(refusals_name_their_cause) {
  const auto given = [](std::vector<Rows> rows) {
    return SplitOptions{.method = SplitMethod::given, .test_rows = std::move(rows)};
  };
  BOOST_TEST(refuses(splitting({.rows = 3}, {.folds = 5}), {"5 folds", "3 rows"}));
  BOOST_TEST(refuses(splitting({5, {0, 0, 0, 1, 1}, {"a", "b"}}, {.folds = 3}),
                     {"'b'", "2 rows", "stratify", "3 folds"}));
  BOOST_TEST(refuses(splitting({.rows = 9}, {.test_fraction = 0}), {"empty test"}));
  BOOST_TEST(refuses(splitting({.rows = 3}, {.method = SplitMethod::holdout, .test_fraction = 0.9}),
                     {"empty training"}));
  BOOST_TEST(refuses(splitting({.rows = 3}, given({{0}, {3}})), {"split 2", "row 3", "range"}));
  BOOST_TEST(refuses(splitting({.rows = 3}, given({{}})), {"empty test"}));
  BOOST_TEST(refuses(splitting({.rows = 3}, given({{1, 1}})), {"twice"}));
  BOOST_TEST(refuses(splitting({.rows = 3, .groups = {7, 7, 8}}, given({{0}})), {"group"}));
  BOOST_TEST(
      refuses(splitting({.rows = 4, .groups = {1, 2, 3, 1}}, {.folds = 2, .time_order = true}),
              {"row 4", "group"}));
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace rbfn
