#include "cli/workspace_test.hpp"
#include "rbfn/models/fit.hpp"

namespace rbfn::cli {
namespace {

/// Tables come from a line of awk, in which u and v fill the unit square evenly and e is a small
/// error.
struct Tables : Workspace {
  void generate(const std::string& header, int rows, const std::string& cells) const {
    output("awk -v OFS=, 'BEGIN { print \"" + header + "\"; for (i = 0; i < " +
           std::to_string(rows) +
           "; i++) { u = (i * 0.754877666) % 1; v = (i * 0.569840291) % 1; "
           "e = ((i * i * 7919 % 10007) / 10007 - 0.5) / 10; print " +
           cells + " } }' >d.csv");
  }
};

BOOST_FIXTURE_TEST_SUITE(honest_report, Tables)

BOOST_AUTO_TEST_CASE(the_summary_and_the_residuals_name_the_line_of_a_bad_row) {
  generate("x,y", 100, "u, (i == 40 ? 100 : 1) * (2 + sin(6 * u) + e)");
  const nlohmann::json summary = fit("d.csv --residuals r.csv");
  BOOST_TEST(summary["bad_rows"].size() == 1);
  BOOST_TEST(summary["bad_rows"][0]["line"] == 42);
  BOOST_TEST(testing::near(summary["expected_rmse"][0].get<double>(), 0.03, 0.3));
  BOOST_TEST(output("wc -l <r.csv") == "101\n");
}

BOOST_AUTO_TEST_CASE(a_fit_that_is_no_better_than_the_mean_says_so_first) {
  generate("x,y", 100, "u, e");
  BOOST_TEST(output("rbfn fit d.csv").starts_with("Warning"));
}

BOOST_AUTO_TEST_CASE(longitude_and_latitude_lie_on_the_sphere) {
  generate("lon,lat,y", 200, "360 * u - 180, 140 * v - 70, sin(6.283185 * u) + v + e");
  const char* const twins = "lon,lat\n-90,10\n270,10\n";
  fit("d.csv");
  const Vector round = predict(twins);
  BOOST_TEST(testing::near(round(0), round(1), 1e-9));
  fit("d.csv --no-globe");
  const Vector flat = predict(twins);
  BOOST_TEST(!testing::near(flat(0), flat(1), 1e-3));
}

BOOST_AUTO_TEST_CASE(a_category_of_many_levels_adds_an_effect_and_takes_new_ones) {
  generate("x,site,y", 600, "u, \"s\" i % 149, sin(6 * u) + i % 149 % 2 + e");
  BOOST_TEST(fit("d.csv")["expected_rmse"][0] < 0.06);
  BOOST_TEST(
      testing::near(predict("x,site\n0,s2\n0,s3\n0,new\n"), testing::column({0, 1, 0.5}), 0.15));
}

BOOST_AUTO_TEST_CASE(predict_counts_the_rows_far_outside_the_data) {
  generate("x,y", 50, "u, u * u");
  fit("d.csv");
  BOOST_TEST(try_predict("x\n0.5\n7\n-9\n").failed(0, {"2 ", "outside"}));
}

BOOST_AUTO_TEST_CASE(a_target_of_few_whole_numbers_gets_a_note) {
  generate("x,y", 60, "u, int(3 * u)");
  BOOST_TEST(run("rbfn fit d.csv").failed(0, {"--task"}));
}

BOOST_AUTO_TEST_CASE(validate_keeps_clumps_together) {
  generate("a,b,y", 240,
           "(i % 80 * 0.754877666) % 1 + u / 1e4, (i % 80 * 0.569840291) % 1 + v / 1e4, "
           "sin(1000 * (i % 80) ^ 1.5)");
  const auto rmse = [&](const std::string& options) {
    return nlohmann::json::parse(output("rbfn validate d.csv --gamma 1000 --lambda 0.01 --json" +
                                        options))["test_rmse"]["mean"];
  };
  BOOST_TEST(rmse("") > 0.6);
  BOOST_TEST(rmse(" --independent-rows") < 0.4);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace rbfn::cli
