#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <filesystem>
#include <map>

#include "rbfn/io/read_table.hpp"
#include "testing/command.hpp"

namespace rbfn::study {
namespace {
using testing::read_bytes;

constexpr const char* kStudy = R"([data]
file = "data.csv"
[protocol]
folds = 3
inits = 2
inner_folds = 2
[[models]]
centers = 4
grid = { sigma = [0.5, 2], lambda = [0.01, 1] }
[[models]]
model = "mlp"
hidden = 3
epochs = 4
grid.learning_rate = [0.01, 1e6]
[output]
figures = "none"
curves = "each"
)";

class StudyFolder {
 public:
  StudyFolder() {
    std::string rows = "a,b,y\n";
    for (int row = 0; row < 20; ++row) {
      rows += fmt::format("{},{},{}\n", row % 5, row / 5, row * row % 7);
    }
    folder.write("data.csv", rows);
    folder.write("study.toml", kStudy);
  }

  [[nodiscard]] testing::Outcome shell(std::string_view line) const {
    return testing::run_shell(folder.path(), line);
  }

  [[nodiscard]] std::map<std::string, std::string> files(const char* name) const {
    std::map<std::string, std::string> contents;
    for (const auto& entry : std::filesystem::directory_iterator(folder.path() / name)) {
      contents[entry.path().filename()] = read_bytes(entry.path());
    }
    return contents;
  }

  /// The limit on a file's size stops the study in the middle of a line of its checkpoint.
  void stop_part_way() const {
    BOOST_TEST(shell("ulimit -f 30; rbfn study study.toml --out cut").failed(1, {"checkpoint"}));
    BOOST_TEST(files("cut").size() == 1);
  }

  [[nodiscard]] std::vector<double> numbers(const char* file, const char* column) const {
    const Table table = read_table(folder.path() / file);
    return table.cells.values.at(table.require("column", column));
  }

  testing::TempDir folder;
};

boost::test_tools::assertion_result has_mpi(boost::unit_test::test_unit_id /*test*/) {
  return std::getenv("RBFN_MPIEXEC") != nullptr;
}

// Local ranks only, also as root and on fewer cores than ranks.
constexpr const char* kLaunch =
    "OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1 "
    "PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe OMPI_MCA_pml=ob1 "
    "OMPI_MCA_btl=^tcp,ofi,openib,uct "
    "ASAN_OPTIONS=detect_leaks=0 TSAN_OPTIONS=report_bugs=0 \"$RBFN_MPIEXEC\" -n 4 ";

}  // namespace

BOOST_FIXTURE_TEST_SUITE(study_command, StudyFolder)

BOOST_AUTO_TEST_CASE(writes_a_row_for_each_run_and_keeps_failures_apart) {
  const testing::Outcome outcome = shell("rbfn study study.toml");
  BOOST_TEST(outcome.failed(0, {"6 runs failed", "divergence"}));
  const auto results = files("study-results");
  BOOST_TEST(!results.contains("checkpoint.jsonl"));
  // Six candidates and two nested estimates.
  const std::vector<double> runs = numbers("study-results/runs.csv", "test_mse");
  const std::vector<double> means = numbers("study-results/summary.csv", "test_mean");
  BOOST_TEST_REQUIRE(runs.size() == 8 * 6);
  for (std::size_t row = 0; row < 8; ++row) {
    const double mean = Eigen::Map<const Vector>(&runs[6 * row], 6).mean();
    BOOST_TEST(std::isnan(mean) == (row == 6));
    BOOST_TEST(
        (row == 6 ? std::isnan(means[4 * row]) : bool(testing::near(means[4 * row], mean, 1e-12))));
  }
  BOOST_TEST(testing::near(numbers("study-results/comparison.csv", "difference")[0],
                           means[4 * 4] - means[4 * 7], 1e-9));
  BOOST_TEST(shell("rbfn predict study-results/model-2.json data.csv").succeeded());
}

BOOST_AUTO_TEST_CASE(a_stopped_study_resumes_to_the_same_bytes) {
  BOOST_TEST(shell("rbfn study study.toml --out whole --threads 1").succeeded());
  stop_part_way();
  BOOST_TEST(shell("rbfn study study.toml --out cut --threads 3").failed(0, {"resuming"}));
  BOOST_TEST((files("cut") == files("whole")));
}

BOOST_AUTO_TEST_CASE(a_checkpoint_that_does_not_fit_is_refused_and_kept) {
  stop_part_way();
  const auto before = files("cut");
  BOOST_TEST(
      shell("sed 's/inits = 2/inits = 3/' study.toml > other.toml; rbfn study other.toml -o cut")
          .failed(1, {"checkpoint", "other settings"}));
  BOOST_TEST(
      shell("flock cut/checkpoint.jsonl rbfn study study.toml -o cut").failed(1, {"in use"}));
  BOOST_TEST(shell("cp -r cut bad; sed -i '2s/init/tiny/' bad/*; rbfn study study.toml -o bad")
                 .failed(1, {"line 2", "damaged"}));
  BOOST_TEST(
      shell("sed -i '2s/0$/1/' data.csv; rbfn study study.toml -o cut").failed(1, {"other data"}));
  BOOST_TEST((files("cut") == before));
}

BOOST_AUTO_TEST_CASE(results_never_replace_the_data) {
  BOOST_TEST(shell("mv data.csv runs.csv; sed -i 's/data.csv/runs.csv/' study.toml; rbfn study "
                   "study.toml -o .")
                 .failed(2, {"also the input"}));
}

BOOST_AUTO_TEST_CASE(draws_its_figures_and_takes_names_as_text) {
  folder.write("drawn.toml", R"([data]
generator = "two_classes"
rows = 30
[[models]]
name = "it's `touch ran`, %s %d \"mlp\""
model = "mlp"
epochs = 5
grid.hidden = [2, 3]
[[models]]
[output]
curves = "each"
)");
  BOOST_TEST(shell("rbfn study drawn.toml -o drawn").succeeded());
  auto figures = files("drawn");
  BOOST_TEST(figures["confusion-1.svg"].contains("`touch ran`"));
  BOOST_TEST(figures["errors.svg"].contains("`touch ran`, %s %d"));
  for (const char* name : {"bands.svg", "curves.svg", "heat.svg"}) {
    BOOST_TEST(figures[name].contains("`touch ran`; %s %d"), name);
    BOOST_TEST(figures[name].contains("hidden 3"), name);
  }
}

BOOST_AUTO_TEST_CASE(four_processes_write_the_bytes_of_one,
                     *boost::unit_test::precondition(has_mpi)) {
  const testing::Outcome alone = shell("rbfn study study.toml --out whole");
  stop_part_way();
  const testing::Outcome shared = shell(fmt::format("{} rbfn study study.toml --out cut", kLaunch));
  BOOST_TEST(shared.failed(0, {"resuming"}));
  BOOST_TEST(shared.out == alone.out);
  BOOST_TEST((files("cut") == files("whole")));
  // Only the leader meets this error, and the others must not wait for it for ever.
  BOOST_TEST(shell(fmt::format("{} rbfn study study.toml --out data.csv", kLaunch))
                 .failed(1, {"data.csv"}));
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace rbfn::study
