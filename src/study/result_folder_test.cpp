#include <fmt/format.h>

#include "testing/command.hpp"

namespace rbfn::study {
namespace {

struct Studies : testing::TempDir {
  Studies() {
    write("one.toml", "[data]\ngenerator = 'franke'\nrows = 20\n[[models]]\ngamma = 1\n");
    write("two.toml",
          "[data]\ngenerator = 'two_classes'\nrows = 20\n[[models]]\ngamma = 1\n[[models]]\nname = "
          "'b'\ngamma = 2\n");
  }
  [[nodiscard]] testing::Outcome run(const std::string& line) const {
    return testing::run_shell(path(), line);
  }
};

BOOST_FIXTURE_TEST_SUITE(result_folder, Studies)

BOOST_AUTO_TEST_CASE(a_file_of_the_users_stops_the_study_before_it_starts) {
  for (const std::string name : {"classes.csv", "summary.csv", "model-1.json", "errors.svg"}) {
    write(name, "mine");
    BOOST_TEST(run("rbfn study one.toml --out .").failed(1, {name, "overwritten"}));
    BOOST_TEST(run(fmt::format("cat {0}; rm {0}; ls -A", name)).out == "mineone.toml\ntwo.toml\n");
  }
  BOOST_TEST(run("rbfn study one.toml -o . && echo note >>runs.csv && rbfn study one.toml -o .")
                 .failed(1, {"runs.csv"}));
}

BOOST_AUTO_TEST_CASE(a_second_study_replaces_all_of_the_first_and_nothing_else) {
  // The first release wrote no list.
  for (const std::string between : {"true", "rm used/.rbfn-files"}) {
    BOOST_TEST(run("rm -rf used new; rbfn study two.toml -o used && " + between +
                   " && echo mine >used/model-7.json && rbfn study one.toml -o used && rbfn study "
                   "one.toml -o new")
                   .succeeded());
    BOOST_TEST(run("diff -r used new").out == "Only in used: model-7.json\n");
  }
}

BOOST_AUTO_TEST_CASE(the_launcher_and_mpi_must_agree_on_the_processes) {
  const std::string without_plugin = "cp \"$(command -v rbfn)\" . && ";
  BOOST_TEST(run(without_plugin + "PMIX_RANK=0 ./rbfn study one.toml").succeeded());
  BOOST_TEST(run("PMIX_RANK=0 SLURM_STEP_NUM_TASKS=1 ./rbfn study one.toml").succeeded());
  BOOST_TEST(
      run("PMIX_RANK=0 SLURM_STEP_NUM_TASKS=2 ./rbfn study one.toml").failed(1, {"without MPI"}));
  BOOST_TEST(run("PMI_SIZE=2 rbfn study one.toml").failed(1, {"MPI"}));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace

}  // namespace rbfn::study
