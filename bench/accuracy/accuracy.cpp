// The UCI regression benchmark on its published splits: `accuracy UCI_Datasets results`.
// Every set gets the same call, rbfn::fit(x, y), on the training rows of each split.

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <iterator>

#include "rbfn/io/output_file.hpp"
#include "rbfn/io/read_table.hpp"
#include "rbfn/io/terminal_progress.hpp"
#include "rbfn/rbfn.hpp"
#include "rbfn/tables/csv_text.hpp"
#include "run_program.hpp"

namespace rbfn::bench {
namespace {

struct PublicSet {
  const char* name;
  const char* folder;
  /// The mean test RMSE of Gal and Ghahramani's Monte Carlo dropout network, as corrected in 2018.
  double published;
};

constexpr std::array kSets{PublicSet{"yacht", "yacht", 0.67},
                           PublicSet{"energy", "energy", 0.54},
                           PublicSet{"concrete", "concrete", 4.82},
                           PublicSet{"wine", "wine-quality-red", 0.62},
                           PublicSet{"kin8nm", "kin8nm", 0.08},
                           PublicSet{"power", "power-plant", 4.01},
                           PublicSet{"protein", "protein-tertiary-structure", 4.27}};

std::vector<Index> read_indices(const std::filesystem::path& path) {
  std::ifstream file(path);
  std::vector<Index> indices{std::istream_iterator<Index>(file), std::istream_iterator<Index>()};
  if (indices.empty() || !file.eof()) {
    throw DataError(fmt::format("{} is missing, or is not a list of whole numbers", path.string()));
  }
  return indices;
}

Matrix take_columns(const Table& table, const std::vector<Index>& columns) {
  Matrix values(table.rows, std::ssize(columns));
  for (Index k = 0; k < values.cols(); ++k) {
    values.col(k) = Vector::Map(table.cells.values.at(columns[k]).data(), table.rows);
  }
  return values;
}

/// Adds a row for each split to `runs`, and one for the set to `means`. Returns the mean RMSE.
double run_set(const PublicSet& set, const std::filesystem::path& root, CsvText& runs,
               CsvText& means) {
  const std::filesystem::path folder = root / set.folder / "data";
  const Table table = read_table(folder / "data.txt");
  const Matrix x = take_columns(table, read_indices(folder / "index_features.txt"));
  const Matrix y = take_columns(table, read_indices(folder / "index_target.txt"));
  const Index splits = read_indices(folder / "n_splits.txt")[0];
  const Progress progress = terminal_progress();
  Eigen::ArrayXd rmse(splits);
  Eigen::ArrayXd coverage(splits);
  for (Index split = 0; split < splits; ++split) {
    report(progress, set.name, static_cast<double>(split) / static_cast<double>(splits));
    const auto test = read_indices(folder / fmt::format("index_test_{}.txt", split));
    std::vector<bool> is_test(x.rows());
    std::ranges::for_each(test, [&](Index row) { is_test.at(row) = true; });
    std::vector<Index> train;
    for (Index row = 0; row < x.rows(); ++row) {
      if (!is_test[row]) {
        train.push_back(row);
      }
    }
    using Eigen::indexing::all;

    const auto [model, summary] = fit(x(train, all), y(train, all));
    const Eigen::ArrayXd errors = model.predict(x(test, all)) - y(test, all);
    rmse(split) = std::sqrt(errors.square().mean());
    const auto [low, high] = model.interval(x(test, all));
    coverage(split) = (y(test, all).array() >= low.array() && y(test, all).array() <= high.array())
                          .cast<double>()
                          .mean();
    runs.row(set.name, split, rmse(split), rmse(split) / set.published, coverage(split),
             std::sqrt(summary.loo_mse.value_or(NAN)), name_of(summary.kernel), summary.centers);
  }
  const double error =
      std::sqrt((rmse - rmse.mean()).square().mean() / static_cast<double>(splits - 1));
  means.row(set.name, x.rows(), x.cols(), splits, rmse.mean(), error, set.published,
            coverage.mean());
  fmt::print("{:9} RMSE {:.3f} ± {:.3f}, published {:.2f}; the 95% interval covers {:.1f}%\n",
             set.name, rmse.mean(), error, set.published, 100 * coverage.mean());
  std::fflush(stdout);
  return rmse.mean();
}

bool run_sets(const std::filesystem::path& root, const std::filesystem::path& out) {
  OutputFile runs_file(out / "accuracy_splits.csv");
  OutputFile means_file(out / "accuracy.csv");
  CsvText runs;
  CsvText means;
  runs.row("dataset", "split", "rmse", "of_published", "coverage", "loo_rmse", "kernel", "centers");
  means.row("dataset", "rows", "inputs", "splits", "rmse", "standard_error", "published",
            "coverage");
  bool all_below = true;
  for (const PublicSet& set : kSets) {
    all_below = run_set(set, root, runs, means) < set.published && all_below;
  }
  runs_file.write(runs.str());
  means_file.write(means.str());
  runs_file.commit();
  means_file.commit();
  return all_below;
}

}  // namespace
}  // namespace rbfn::bench

int main(int argc, char** argv) {
  return rbfn::bench::run_program("accuracy", {"UCI_DATASETS_FOLDER", "RESULTS_FOLDER"}, argc, [&] {
    if (!rbfn::bench::run_sets(argv[1], argv[2])) {
      throw rbfn::Error("a set is not below its published error");
    }
  });
}
