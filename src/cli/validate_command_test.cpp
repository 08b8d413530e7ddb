#include <nlohmann/json.hpp>

#include "testing/command.hpp"

namespace rbfn::cli {
namespace {

class ValidateFolder {
 public:
  ValidateFolder() { folder.write("b.csv", "x,y\n0,1\n1,3\n2,2\n"); }

  [[nodiscard]] testing::Outcome validate(const std::string& arguments) const {
    return testing::run_shell(folder.path(), "rbfn validate " + arguments);
  }

  [[nodiscard]] nlohmann::json ridge_report(const std::string& arguments) const {
    const testing::Outcome outcome =
        validate(arguments + " --gamma 1 --centers all --degree -1 --lambda 0.1 --json");
    BOOST_TEST_REQUIRE(outcome.succeeded());
    return nlohmann::json::parse(outcome.out);
  }

  testing::TempDir folder;
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(validate_command, ValidateFolder)

BOOST_AUTO_TEST_CASE(reports_known_errors) {
  auto report = ridge_report("b.csv --folds 3");
  BOOST_TEST(testing::near(report["test_mse"]["mean"].get<double>(), 1.685358813591563, 1e-9));
  BOOST_TEST(
      testing::near(report["test_r_squared"]["pooled"].get<double>(), -1.528038220387344, 1e-9));
  BOOST_TEST(report["test_r_squared"]["mean"].is_null());
  BOOST_TEST(report["test_rmse"]["sd"].get<double>() > 0);

  folder.write("groups.csv", "g,x,y\np,0,1\np,0,1\nq,1,3\nq,1,3\nr,2,2\nr,2,2\n");
  report = ridge_report("groups.csv --folds 3 --group g");
  BOOST_TEST(testing::near(report["test_mse"]["mean"].get<double>(), 1.587208583499242, 1e-9));

  folder.write("sorted.csv", "x,k\n0,a\n.1,a\n.2,a\n5,b\n5.1,b\n5.2,b\n10,c\n10.1,c\n10.2,c\n");
  BOOST_TEST(ridge_report("sorted.csv --folds 3")["test_accuracy"]["mean"].get<double>() == 1);
  BOOST_TEST(validate("sorted.csv").failed(1, {"'a'", "3 rows", "5 folds"}));
}

BOOST_AUTO_TEST_CASE(a_split_file_counts_the_rows_of_the_table) {
  folder.write("gap.csv", "x,y\n0,1\n7,NA\n1,3\n2,2\n");
  folder.write("splits.txt", "0\n1 2\n3\n");
  auto report = ridge_report("gap.csv --drop-missing --split-file splits.txt");
  BOOST_TEST(testing::near(report["test_mse"]["mean"].get<double>(), 1.685358813591563, 1e-9));
  BOOST_TEST(validate("b.csv --split-file splits.txt").failed(1, {"line 3", "row 3", "range"}));
}

BOOST_AUTO_TEST_CASE(refusals_name_their_cause) {
  BOOST_TEST(validate("b.csv --folds 5").failed(1, {"5 folds", "3 rows"}));
  BOOST_TEST(validate("b.csv --test-fraction 0").failed(2, {"empty test"}));
  BOOST_TEST(validate("b.csv --folds 3 --splits 2").failed(2, {"folds", "splits"}));
  BOOST_TEST(validate("b.csv -o b.csv").failed(2, {"also the input"}));
  BOOST_TEST(validate("b.csv --folds 3 --model mlp --hidden 8 --learning-rate 1e6 --epochs 200")
                 .failed(1, {"divergence", "learning rate"}));
}

BOOST_AUTO_TEST_CASE(some_failed_runs_are_a_failure_with_a_report) {
  folder.write("clash.csv", "x,y\n0,1\n1,3\n1,5\n2,2\n");
  const testing::Outcome outcome =
      validate("clash.csv --leave-one-out --gamma 1 --centers all --lambda 0");
  BOOST_TEST(outcome.failed(1, {"split 1", "failed"}));
  BOOST_TEST(outcome.out.contains("2 failed runs"));
}

BOOST_AUTO_TEST_CASE(plots_errors_or_learning_curves) {
  BOOST_TEST(validate("b.csv --folds 3 --plot boxes.svg").succeeded());
  BOOST_TEST(testing::read_bytes(folder.path() / "boxes.svg").contains("test rows"));
  BOOST_TEST(validate("b.csv --folds 3 --model mlp --epochs 9 --plot bands.svg").succeeded());
  BOOST_TEST(testing::read_bytes(folder.path() / "bands.svg").contains("epoch"));
}

BOOST_AUTO_TEST_CASE(a_saved_perceptron_predicts_its_training_rows) {
  const testing::Outcome outcome =
      testing::run_shell(folder.path(),
                         "rbfn fit b.csv --model mlp --hidden 9,4 -o m.json >&2 && rbfn predict "
                         "m.json b.csv | sed -n 3p");
  BOOST_TEST_REQUIRE(outcome.succeeded());
  BOOST_TEST(testing::near(std::stod(outcome.out), 3, 1e-6));
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace rbfn::cli
