// The drivers as a user runs them. expected/ is the output of an independent implementation of the
// reference study.

#include <fmt/format.h>

#include <algorithm>
#include <csignal>
#include <filesystem>
#include <string>

#include "rbfn/io/read_table.hpp"
#include "rbfn/kernels/tile_simd.hpp"
#include "reference/problem.hpp"
#include "reference/trial.hpp"
#include "testing/command.hpp"

using namespace rbfn;
using namespace rbfn::reference;
using namespace rbfn::testing;

namespace {

const std::filesystem::path kExpected = RBFN_SOURCE_DIR "/experiments/expected";

Vector column_of(const std::filesystem::path& file, std::string_view name) {
  const Table table = read_table(file);
  return Vector::Map(table.cells.values[table.require("column", name)].data(), table.rows);
}

struct InFolder {
  [[nodiscard]] Outcome run(std::string_view line) const { return run_shell(folder.path(), line); }
  [[nodiscard]] Vector result(std::string_view file, std::string_view name) const {
    return column_of(folder.path() / "results" / fmt::format("{}.csv", file), name);
  }

  TempDir folder;
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(drivers, InFolder)

BOOST_AUTO_TEST_CASE(noise_and_centres_are_the_expected_ones) {
  const Vector normals = column_of(kExpected / "noise.csv", "normal");
  const Vector centers = column_of(kExpected / "centers.csv", "center");
  for (Index i = 0; i < 20; ++i) {
    const Trial trial = clustered_trial(i + 1, {});
    const Vector noise = (trial.y - target(training_inputs())) / 0.3;
    BOOST_TEST((noise - normals.segment(41 * i, 41)).cwiseAbs().maxCoeff() <= 1e-12);
    BOOST_TEST((trial.basis.centers - centers.segment(15 * i, 15)).cwiseAbs().maxCoeff() <= 1e-12);
  }
}

BOOST_AUTO_TEST_CASE(single_fits_have_the_expected_metrics) {
  Index row = 0;
  for (const std::string name :
       {"exact_interpolation", "regularized_interpolation", "fixed_centers"}) {
    BOOST_TEST_REQUIRE(run(name).succeeded());
    for (const char* metric : {"sse", "mse", "max_abs_error", "max_percent_error", "within_1e-4"}) {
      BOOST_TEST_INFO(name << ": " << metric);
      BOOST_TEST(near(result(name + "_metrics", metric)(0),
                      column_of(kExpected / "single_fits.csv", metric)(row), 1e-4));
    }
    ++row;
  }
}

BOOST_AUTO_TEST_CASE(the_sweep_has_the_expected_errors_and_both_claims_hold) {
  BOOST_TEST_REQUIRE(run("regularization_sweep").succeeded());
  const auto expected = kExpected / "regularization_sweep.csv";
  const Vector lambdas = column_of(expected, "lambda");
  BOOST_TEST_REQUIRE(near(result("regularization_sweep", "seed"), column_of(expected, "seed"), 0));
  BOOST_TEST(near(result("regularization_sweep", "lambda"), lambdas, 1e-15));
  const Eigen::ArrayXd ratio =
      result("regularization_sweep", "mse").cwiseQuotient(column_of(expected, "mse"));
  BOOST_TEST(
      ((ratio - 1).abs() <= (lambdas.array() == 0).cast<double>() * (1e-4 - 1e-8) + 1e-8).all());

  const Vector improves = result("regularization_sweep_seeds", "improves");
  BOOST_TEST((improves.sum() == 3 && improves(11) == 1 && improves(14) == 1 && improves(19) == 1));
  BOOST_TEST(result("regularization_sweep_seeds", "best_lambda")(19) == 0.025);
  BOOST_TEST(std::abs(result("regularization_sweep_seeds", "best_mse")(19) - 0.041085) <= 5e-7);
}

BOOST_AUTO_TEST_CASE(files_have_the_same_bytes_for_any_thread_count) {
  // The sweep's seeds span several batches, and one of them empties a cluster.
  for (const char* line :
       {"regularization_sweep --seeds 10000-11100 --lambdas 0,0.1", "fixed_centers --seeds 1-9",
        "lambda_grid --seeds 1-40", "lambda_choice --seeds 1-40", "seed_population --seeds 1-40",
        "solver_effect --seeds 1-2 --lambdas 0.1", "bias_variance --seeds 1-40",
        "variance_sources --seeds 1-4", "other_functions --seeds 1 --lambdas 1e-6,1",
        "method_choice --seeds 1-2 --noises 0.3 --center-counts 8 --sigmas 0.1"}) {
    BOOST_TEST(
        run(fmt::format(R"(for n in 1 2 8; do {} --threads $n --out "on $n" || exit; done)", line))
            .succeeded());
  }
  BOOST_TEST(run("diff -rq 'on 1' 'on 2' >&2 && diff -rq 'on 1' 'on 8' >&2").succeeded());
}

BOOST_AUTO_TEST_CASE(avx512_can_be_left_out_and_changes_only_the_last_digits) {
  const std::string sweep = "regularization_sweep --lambdas 0.01,1";
  BOOST_TEST_REQUIRE(run("RBFN_NO_AVX512=1 " + sweep).succeeded());
  const Vector narrow = result("regularization_sweep", "mse");
  BOOST_TEST_REQUIRE(run("env -u RBFN_NO_AVX512 " + sweep).succeeded());
  const Vector widest = result("regularization_sweep", "mse");
  BOOST_TEST(near(narrow, widest, 1e-12));
  BOOST_TEST((narrow != widest) ==
             std::string_view(internal::simd::target_name()).starts_with("AVX3"));
}

BOOST_AUTO_TEST_CASE(summaries_agree_with_the_sweep) {
  BOOST_TEST_REQUIRE(
      run("set -e; for name in regularization_sweep bias_variance; do $name --seeds 1-60 "
          "--lambdas 0,0.025; done; seed_population --seeds 1-60")
          .succeeded());
  const Vector mse = result("regularization_sweep", "mse");
  BOOST_TEST(near(result("bias_variance", "mse"), mse.reshaped(2, 60).rowwise().mean(), 1e-5));
  const Vector blocks = result("seed_population_blocks", "blocks");
  BOOST_TEST(blocks.sum() == 3);
  BOOST_TEST(blocks.dot(Vector::LinSpaced(21, 0, 20)) ==
             result("regularization_sweep_seeds", "improves").sum());
}

BOOST_AUTO_TEST_CASE(without_noise_only_the_starts_vary) {
  BOOST_TEST_REQUIRE(run("variance_sources --noise 0 --seeds 1-30").succeeded());
  BOOST_TEST(result("variance_sources", "percent_start").minCoeff() > 85);
  // A new seed then brings nothing but a new start.
  BOOST_TEST(near(result("variance_sources_verdicts", "percent_new_start"),
                  result("variance_sources_verdicts", "percent_new_seed"), 0.15));
}

BOOST_AUTO_TEST_CASE(bad_input_gets_one_line_and_leaves_no_file) {
  struct Case {
    const char* line;
    int status;
    std::string_view cause;
  };
  folder.write("file", "");
  for (const auto& [line, status, cause] :
       std::initializer_list<Case>{{"regularization_sweep --seeds 20-1", 2, "seeds = 20-1"},
                                   {"regularization_sweep --lambdas 0,-1", 2, "-1 is negative"},
                                   {"regularization_sweep --centers 42", 2, "centers = 42"},
                                   {"regularization_sweep --threads -1", 2, "threads = -1"},
                                   {"regularization_sweep --unknown", 2, "--unknown"},
                                   {"regularization_sweep --out file/below", 1, "file/below"},
                                   {"regularized_interpolation --lambda -0.5", 2, "lambda = -0.5"},
                                   {"exact_interpolation --sigma 1", 1, "too wide"},
                                   {"lambda_choice --lambdas 0,1", 2, "lambda = 0"}}) {
    const Outcome outcome = run(line);
    BOOST_TEST(outcome.failed(status, {cause}));
    BOOST_TEST(std::ranges::count(outcome.err, '\n') == 1);
  }
  BOOST_TEST(std::filesystem::is_empty(folder.path() / "results"));
}

BOOST_AUTO_TEST_CASE(an_interrupted_run_leaves_the_earlier_files) {
  BOOST_TEST_REQUIRE(run("regularization_sweep && cp -r results before").succeeded());
  // The signal comes once both unfinished files exist.
  const Outcome stopped = run(R"sh(regularization_sweep --seeds 1-2000000 --lambdas 0 &
while kill -0 $! && [ "$(ls -l /proc/$!/fd | grep -c results/)" -lt 2 ]; do sleep 0.01; done
kill $!; wait $!)sh");
  BOOST_TEST(stopped.failed(128 + SIGTERM, {}));
  BOOST_TEST(run("diff -rq before results >&2").succeeded());
}

BOOST_AUTO_TEST_SUITE_END()
