// The time and the error of four ways to a thin-plate interpolant, against the number of points.

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <string>

#include "harness/harness.hpp"
#include "rbfn/data/generators.hpp"
#include "rbfn/io/setting.hpp"
#include "rbfn/kernels/kernel_sum.hpp"
#include "rbfn/kernels/polynomial_tail.hpp"
#include "rbfn/solvers/iterative_solver.hpp"

using namespace rbfn;
using namespace rbfn::bench;

namespace {

constexpr Kernel kKernel = Kernel::thin_plate_spline;

struct Method {
  const char* name;
  /// Beyond this it takes more than some seconds.
  Index most_points;
  /// Unset for the dense solver.
  std::optional<IterativeSettings> settings;
};

const std::array kMethods{
    Method{"dense Cholesky", 8000, std::nullopt},
    Method{"plain CG", 2000, IterativeSettings{{}, false, false}},
    Method{"preconditioned CG", 16'000, IterativeSettings{{}, true, false}},
    Method{"preconditioned CG and fast sums", INT32_MAX, IterativeSettings()}};

void time_method(benchmark::State& state, const Method& method, Index points) {
  const Sample rows = franke(points, 0, 1);
  const PolynomialTail tail{1, {0, 1}, Vector::Constant(2, 0.5), Vector::Ones(2)};
  const Matrix design = tail.evaluate(rows.x);
  const Solution solution = measure(state, [&] {
    if (method.settings) {
      return IterativeSolver({kKernel, rows.x}, design, 2, Vector(), rows.y, *method.settings)
          .solve(0, {});
    }
    return DenseSolver(KernelSystem({{kKernel, rows.x}}, design, Vector()), rows.y).solve(0, {});
  });
  const Sample fresh = franke(2000, 0, 2);
  Matrix misses = -fresh.y;
  KernelSum(kKernel, rows.x, solution.weights.bottomRows(points)).add_to(fresh.x, misses);
  tail.add_to(fresh.x, solution.weights.topRows(tail.terms()), misses);
  state.counters["test_rmse"] = misses.norm() / std::sqrt(misses.size());
  state.counters["residual"] = solution.residual.value_or(NAN);
  state.counters["iterations"] = static_cast<double>(solution.iterations);
}

}  // namespace

int main(int argc, char** argv) {
  Index most = 128'000;
  const auto add_cases = [&] {
    for (const Method& method : kMethods) {
      for (Index points = 250; points <= std::min(most, method.most_points); points *= 2) {
        add_case(
            fmt::format("{}/{}", method.name, points),
            [&method, points](benchmark::State& state) { time_method(state, method, points); });
      }
    }
  };
  return Harness{"method,points",
                 {"test_rmse", "residual", "iterations"},
                 add_cases,
                 {setting("most-points", "N", "Default: 128000", most)}}
      .run(argc, argv);
}
