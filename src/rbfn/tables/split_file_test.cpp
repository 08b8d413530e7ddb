#include "rbfn/tables/split_file.hpp"

#include "testing/support.hpp"

namespace rbfn {

BOOST_AUTO_TEST_SUITE(split_file)

BOOST_AUTO_TEST_CASE(reads_lists_as_people_and_programs_save_them) {
  const testing::TempDir folder;
  for (const char* text : {"0 3\n2 1 4", "\uFEFF0,3,\r\n2,1,4\r\n\r\n", "0;3\r2\t1  4\r",
                           "\n# test rows\n[0, 3]\n# more\n[2, 1, 4]  # last\n",
                           "0.0e+00 3.0e+00\n\"2\",\"1\",\"4\"\n"}) {
    BOOST_TEST((read_split_file(folder.write("splits", text), 5) ==
                std::vector<std::vector<Index>>{{0, 3}, {2, 1, 4}}),
               text);
  }
}

BOOST_AUTO_TEST_CASE(names_the_line_of_a_mistake) {
  const testing::TempDir folder;
  const auto reading = [&](const char* text) {
    return [&, text] { (void)read_split_file(folder.write("splits", text), 5); };
  };
  BOOST_TEST(testing::refuses(reading("0\r\n1 5\r\n"), {"line 2", "row 5", "0 to 4"}));
  BOOST_TEST(testing::refuses(reading("-1"), {"line 1", "out of range"}));
  BOOST_TEST(testing::refuses(reading("0\n1.5"), {"line 2", "'1.5'"}));
  BOOST_TEST(testing::refuses(reading("0\n\n1"), {"line 2", "empty test part"}));
  BOOST_TEST(testing::refuses(reading(""), {"empty"}));
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace rbfn
