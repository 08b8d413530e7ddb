#include "rbfn/tables/csv_text.hpp"

#include <cmath>

#include "testing/support.hpp"

namespace rbfn {
namespace {

BOOST_AUTO_TEST_SUITE(csv_text)

BOOST_AUTO_TEST_CASE(numbers_have_the_shortest_digits_that_read_back) {
  BOOST_TEST(CsvText().row(0.1 + 0.2, -1.5, 100000.0, 1e-7, 3, NAN * 1.0).str() ==
             "0.30000000000000004,-1.5,100000,1e-07,3,\n");
}

BOOST_AUTO_TEST_CASE(text_stays_text_in_a_spreadsheet_and_negative_numbers_stay_numbers) {
  BOOST_TEST(CsvText().row("=1+1", "@a", "+b", "-2+3", " =c", "-2.5e-3", "-7").str() ==
             "'=1+1,'@a,'+b,'-2+3,' =c,-2.5e-3,-7\n");
  BOOST_TEST(CsvText().row("a,b", "say \"x\"", "x;=1").str() ==
             "\"a,b\",\"say \"\"x\"\"\",\"x;=1\"\n");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace rbfn
