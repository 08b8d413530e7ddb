#include <fmt/format.h>

#include "cli/workspace_test.hpp"

namespace rbfn::cli {
namespace {

/// y = a + b, and 10 more for clay. A missing a is worth 50, and a missing soil 20.
struct Gaps : Workspace {
  Gaps() {
    std::string table = "a,b,soil,y\n1,1,peat,\n";
    for (int row = 0; row < 60; ++row) {
      const int a = row % 7;
      const int b = row % 11;
      const bool has_a = row % 5 > 0;
      const int soil = row % 3;
      table += fmt::format("{},{},{},{}\n", has_a ? std::to_string(a) : "NA", b,
                           soil == 0   ? "sand"
                           : soil == 1 ? "clay"
                                       : "",
                           (has_a ? a : 50) + b + 10 * soil);
    }
    write("d.csv", table);
  }
};

BOOST_FIXTURE_TEST_SUITE(missing_cells, Gaps)

BOOST_AUTO_TEST_CASE(a_fit_uses_the_rows_and_one_note_counts_them) {
  BOOST_TEST(run("rbfn fit d.csv")
                 .failed(0, {"dropped 1 of 61 rows for a missing target, and used 28 rows with a "
                             "missing input"}));
  const auto report = fit("d.csv --residuals r.csv");
  BOOST_TEST(report["rows"] == 60);
  BOOST_TEST(report["incomplete_rows"] == 28);
  BOOST_TEST(output("sed -n 2p r.csv | cut -d, -f1,2") == "3,50\n");
  BOOST_TEST(testing::near(predict("a,b,soil\n3,4,clay\n,4,sand\n3,4,NA\n"),
                           testing::column({17, 54, 27}), 0.02));
  BOOST_TEST(fit("d.csv --drop-missing")["rows"] == 32);
}

BOOST_AUTO_TEST_CASE(settings_that_cannot_take_them_refuse) {
  for (const std::string options : {"--strict", "--lambda 0", "--gamma 1", "--model mlp"}) {
    BOOST_TEST(run("rbfn fit d.csv " + options).failed(1, {"33 missing cells", "--drop-missing"}));
  }
  BOOST_TEST(run("rbfn fit d.csv --strict --drop-missing").failed(2, {"only one"}));
}

BOOST_AUTO_TEST_CASE(predict_answers_what_training_showed_and_writes_na_for_the_rest) {
  fit("d.csv");
  const char* const table = "a,b,soil\n,4,sand\n3,,sand\n3,4,peat\n";
  const testing::Outcome outcome = try_predict(table, "-o out.csv");
  BOOST_TEST(outcome.failed(0, {"NA for 1 row with a missing input ('b')", "'peat' in 'soil'"}));
  BOOST_TEST(output("grep -n NA out.csv") == "3:NA\n");
  BOOST_TEST(try_predict(table, "--drop-missing").failed(0, {"NA for 2 rows"}));
  BOOST_TEST(try_predict(table, "--strict").failed(1, {"2 missing cells"}));
  BOOST_TEST(try_predict("a,b,soil\n3,4,peat\n", "--strict").failed(1, {"not seen", "'peat'"}));
}

BOOST_AUTO_TEST_CASE(a_column_that_only_rows_without_a_target_fill_is_left_out) {
  write("e.csv", "x,k,y\n0,,1\n1,,2\n2,,4\n3,a,\n4,a,\n");
  BOOST_TEST(run("rbfn fit e.csv").failed(0, {"'k'", "left out"}));
}

BOOST_AUTO_TEST_CASE(validation_and_figures_take_them_too) {
  BOOST_TEST(run("rbfn validate d.csv --folds 3").failed(0, {"used 28 rows"}));
  BOOST_TEST(run("rbfn validate d.csv --folds 3 --gamma 1").failed(1, {"missing cells"}));
  BOOST_TEST(run("rbfn fit d.csv --plot p.svg --plot-effects e.svg").failed(0, {}));
  BOOST_TEST(run("rbfn fit d.csv --ignore soil --plot p.svg --plot-deviation s.svg").failed(0, {}));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace rbfn::cli
