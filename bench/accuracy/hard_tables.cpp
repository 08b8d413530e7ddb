// Generated tables with the troubles of real ones: `hard_tables results`. The automatic fit meets
// the usual practice, which is a search over one Gaussian width and lambda by cross-validation.

#include <fmt/format.h>

#include <cmath>
#include <filesystem>
#include <numbers>
#include <vector>

#include "rbfn/core/random.hpp"
#include "rbfn/data/quantile.hpp"
#include "rbfn/io/output_file.hpp"
#include "rbfn/rbfn.hpp"
#include "rbfn/tables/csv_text.hpp"
#include "rbfn/validation/validate.hpp"
#include "run_program.hpp"

namespace rbfn::bench {
namespace {

constexpr Index kRows = 200;
constexpr Index kTestRows = 1000;
constexpr std::uint32_t kSeeds = 20;
/// Over the function's standard deviation.
constexpr double kNoise = 0.05;

using Point = Eigen::RowVectorXd;

/// A function on the unit cube, and what happens to its table.
struct Trouble {
  const char* name;
  Index inputs;
  double (*function)(const Point&);
  void (*spoil)(Matrix& x, Vector& y) = [](Matrix& /*x*/, Vector& /*y*/) {};
  /// The test rows reach so far along the first input.
  double reach = 1;
};

double smooth(const Point& x) { return 2 + std::sin(4 * x(0)) * std::cos(3 * x(1)); }

const std::vector<Trouble>& troubles() {
  static const std::vector<Trouble> all{
      {"None: a smooth surface", 2, smooth},
      {"Ten periods of a wave", 1,
       [](const Point& x) { return std::sin(20 * std::numbers::pi * x(0)); }},
      {"Four targets ten times too large", 2, smooth,
       [](Matrix& /*x*/, Vector& y) { y.head(4) *= 10; }},
      {"An input over five decades", 2, smooth,
       [](Matrix& x, Vector& /*y*/) { x.col(0) = Eigen::pow(1e5, x.col(0).array()); }},
      {"28 inputs of 30 do not matter", 30, smooth},
      {"Ridges across the axes", 2, [](const Point& x) { return std::sin(14 * (x(0) + x(1))); }},
      {.name = "A trend, tested beyond the data",
       .inputs = 2,
       .function = [](const Point& x) { return 5 * x(0) + std::sin(6 * x(1)); },
       .reach = 2},
      {"A round cliff", 2,
       [](const Point& x) { return (x.array() - 0.5).matrix().norm() < 0.3 ? 1.0 : 0.0; }}};
  return all;
}

Model by_grid_search(const Matrix& x, const Vector& y) {
  const Vector lambdas = Eigen::pow(10, Eigen::ArrayXd::LinSpaced(10, -8, 1));
  Grid grid;
  for (int power = -10; power <= 8; ++power) {
    grid.add({.gamma = std::ldexp(1.0, power), .scale = Scale::standard},
             {lambdas.data(), static_cast<std::size_t>(lambdas.size())});
  }
  return search(x, y, grid).model;
}

/// The test RMSE of the automatic fit and of the search, over the function's standard deviation.
std::pair<double, double> errors_on(const Trouble& trouble, std::uint32_t seed) {
  RandomStream random(seed);
  Matrix x =
      Matrix::NullaryExpr(kRows + kTestRows, trouble.inputs, [&] { return random.uniform(); });
  x.col(0).tail(kTestRows) *= trouble.reach;
  Vector y = Vector::NullaryExpr(x.rows(), [&](Index i) { return trouble.function(x.row(i)); });
  const double unit = std::sqrt((y.head(kRows).array() - y.head(kRows).mean()).square().mean());
  y.head(kRows) += kNoise * unit * Vector::NullaryExpr(kRows, [&] { return random.normal(); });
  trouble.spoil(x, y);
  const auto error = [&](const Model& model) {
    return (model.predict(x.bottomRows(kTestRows)) - y.tail(kTestRows)).norm() /
           std::sqrt(kTestRows) / unit;
  };
  return {error(fit(x.topRows(kRows), y.head(kRows)).model),
          error(by_grid_search(x.topRows(kRows), y.head(kRows)))};
}

void run(const std::filesystem::path& out) {
  CsvText csv;
  csv.row("trouble", "rows", "noise", "seeds", "automatic", "search", "wins");
  for (const Trouble& trouble : troubles()) {
    Eigen::ArrayXd automatic(kSeeds);
    Eigen::ArrayXd searched(kSeeds);
    for (std::uint32_t k = 0; k < kSeeds; ++k) {
      std::tie(automatic(k), searched(k)) = errors_on(trouble, k + 1);
    }
    csv.row(trouble.name, kRows, kNoise, kSeeds, quantile(automatic, 0.5), quantile(searched, 0.5),
            (automatic < searched).count());
  }
  write_file(out / "accuracy_hard.csv", csv.str());
  fmt::print("{}", csv.str());
}

}  // namespace
}  // namespace rbfn::bench

int main(int argc, char** argv) {
  return rbfn::bench::run_program("hard_tables", {"RESULTS_FOLDER"}, argc,
                                  [&] { rbfn::bench::run(argv[1]); });
}
