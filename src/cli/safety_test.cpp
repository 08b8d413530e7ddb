#include <fmt/format.h>

#include "cli/workspace_test.hpp"
#include "rbfn/models/fit.hpp"

namespace rbfn::cli {
namespace {

/// Rows of sin(i), cos(3 i) and their product.
std::string make_rows(int rows) {
  return fmt::format(
      R"(awk 'BEGIN {{ print "a,b,y"; for (i = 0; i < {}; i++) print sin(i) "," cos(3.3 * i) "," sin(i) * cos(3.3 * i) }}' >d.csv)",
      rows);
}

boost::test_tools::assertion_result has_no_sanitizer(boost::unit_test::test_unit_id /*test*/) {
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
  return false;
#else
  return true;
#endif
}

BOOST_FIXTURE_TEST_SUITE(nothing_lost, Workspace)

BOOST_AUTO_TEST_CASE(an_open_descriptor_is_written_in_place) {
  fit("b.csv --gamma 1");
  const std::string rows = output("rbfn predict m.json b.csv");
  write("log", "earlier\n");
  output(
      "rbfn predict m.json b.csv -o /dev/stdout >>log; rbfn predict m.json b.csv -o /dev/fd/3 "
      "3>>log");
  BOOST_TEST(read("log") == "earlier\n" + rows + rows);
  BOOST_TEST(output("rbfn fit b.csv --gamma 1 -o /dev/stdout | cat") == read("m.json"));
}

BOOST_AUTO_TEST_CASE(an_output_keeps_its_links_mode_and_owner) {
  output(
      "echo old >kept; chmod 444 kept; ln -s made link; echo old >one; ln one two; echo old >own; "
      "chmod 640 own; chown 12:34 own || true");
  const std::string before = output("stat -c '%a %u %g' own");
  BOOST_TEST(run("rbfn fit b.csv -o kept").failed(1, {"kept", "read-only"}));
  BOOST_TEST(read("kept") == "old\n");
  output("for name in link one own; do rbfn fit b.csv -o $name || exit; done");
  BOOST_TEST(is_symlink(path() / "link"));
  BOOST_TEST((read("made") == read("own") && read("two") == read("own")));
  BOOST_TEST(output("stat -c '%a %u %g' own") == before);
}

BOOST_AUTO_TEST_CASE(a_killed_run_leaves_no_file) {
  fit("b.csv --gamma 1");
  // The writer can end only once the command has opened its output and read most of the rows.
  output(
      "mkfifo rows; rbfn predict m.json rows -o out.csv & exec 3>rows; (echo x; seq 900000) >&3; "
      "kill -KILL $!; wait $!; test $? = 137 && rm rows");
  BOOST_TEST(output("ls -A") == "b.csv\nm.json\nt.csv\n");
}

BOOST_AUTO_TEST_CASE(the_model_is_saved_though_the_summary_or_the_plot_fails) {
  BOOST_TEST(run("rbfn fit b.csv -o full.json >/dev/full").failed(1, {"No space"}));
  write("c.csv", "x,y\n0,1\n1,1\n2,1\n");
  BOOST_TEST(run("rbfn fit c.csv -o flat.json --plot-lambda a.svg").failed(1, {"nothing to draw"}));
  output("rbfn inspect full.json && rbfn inspect flat.json");
}

BOOST_AUTO_TEST_CASE(an_output_is_not_named_as_another_kind_of_file) {
  fit("b.csv");
  for (const std::string name : {"map.tif", "map.NC", "a.png", "a.xlsx", "a.csv.gz"}) {
    BOOST_TEST(run("rbfn predict m.json b.csv -o " + name).failed(2, {name, ".csv"}));
    BOOST_TEST(run("rbfn validate t.csv -o " + name).failed(2, {name}));
    BOOST_TEST(run("rbfn fit b.csv -o " + name).failed(2, {name, ".json"}));
  }
  output("rbfn predict m.json b.csv -o a.txt && rbfn predict m.json b.csv -o a");
}

BOOST_AUTO_TEST_CASE(messages_show_names_as_they_are_but_for_control_characters) {
  write("learning_rate.toml", "what = 1\n");
  BOOST_TEST(run("rbfn study learning_rate.toml").failed(2, {"learning_rate.toml"}));
  write("\x1b[2J.csv", "a\x1b[1m,\u009b2Jy\n1,\n");
  const testing::Outcome outcome = run("rbfn inspect ?[[]2J.csv; rbfn fit ?[[]2J.csv");
  BOOST_TEST(outcome.failed(1, {"[2J.csv"}));
  BOOST_TEST((outcome.out + outcome.err).find_first_of("\x1b\x9b") == std::string::npos);
}

BOOST_AUTO_TEST_CASE(an_address_limit_ends_in_a_result_or_a_refusal,
                     *boost::unit_test::precondition(has_no_sanitizer)) {
  output(make_rows(3000));
  const std::string options = " d.csv --centers all --gamma 1 --lambda 0.1 --threads 16";
  const std::string unlimited = output("rbfn fit" + options);
  const std::string fit_line = "; timeout 60 rbfn fit" + options;
  for (const char* const limit : {"ulimit -v 600000", "ulimit -v 2000000"}) {
    BOOST_TEST(output(limit + fit_line) == unlimited);
  }
  BOOST_TEST(run("ulimit -v 250000" + fit_line).failed(1, {"memory"}));
}

BOOST_AUTO_TEST_CASE(the_summary_weighs_its_baseline_and_knows_given_centres) {
  write("d.csv", "x,w,y\n0,1,a\n1,1,a\n2,1,a\n3,7,b\n");
  write("c.csv", "x\n0\n3\n");
  const auto summary = fit("d.csv --weight w --centers-file c.csv --gamma 1 --lambda 0.1");
  BOOST_TEST(testing::near(summary["baseline_accuracy"].get<double>(), 0.7, 1e-12));
  BOOST_TEST(summary["center_method"] == "given");
}

BOOST_AUTO_TEST_CASE(validation_trains_on_no_copy_of_a_test_row_and_on_no_later_date) {
  // Each row stands twice and is noise, so only its copy could predict it.
  output(
      R"(awk 'BEGIN { print "x,y"; for (i = 0; i < 80; i++) print i % 40 "," sin((i % 40) ^ 2) }' >d.csv)");
  const auto r_squared = [&](const std::string& options) {
    return nlohmann::json::parse(output("rbfn validate d.csv --gamma 10 --lambda 1e-6 --json" +
                                        options))["test_r_squared"]["pooled"]
        .get<double>();
  };
  BOOST_TEST(r_squared("") < 0.1);
  BOOST_TEST(r_squared(" --splits 5") < 0.1);
  BOOST_TEST(r_squared(" --independent-rows") > 0.5);
  write("d.csv", "day,x,y\n2024-01-02,1,1\n2024-01-03,2,3\n2024-01-01,3,2\n2024-01-04,4,5\n");
  BOOST_TEST(run("rbfn validate d.csv --time-order --folds 2 --ignore day")
                 .failed(1, {"line 4", "'day'", "sort"}));
  output("sort -n d.csv | rbfn validate - --time-order --folds 2");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace

}  // namespace rbfn::cli
