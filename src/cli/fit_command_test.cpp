#include "cli/workspace_test.hpp"

namespace rbfn::cli {
namespace {

const std::string kReactor = "'" RBFN_SOURCE_DIR "/examples/reactor.csv'";

BOOST_FIXTURE_TEST_SUITE(fitting, Workspace)

BOOST_AUTO_TEST_CASE(the_summary_names_the_columns_the_error_and_what_matters) {
  const testing::Outcome outcome = run("rbfn fit -o m.json " + kReactor);
  BOOST_TEST(outcome.failed(0, {"'run'", "identifier"}));
  for (const char* part : {"Target      yield", "catalyst (3 categories)", "leave-one-out",
                           "predicting the mean", "Importance  temperature"}) {
    BOOST_TEST(outcome.out.contains(part), part);
  }
  BOOST_TEST(output("rbfn inspect m.json") == outcome.out);
  // The table was made with noise of 1, and stirring has no effect.
  const auto summary = nlohmann::json::parse(output("rbfn inspect --json - <m.json"));
  BOOST_TEST(summary["loo_rmse"][0].get<double>() < 1.5);
  BOOST_TEST(summary["importance"][3].get<double>() < 0.01);
}

BOOST_AUTO_TEST_CASE(a_pipe_too_long_to_keep_in_memory_gives_the_model_of_its_file) {
  output(
      "awk 'BEGIN { print \"x,y\"; for (i = 0; i < 50000; i++) printf \"%.17g,%200.17g\\n\", "
      "sin(i), sin(i) ^ 2 }' >d.csv");
  const std::string options = " --centers 5 --gamma 1 --lambda 0 --no-loo -o -";
  BOOST_TEST(output("cat d.csv | rbfn fit -" + options) == output("rbfn fit d.csv" + options));
}

BOOST_AUTO_TEST_CASE(a_weight_of_two_counts_a_row_twice) {
  write("w.csv", "x,n,y\n0,1,1\n1,2,3\n2,1,2\n");
  write("d.csv", "x,y\n0,1\n1,3\n1,3\n2,2\n");
  fit("d.csv --gamma 1 --lambda 0.5");
  const Vector expected = predict("x\n0.5");
  fit("w.csv --weight n --gamma 1 --lambda 0.5");
  BOOST_TEST(testing::near(predict("x\n0.5"), expected, 1e-12));
}

BOOST_AUTO_TEST_CASE(centres_come_from_a_file) {
  write("c.csv", "x\n1\n");
  fit("b.csv --centers-file c.csv --gamma 1 --lambda 0");
  BOOST_TEST(testing::near(predict("x\n0.5")(0), 2.475101986861841, 1e-9));
}

BOOST_AUTO_TEST_CASE(rows_are_never_dropped_silently) {
  write("d.csv", "x,y\n0,1\n1,\n2,2\n");
  BOOST_TEST(
      run("rbfn fit d.csv --strict").failed(1, {"1 missing cell", "line 3", "--drop-missing"}));
  BOOST_TEST(run("rbfn fit d.csv --drop-missing").failed(0, {"dropped 1 of 3 rows"}));
  write("d.csv", "k,y\na,1\na,2\nb,\nc,5\nc,6\n");
  fit("d.csv --drop-missing");
  BOOST_TEST(try_predict("k\nb\n", "--strict").failed(1, {"not seen", "'b'"}));
  write("d.csv", "k,x,y\na,,1\na,2,\n");
  BOOST_TEST(run("rbfn fit d.csv --drop-missing").failed(1, {"every row"}));
}

BOOST_AUTO_TEST_CASE(no_input_is_overwritten_under_any_name) {
  output("ln -s b.csv link.csv; ln b.csv hard.csv");
  for (const char* line : {"rbfn fit b.csv -o ./b.csv", "rbfn fit b.csv -o link.csv",
                           "rbfn fit hard.csv -o b.csv", "rbfn fit - -o b.csv <b.csv"}) {
    BOOST_TEST(run(line).failed(2, {"also the input"}));
  }
  BOOST_TEST(run("rbfn fit b.csv -o a.svg --plot a.svg").failed(2, {"two outputs"}));
  fit("b.csv");
  BOOST_TEST(run("rbfn predict m.json b.csv -o m.json").failed(2, {"also the input"}));
  BOOST_TEST(read("b.csv") == "x,y\n0,1\n1,3\n2,2\n");
}

BOOST_AUTO_TEST_CASE(a_failed_run_leaves_the_earlier_model_and_nothing_else) {
  write("m.json", "earlier");
  BOOST_TEST(run("rbfn fit b.csv -o m.json --centers 9").failed(1, {"9 centres"}));
  BOOST_TEST(
      run("ulimit -f 1; rbfn fit -o m.json " + kReactor).failed(1, {"cannot write", "m.json"}));

  BOOST_TEST(run("rbfn fit b.csv -o nowhere/m.json").failed(1, {"nowhere/m.json"}));
  BOOST_TEST(read("m.json") == "earlier");
  BOOST_TEST(output("ls -A") == "b.csv\nm.json\nt.csv\n");
}

BOOST_AUTO_TEST_CASE(bad_usage_has_the_status_2) {
  BOOST_TEST(run("rbfn").failed(2, {"fit", "predict"}));
  BOOST_TEST(run("rbfn fit").failed(2, {"DATA"}));
  BOOST_TEST(run("rbfn fit b.csv --lamda 1").failed(2, {"--lamda"}));
  BOOST_TEST(run("rbfn fit b.csv --lambda 1 --lambda 2").failed(2, {"--lambda"}));
  BOOST_TEST(run("rbfn fit b.csv --error-goal 1").failed(2, {"error-goal", "center-method"}));
  BOOST_TEST(run("rbfn fit b.csv --plot a.gif").failed(2, {"a.gif"}));
  BOOST_TEST(run("rbfn fit b.csv -o ''").failed(2, {"output"}));
  BOOST_TEST(run("rbfn fit absent.csv").failed(1, {"absent.csv", "No such file"}));
  BOOST_TEST(output("rbfn fit --help").contains("Examples:"));
  BOOST_TEST(output("rbfn --version").starts_with("rbfn "));
}

BOOST_AUTO_TEST_CASE(the_plot_suits_the_model_and_does_not_change_it) {
  for (const auto& [arguments, part] : {std::pair(" --input temperature", "95% band"),
                                        {" --input temperature --centers 5", "95% band"},
                                        {" --input temperature --input pressure", "<image"},
                                        {"", "predicted yield"},
                                        {" --target catalyst", "platinum"},
                                        {" --input pressure --model mlp --epochs 2", "model"}}) {
    BOOST_TEST_CONTEXT(arguments) {
      fit(kReactor + arguments);
      const std::string model = read("m.json");
      fit(kReactor + arguments + " --plot a.svg");
      BOOST_TEST(read("a.svg").contains(part));
      BOOST_TEST((read("m.json") == model));
    }
  }
  fit(kReactor + " --sigma 1 --scale standard --lambda 0.25 --plot-lambda a.svg");
  BOOST_TEST(read("a.svg").contains("λ = 0.25"));
}

BOOST_AUTO_TEST_CASE(without_gnuplot_a_plot_is_refused_before_the_fit) {
  BOOST_TEST(run("program=$(command -v rbfn); PATH=/nowhere \"$program\" fit b.csv --plot a.svg")
                 .failed(1, {"gnuplot"}));
}

BOOST_AUTO_TEST_CASE(inspect_shows_how_a_table_was_read) {
  write("d.csv", "Title\nsite;depth\na;1,5\nb;\na;2\n");
  const auto table = nlohmann::json::parse(output("rbfn inspect d.csv --json"));
  BOOST_TEST(table["rows"] == 3);
  BOOST_TEST(table["columns"][0]["categories"] == 2);
  BOOST_TEST(table["columns"][1]["mean"] == 1.75);
  BOOST_TEST(table["columns"][1]["missing"] == 1);
  BOOST_TEST(output("rbfn inspect - <d.csv").starts_with("3 rows, 2 columns, 1 missing cell"));
  write("d.csv", "x,y\n1,2\n2,two\n3,4\n");
  BOOST_TEST(run("rbfn inspect d.csv").failed(1, {"line 3", "'two'"}));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace rbfn::cli
