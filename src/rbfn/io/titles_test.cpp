
#include "rbfn/io/read_table.hpp"
#include "testing/support.hpp"

namespace rbfn::testing {
namespace {

Table table_of(std::string_view text, const TableOptions& options = {}) {
  const TempDir folder;
  return read_table(folder.write("t.txt", text), options);
}

BOOST_AUTO_TEST_CASE(no_title_or_description_becomes_the_header) {
  const std::string spaced = "1.5 2 7\n3.5 5 4\n";
  for (const auto& [text, names] : std::vector<std::pair<std::string, std::string>>{
           {"Cores\n3\nX m east\nY m north\nGold per tonne\n" + spaced, "X, Y, Gold"},
           {"Cores, 1998\n3 1 1\nX loc\nX error\nGold\n" + spaced, "X loc, X error, Gold"},
           {"# x, y, gold\n" + spaced, "x, y, gold"},
           {"Cores of Ontario\n" + spaced, "column1, column2, column3"},
           {"# Cores from Ontario\n" + spaced, "column1, column2, column3"},
           {"Cores from Ontario\nx y gold\n" + spaced, "x, y, gold"},
           {"Cores, Ontario, spring\nx,y,gold\n1.5,2,7\n3.5,5,4\n", "x, y, gold"},
           {"x y gold\nkm m g/t\n" + spaced, "x, y, gold"},
           {"id from to\n" + spaced, "id, from, to"}}) {
    BOOST_TEST_CONTEXT(text) {
      const Table table = table_of(text);
      BOOST_TEST(table.listed_names() == names);
      BOOST_TEST(table.columns.at(2).mean == 5.5);
    }
  }
  const std::string either = "Ontario drill cores\nx y gold\n" + spaced;
  BOOST_TEST(refuses([&] { table_of(either); }, {"line 1", "--skip-lines 1", "--header yes"}));
  BOOST_TEST(table_of(either, {.skip_lines = 1}).listed_names() == "x, y, gold");
  BOOST_TEST(table_of(either, {.header = true}).listed_names() == "Ontario, drill, cores");
}

BOOST_AUTO_TEST_CASE(another_column_can_prove_the_decimal_point) {
  BOOST_TEST(table_of("n share\n10,250 1.5\n11,750 2.0\n").columns[0].mean == 11'000);
}

BOOST_AUTO_TEST_CASE(a_clock_has_24_hours) {
  for (const std::string cell :
       {"2024-01-01 99:00", "2024-01-01 24:01", "2024-01-01 13:00 PM", "2024-01-01T10:00+45:00"}) {
    BOOST_TEST(!table_of("t,y\n2024-01-01 24:00,1\n2024-01-03 10:00,2\n" + cell + ",3\n")
                    .columns[0]
                    .problem.empty(),
               cell);
  }
}

BOOST_AUTO_TEST_CASE(a_converted_file_keeps_its_last_letter) {
  const Table table = table_of("x,k\n1,\xE0\xE1", {.encoding = "cp1255"});
  BOOST_TEST(table.columns[1].labels.at(0) == "\u05D0\u05D1");
}

}  // namespace

}  // namespace rbfn::testing
