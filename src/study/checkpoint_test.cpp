#include "study/checkpoint.hpp"

#include <cmath>
#include <filesystem>

#include "rbfn/io/read_table.hpp"
#include "testing/command.hpp"

namespace rbfn::study {

BOOST_AUTO_TEST_SUITE(checkpoint)

BOOST_AUTO_TEST_CASE(a_record_reads_back_exactly) {
  Run run{.candidate = 2,
          .split = 3,
          .init = 4,
          .seed = 4294967295,
          .failure = "a \"b\"\n",
          .chosen = 1,
          .curves = testing::random_matrix(5, 2, 1)};
  run.test.set_confusion(Matrix{{3, 1}, {0.1, 2}});
  const std::string line = to_line(Record{7, {run}});
  const Record record = from_line(line);
  BOOST_TEST(line.find('\n') == line.size() - 1);
  BOOST_TEST(to_line(record) == line);
  BOOST_TEST((record.runs.at(0).curves == run.curves));
  BOOST_TEST(std::isnan(record.runs.at(0).test[Metric::mae]));
}

// The file holds the first of three runs. Its test MSE was changed to 7, to show that it is used.
BOOST_AUTO_TEST_CASE(a_version_1_file_resumes_and_a_newer_one_is_refused) {
  const testing::TempDir folder;
  std::filesystem::copy(RBFN_SOURCE_DIR "/src/study/version1", folder.path());
  BOOST_TEST(testing::run_shell(folder.path(),
                                "mkdir new; sed 's/\"version\":1/\"version\":3/' checkpoint.jsonl "
                                "> new/checkpoint.jsonl; rbfn study study.toml -o new")
                 .failed(1, {"format version"}));
  BOOST_TEST(testing::run_shell(folder.path(), "rbfn study study.toml -o .")
                 .failed(0, {"resuming with 1 run"}));
  const Table runs = read_table(folder.path() / "runs.csv");
  BOOST_TEST(runs.rows == 3);
  BOOST_TEST(runs.cells.values.at(runs.require("column", "test_mse")).at(0) == 7);
}

BOOST_AUTO_TEST_CASE(a_version_1_file_keeps_its_splits_though_rows_have_copies) {
  const testing::TempDir folder;
  std::filesystem::copy(RBFN_SOURCE_DIR "/src/study/version1_copies", folder.path());
  BOOST_TEST(
      testing::run_shell(folder.path(), "rbfn study study.toml -o .").failed(0, {"resuming with"}));
  BOOST_TEST(testing::run_shell(
                 folder.path(),
                 "rbfn study study.toml -o together && sed 's/^folds.*/&\\nindependent_rows = "
                 "true/' study.toml > apart.toml && rbfn study apart.toml -o apart")
                 .succeeded());
  const auto errors = [&](const char* results) {
    const Table runs = read_table(folder.path() / results / "runs.csv");
    return Vector(
        Vector::Map(runs.cells.values.at(runs.require("column", "test_mse")).data(), runs.rows));
  };
  BOOST_TEST(testing::near(errors("."), errors("apart"), 1e-10));
  BOOST_TEST(!errors(".").isApprox(errors("together")));
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace rbfn::study
