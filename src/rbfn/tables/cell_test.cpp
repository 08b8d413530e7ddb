#include "rbfn/tables/cell.hpp"

#include <fmt/format.h>

#include <cmath>
#include <cstdlib>

#include "rbfn/core/random.hpp"
#include "testing/support.hpp"

namespace rbfn {
namespace {

testing::Verdict reads_as(std::string_view text, Cell::Kind kind, double first, double second) {
  const Cell cell = read_cell(text);
  const auto same = [](double a, double b) { return a == b || (std::isnan(a) && std::isnan(b)); };
  testing::Verdict verdict(cell.kind == kind && same(cell.readings[0], first) &&
                           same(cell.readings[1], second));
  verdict.message() << text << " is of kind " << static_cast<int>(cell.kind) << " and reads as "
                    << cell.readings[0] << " or " << cell.readings[1];
  return verdict;
}

BOOST_AUTO_TEST_SUITE(cell)

BOOST_AUTO_TEST_CASE(a_number_has_a_reading_for_each_decimal_mark_that_it_allows) {
  const double none = kNoValue;
  for (const auto& [text, point, comma] :
       std::initializer_list<std::tuple<const char*, double, double>>{
           {"12", 12, 12},
           {"+.5", 0.5, none},
           {"1e-05", 1e-5, 1e-5},
           {"1.5D+02", 150, none},
           {"−2,5", none, -2.5},
           {"1.234", 1.234, 1234},
           {"1,234", 1234, 1.234},
           {"0,234", none, 0.234},
           {"1234.567", 1234.567, none},
           {"1,234.5", 1234.5, none},
           {"1.234,5", none, 1234.5},
           {"1\u00A0234,5", none, 1234.5},
           {"1'234.5", 1234.5, none},
           {"12,34,567", 1234567, none},
           {"1,5e3", none, 1500},
           {"0.7%", 0.007, none},
           {"12 %", 0.12, 0.12},
           {"-$1,200.50", -1200.5, none},
           {"3,5 €", none, 3.5},
           {"1e-999", 0, 0}}) {
    BOOST_TEST(reads_as(text, Cell::number, point, comma));
  }
}

BOOST_AUTO_TEST_CASE(near_misses_are_words) {
  for (const char* text :
       {"1,23,4", "1.2.3", "1 23", "12 kg", "1,", "-", ".", "%", "e5", "1e", "0x1F", "10²", "--1",
        "(3)", "2023-02-29", "13/13/2024", "12:60", "Na", "None"}) {
    BOOST_TEST(reads_as(text, Cell::word, kNoValue, kNoValue));
  }
}

BOOST_AUTO_TEST_CASE(missing_and_infinite_cells_have_no_value) {
  for (const char* text : {"", "NA", "?", "#N/A", "nan", "NULL"}) {
    BOOST_TEST(reads_as(text, Cell::missing, kNoValue, kNoValue));
  }
  for (const char* text : {"inf", "-Inf", "1e999"}) {
    BOOST_TEST(reads_as(text, Cell::infinite, kNoValue, kNoValue));
  }
}

BOOST_AUTO_TEST_CASE(dates_are_days_since_1970_and_times_are_hours) {
  // 54 years, 13 of them leap years, and 30 days.
  const double day = 54 * 365 + 13 + 30;
  for (const char* text : {"2024-01-31", "2024/1/31", "31.01.2024", "31.01.24", "31 Jan 2024",
                           "January 31, 2024", "31-Jan-24", "2024-01-31T02:00:00+02:00"}) {
    BOOST_TEST(reads_as(text, Cell::date, day, day));
  }
  BOOST_TEST(reads_as("2024-01-31 6:00 PM", Cell::date, day + 0.75, day + 0.75));
  BOOST_TEST(reads_as("31/01/2024", Cell::date, day, kNoValue));
  BOOST_TEST(reads_as("1/31/2024", Cell::date, kNoValue, day));
  BOOST_TEST(reads_as("01/02/2024", Cell::date, day + 1, day - 29));
  BOOST_TEST(reads_as("18:30", Cell::time, 18.5, 18.5));
  BOOST_TEST(reads_as("18.00.00", Cell::time, 18, 18));
  BOOST_TEST(date_text(day + 0.75) == "2024-01-31 18:00:00");
}

BOOST_AUTO_TEST_CASE(the_short_cut_rounds_as_strtod_does) {
  RandomStream random(1);
  int wrong = 0;
  for (int trial = 0; trial < 20'000; ++trial) {
    const std::string text =
        fmt::format("{:.{}f}", random.normal() * std::pow(10, random.below(9)), random.below(14));
    const Cell quick = read_cell(text);
    const double second = read_any_cell(text).readings[1];
    wrong +=
        quick.readings[0] != std::strtod(text.c_str(), nullptr) ||
        (quick.readings[1] != second && !(std::isnan(second) && std::isnan(quick.readings[1])));
  }
  BOOST_TEST(wrong == 0);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace rbfn
