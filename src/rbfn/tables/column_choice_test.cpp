#include <fmt/format.h>
#include <fmt/ranges.h>

#include "rbfn/data/dataset.hpp"
#include "rbfn/data/schema.hpp"
#include "rbfn/io/read_table.hpp"
#include "testing/support.hpp"

namespace rbfn {
namespace {

Table parsed(std::string_view bytes) {
  return read_table(testing::TempDir().write("t.csv", bytes));
}

std::string inputs_of(std::string_view bytes, const ColumnChoice& choice = {}) {
  const Selection selection = select_columns(parsed(bytes), choice);
  return fmt::format("{}{}", fmt::join(selection.schema.input_names(), ","),
                     selection.notes.empty() ? "" : " with a note");
}

auto choosing(std::string bytes, ColumnChoice choice = {}) {
  return [bytes = std::move(bytes), choice = std::move(choice)] { inputs_of(bytes, choice); };
}

BOOST_AUTO_TEST_SUITE(schema)

BOOST_AUTO_TEST_CASE(an_identifier_is_left_out_with_a_note) {
  for (const std::string name : {"id", "Sample ID", "patientId", "", "Unnamed: 0", "No.", "#",
                                 "obs", "index", "run_number"}) {
    BOOST_TEST_INFO(name);
    BOOST_TEST(inputs_of(name + ",x,y\n1,5,1\n2,3,2\n3,9,1\n") == "x with a note");
  }
  BOOST_TEST(inputs_of("who,x,y\nAda,5,1\nBo,3,2\nCy,9,1\n") == "x with a note");
  BOOST_TEST(inputs_of("id,x,y\n17,5,1\n4B,3,2\n9,9,1\n") == "x with a note");
  BOOST_TEST(inputs_of("id,x,y\n1,5,1\n2,3,2\n", {.inputs = {"id", "x"}}) == "id,x");
}

BOOST_AUTO_TEST_CASE(a_real_input_is_never_taken_for_an_identifier) {
  BOOST_TEST(inputs_of("x,y\n0,1\n1,3\n2,2\n") == "x");
  BOOST_TEST(inputs_of("index,y\n0,1\n1,3\n2,2\n") == "index with a note");
  BOOST_TEST(inputs_of("day,c,y\n1,7,1\n2,5,3\n3,7,2\n") == "day,c with a note");
  BOOST_TEST(inputs_of("Reynolds number,NO,y\n100,7,1\n200,5,3\n400,9,2\n") ==
             "Reynolds number,NO");
  BOOST_TEST(inputs_of("ID,c,y\n1.5,7,1\n2.5,5,3\n") == "ID,c");
}

BOOST_AUTO_TEST_CASE(a_last_column_that_is_no_likely_target_is_refused) {
  BOOST_TEST(testing::refuses(choosing("x,y,id\n5,2,1\n3,1,2\n"), {"'id'", "--target"}));
  BOOST_TEST(testing::refuses(choosing("x,y,notes\n5,2,\n3,1,\n"), {"'notes'", "--target"}));
  BOOST_TEST(testing::refuses(choosing("x,y,on\n5,2,2024-01-01\n"), {"'on'", "--target"}));
  BOOST_TEST(inputs_of("x,y,id\n5,2,1\n3,1,2\n", {.ignore = {"ID"}}) == "x");
}

BOOST_AUTO_TEST_CASE(columns_are_named_exactly_then_loosely_then_by_position) {
  const char* const bytes = "t,T,Wind speed,y\n5,2,1,7\n3,1,9,8\n";
  BOOST_TEST(inputs_of(bytes, {.targets = {"T"}}) == "t,Wind speed,y");
  BOOST_TEST(inputs_of(bytes, {.targets = {"wind  SPEED", "1"}}) == "T,y");
  BOOST_TEST(testing::refuses(choosing(bytes, {.targets = {"z"}}), {"--target 'z'", "Wind speed"}));
  BOOST_TEST(
      testing::refuses(choosing(bytes, {.targets = {"y"}, .ignore = {"y"}}), {"'y'", "--ignore"}));
  BOOST_TEST(testing::refuses(choosing("a,a,y\n5,2,1\n3,1,9\n"), {"columns 1 and 2", "'a'"}));
}

BOOST_AUTO_TEST_CASE(missing_cells_are_counted_in_the_columns_in_use) {
  const char* const bytes = "a,b,y\n5,NA,1\n3,1,\n?,2,3\n4,4,4\n";
  BOOST_TEST(
      testing::refuses(choosing(bytes), {"3 missing cells", "line 2", "'b'", "--drop-missing"}));
  BOOST_TEST(testing::refuses(choosing(bytes, {.ignore = {"b"}}), {"2 missing cells", "line 3"}));
  const Table table = parsed(bytes);
  BOOST_TEST(encode(table, select_columns(table, {.ignore = {"b"}, .drop_missing = true})).rows ==
             (std::vector<Index>{0, 3}));
}

BOOST_AUTO_TEST_CASE(categories_are_one_hot_in_sorted_order_and_can_be_learned_from_some_rows) {
  const Table table = parsed("k,x,w,y\nred,5,2,no\nblue,3,1,yes\nred,9,1,no\ngreen,1,0,no\n");
  const Selection selection = select_columns(table, {.weight = "w"});
  const Dataset data = encode(table, selection);
  BOOST_TEST(
      testing::near(data.x, Matrix{{0, 0, 1, 5}, {1, 0, 0, 3}, {0, 0, 1, 9}, {0, 1, 0, 1}}, 0));
  BOOST_TEST(testing::near(data.y, testing::column({0, 1, 0, 0}), 0));
  BOOST_TEST(testing::near(data.weights, testing::column({2, 1, 1, 0}), 0));
  BOOST_TEST(columns_seen_in(selection.schema, data.x, std::vector<Index>{0, 1}) ==
             (std::vector<Index>{0, 2, 3}));
}

BOOST_AUTO_TEST_CASE(too_many_categories_are_refused) {
  std::string bytes = "k,y\n";
  for (Index row = 0; row < 2 * kMostCategories + 2; ++row) {
    bytes += fmt::format("k{},1\n", row / 2);
  }
  BOOST_TEST(testing::refuses(choosing(bytes), {"'k'", "5001 categories", "--ignore"}));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace rbfn
