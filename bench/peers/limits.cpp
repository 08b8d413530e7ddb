// The library's hot loops as shares of what this machine can do: `limits FILE.csv`.

#include <cblas.h>
#include <fmt/format.h>

#include <array>
#include <charconv>
#include <chrono>
#include <iostream>

#include "rbfn/core/large_matrix.hpp"
#include "rbfn/io/model_file.hpp"
#include "rbfn/io/output_file.hpp"
#include "rbfn/kernels/kernel_matrix.hpp"
#include "rbfn/kernels/tile_simd.hpp"
#include "rbfn/linalg/cholesky.hpp"
#include "rbfn/rbfn.hpp"
#include "rbfn/solvers/design.hpp"
#include "rbfn/tables/csv_text.hpp"

namespace rbfn::bench {
namespace {

/// Billions a second, in the best of five runs.
double rate(
    double count, const std::function<void()>& work, const std::function<void()>& reset = [] {}) {
  double least = INFINITY;
  for (int run = 0; run < 5; ++run) {
    reset();
    const auto start = std::chrono::steady_clock::now();
    work();
    least = std::min(
        least, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  }
  return count / least / 1e9;
}

Matrix unit_cube(Index rows, Index columns) {
  return (Matrix::Random(rows, columns).array() + 1) / 2;
}

/// On values that are in the first-level cache, on every core. Its results are valid arguments.
double bare_exp_rate() {
  constexpr Index kValues = 512;
  constexpr Index kRepeats = 1000;
  constexpr Index kItems = 256;
  return rate(kValues * kRepeats * kItems, [] {
    parallel_for(kItems, [](Index /*item*/) {
      alignas(64) std::array<double, kValues> values{};
      for (Index i = 0; i < kRepeats; ++i) {
        simd::apply_kernel(Kernel::gaussian, values.data(), kValues);
      }
    });
  });
}

/// Millions a second, of numbers with all their digits.
double bare_parse_rate() {
  std::vector<std::string> texts;
  for (const double value : Vector(Vector::Random(10'000))) {
    texts.push_back(fmt::to_string(value));
  }
  double value = 0;
  return 1e3 * rate(10'000, [&] {
           for (const std::string& text : texts) {
             std::from_chars(text.data(), text.data() + text.size(), value);
           }
         });
}

std::string measure_limits() {
  constexpr Index kSize = 2000;
  constexpr double kSquare = kSize * kSize;
  const Matrix a = unit_cube(kSize, kSize);
  Matrix c = a;
  const double dgemm = rate(2 * kSquare * kSize, [&] {
    cblas_dgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, kSize, kSize, kSize, 1, a.data(), kSize,
                a.data(), kSize, 0, c.data(), kSize);
  });
  CsvText csv;
  csv.row("loop", "rate", "unit", "limit", "limit_rate", "share");
  const auto add = [&](const char* loop, double flops) {
    csv.row(loop, flops, "GFLOP/s", "dgemm", dgemm, flops / dgemm);
  };

  const Matrix x = unit_cube(kSize, 3);
  const Matrix queries = unit_cube(20'000, 3);
  const FitOptions options{.gamma = 5, .lambda = 1e-3, .loo = false};
  const Model one = fit(x, a.col(0), options).model;
  const double exps = bare_exp_rate();
  const double kernels = rate(20'000.0 * kSize, [&] { (void)one.predict(queries); });
  csv.row("Kernel evaluation, 3 inputs", kernels, "G/s", "vector exp", exps, kernels / exps);

  // As much arithmetic as the distances would take as a matrix product.
  const Model wide = fit(a.leftCols(64), a.col(64), {.gamma = 0.05, .lambda = 1e-3}).model;
  const Matrix wide_queries = unit_cube(20'000, 64);
  add("Kernel evaluation, 64 inputs",
      rate(2 * 64 * 20'000.0 * kSize, [&] { (void)wide.predict(wide_queries); }));

  const Matrix tall = unit_cube(40'000, 500);
  const MatrixSource source(tall, tall.col(0), Vector());
  add("Gram product, 500 columns", rate(40'000.0 * 501 * 501, [&] {
        (void)design_gram(plain_design(source, tall.rows(), 500, 1), {});
      }));
  const Matrix system = kernel_matrix(Kernel::exponential, x, x);
  Matrix factor = large_matrix(kSize, kSize);
  add("Cholesky factor, 2,000 rows",
      rate(kSquare * kSize / 3, [&] { (void)cholesky(factor); }, [&] { factor = system; }));
  const Model many = fit(x, a.leftCols(300), options).model;
  add("Prediction, 300 outputs",
      rate(2 * 20'000.0 * kSize * 300, [&] { (void)many.predict(queries); }));
  add("Deviations, 2,000 centres",
      rate(4096 * kSquare, [&] { (void)one.deviation(queries.topRows(4096)); }));
  const std::string text = model_to_json({one});
  const double loaded = 1e3 * rate(4.0 * kSize, [&] { (void)model_from_json(text); });
  const double parsed = bare_parse_rate();
  csv.row("Numbers of a JSON model, one core", loaded, "M/s", "from_chars", parsed,
          loaded / parsed);
  return csv.str();
}

}  // namespace
}  // namespace rbfn::bench

int main(int argc, char** argv) {
  try {
    rbfn::OutputFile file(argc > 1 ? argv[1] : "-");
    file.write(rbfn::bench::measure_limits());
    file.commit();
    return 0;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
