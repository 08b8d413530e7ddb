#include "cli/workspace_test.hpp"
#include "rbfn/models/fit.hpp"

namespace rbfn::cli {
namespace {

/// A model whose prediction is its one input, to rounding.
const std::string kIdentity = " --kernel cubic --centers all --lambda 0";

BOOST_FIXTURE_TEST_SUITE(predicting, Workspace)

BOOST_AUTO_TEST_CASE(names_match_loosely_and_other_columns_may_hold_anything) {
  fit("t.csv --gamma 1");
  const Vector expected = predict("a,b\n0.25,1.5\n1,2\n");
  BOOST_TEST(testing::near(predict("note; B ;y;A\n12 kg;1,5;;0,25\n1,234;2;?;1\n"), expected, 0));
}

BOOST_AUTO_TEST_CASE(without_a_header_columns_match_by_position_if_their_number_leaves_no_doubt) {
  fit("t.csv --gamma 1");
  const Vector expected = predict("a,b\n0.25,1.5\n");
  BOOST_TEST(testing::near(predict("0.25,1.5\n"), expected, 0));
  BOOST_TEST(testing::near(predict("0.25,1.5,9\n"), expected, 0));
  BOOST_TEST(try_predict("0.25,1.5\n").failed(0, {"by position"}));
  BOOST_TEST(try_predict("7,0.25,1.5,9\n").failed(1, {"by position", "2 inputs"}));
}

BOOST_AUTO_TEST_CASE(the_new_file_has_its_own_number_and_date_forms) {
  write("d.csv", "x;y\n0,5;0,5\n1.000;1.000\n2.000,5;2.000,5\n");
  fit("d.csv" + kIdentity);
  BOOST_TEST(testing::near(predict("x\n1.5\n1.250\n"), testing::column({1.5, 1.25}), 1e-9));
  BOOST_TEST(try_predict("x\n1.250\n").failed(1, {"--decimal"}));
  BOOST_TEST(testing::near(predict("x\n1.250\n", "--decimal comma")(0), 1250, 1e-9));
  write("d.csv", "day,y\n1970-01-01,0\n1970-02-01,31\n1970-03-01,59\n");
  fit("d.csv" + kIdentity);
  BOOST_TEST(
      testing::near(predict("day\n13/01/1970\n01/02/1970\n"), testing::column({12, 31}), 1e-9));
  BOOST_TEST(try_predict("day\n01/02/1970\n").failed(1, {"--date-order"}));
  BOOST_TEST(try_predict("day\n25570\n").failed(1, {"'day'", "date", "number"}));
}

BOOST_AUTO_TEST_CASE(a_long_pipe_is_checked_to_its_end) {
  fit("b.csv --gamma 1");
  const auto ending_in = [&](const std::string& cell) {
    return run(
        "awk 'BEGIN { print \"x;pad\"; for (i = 0; i < 100000; i++) printf \"1.250;%100s\\n\", "
        "\"\";"
        "print \"" +
        cell + ";\" }' | rbfn predict m.json - -o out.csv");
  };
  BOOST_TEST(ending_in("oops").failed(1, {"line 100002", "oops"}));
  BOOST_TEST(ending_in("0,5").failed(1, {"--decimal"}));
  BOOST_TEST(!exists(path() / "out.csv"));
  BOOST_TEST(ending_in("0.5").succeeded());
  BOOST_TEST(output("wc -l <out.csv") == "100002\n");
}

BOOST_AUTO_TEST_CASE(there_is_one_output_row_for_each_input_row) {
  fit("b.csv --gamma 1");
  const char* const table = "id,x\n1,0\n2,NA\n3,\n4,0\n";
  BOOST_TEST(
      try_predict(table, "--strict").failed(1, {"2 missing cells", "line 3", "--drop-missing"}));
  const std::string value = try_predict("x\n0\n").out.substr(2);
  const testing::Outcome outcome = try_predict(table);
  BOOST_TEST(outcome.failed(0, {"NA for 2 rows"}));
  BOOST_TEST(try_predict("x\n0\n\n1\n").failed(0, {"line 3", "no prediction"}));
  BOOST_TEST(outcome.out == "y\n" + value + "NA\nNA\n" + value);
}

BOOST_AUTO_TEST_CASE(categories_in_and_labels_out) {
  write("d.csv", "soil,crop\nclay,=rice\nclay,=rice\nsand,\"rye, early\"\nsand,\"rye, early\"\n");
  fit("d.csv --gamma 1 --lambda 0.1");
  BOOST_TEST(try_predict("soil\nSAND\nclay\n").out == "crop\n\"rye, early\"\n'=rice\n");
  BOOST_TEST(try_predict("soil,crop,t\nclay,@a,-1.5\n", "--keep-inputs").out ==
             "soil,crop,t,crop_predicted\nclay,'@a,-1.5,'=rice\n");
  BOOST_TEST(
      try_predict("soil\nclay\nloam\n", "--strict").failed(1, {"line 3", "'loam'", "clay, sand"}));
  BOOST_TEST(
      output("echo soil,x >n.csv; echo clay,1 >>n.csv; rbfn predict m.json n.csv --probabilities |"
             "awk -F, 'NR == 2 { print ($2 > $3 && ($2 + $3 - 1) ^ 2 < 1e-24) }'") == "1\n");
  BOOST_TEST(try_predict("soil\nclay\n", "--gradient").failed(2, {"--gradient"}));
}

BOOST_AUTO_TEST_CASE(deviations_grow_away_from_the_data_with_any_centres) {
  fit("b.csv --gamma 1 --lambda 0.1");
  const Vector values = predict("x\n1\n10\n", "--deviation");
  BOOST_TEST((0 < values(1) && values(1) < values(3)));
  fit("b.csv --gamma 1 --centers 2");
  const Vector few = predict("x\n1\n10\n", "--deviation");
  BOOST_TEST((0 < few(1) && few(1) < few(3)));
}

BOOST_AUTO_TEST_CASE(a_grid_gives_what_its_table_would) {
  fit("t.csv --gamma 1");
  BOOST_TEST(output("rbfn predict m.json --grid a=-1:0:2 --grid 3") ==
             try_predict("a,b\n-1,0\n-1,1.5\n-1,3\n0,0\n0,1.5\n0,3\n", "--keep-inputs").out);
  BOOST_TEST(output("rbfn predict m.json --grid a=1") ==
             try_predict("a,b\n1,1\n", "--keep-inputs").out);
  BOOST_TEST(run("rbfn predict m.json --grid 100000").failed(2, {"limit"}));
}

BOOST_AUTO_TEST_CASE(an_overflow_is_refused_with_its_line) {
  fit("b.csv" + kIdentity);
  BOOST_TEST(try_predict("x\n1\n\n1e200\n").failed(1, {"line 4", "overflows"}));
}

BOOST_AUTO_TEST_CASE(a_full_disk_or_a_closed_pipe_is_no_success) {
  fit("b.csv --gamma 1");
  BOOST_TEST(run("rbfn predict m.json b.csv >/dev/full").failed(1, {"No space"}));
  BOOST_TEST(output("(rbfn predict m.json --grid 1000000; echo $? >status) | head -n 1") ==
             "x,y\n");
  BOOST_TEST(read("status") != "0\n");
}

BOOST_AUTO_TEST_CASE(a_table_in_place_of_the_model_is_refused) {
  BOOST_TEST(run("rbfn predict b.csv b.csv").failed(1, {"b.csv", "model file"}));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace rbfn::cli
