// The satellite temperatures of Heaton et al. (2019): `satellite TABLE.csv results`. The training
// rows get the call that `rbfn fit` makes with no options. The test rows lie under clouds.

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <filesystem>

#include "rbfn/data/dataset.hpp"
#include "rbfn/io/output_file.hpp"
#include "rbfn/io/read_table.hpp"
#include "rbfn/rbfn.hpp"
#include "rbfn/tables/csv_text.hpp"
#include "run_program.hpp"

namespace rbfn::bench {
namespace {

/// The best of the thirteen methods there, which is the SPDE approach.
constexpr double kPublished = 1.53;

void run(const std::filesystem::path& file, const std::filesystem::path& out) {
  const Table table = read_table(file);
  const auto columns_for = [&](const char* target) {
    return select_columns(table,
                          {.targets = {target}, .inputs = {"Lon", "Lat"}, .drop_missing = true});
  };
  const Selection seen = columns_for("MaskTemp");
  const Dataset train = encode(table, seen);
  const Dataset all = encode(table, columns_for("TrueTemp"));
  std::vector<Index> hidden = indices_below(all.x.rows());
  std::erase_if(hidden,
                [&](Index row) { return std::ranges::binary_search(train.rows, all.rows[row]); });
  const Matrix x = all.x(hidden, Eigen::indexing::all);
  const Eigen::ArrayXd y = all.y(hidden, 0);

  const auto start = std::chrono::steady_clock::now();
  const auto [model, summary] = fit(DatasetRows(train, seen.schema));
  const double rmse = std::sqrt((model.predict(x).array() - y).square().mean());
  const auto [low, high] = model.interval(x);
  const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
  const double coverage = (y >= low.array() && y <= high.array()).cast<double>().mean();

  CsvText csv;
  csv.row("rows", "test_rows", "rmse", "published", "coverage", "expected_rmse", "kernel",
          "seconds");
  csv.row(train.x.rows(), x.rows(), rmse, kPublished, coverage,
          std::sqrt(summary.errors.expected(0)), name_of(summary.kernel), std::ceil(time.count()));
  write_file(out / "accuracy_satellite.csv", csv.str());
  fmt::print("satellite RMSE {:.3f}, best published {:.2f}; the 95% interval covers {:.1f}%\n",
             rmse, kPublished, 100 * coverage);
}

}  // namespace
}  // namespace rbfn::bench

int main(int argc, char** argv) {
  return rbfn::bench::run_program("satellite", {"TABLE.csv", "RESULTS_FOLDER"}, argc,
                                  [&] { rbfn::bench::run(argv[1], argv[2]); });
}
