// The time and the error of every solver: on RBF designs of stated condition numbers, on the
// reference study's, or on the user's own matrix.

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <limits>
#include <map>
#include <memory>
#include <string>
#include <thread>
#include <utility>

#include "harness/designs.hpp"
#include "harness/harness.hpp"
#include "rbfn/core/names.hpp"
#include "rbfn/io/setting.hpp"
#include "rbfn/linalg/products.hpp"
#include "reference/grid.hpp"
#include "reference/refined_reference.hpp"
#include "reference/solvers.hpp"
#include "reference/trial.hpp"

using namespace rbfn;
using namespace rbfn::bench;
using namespace rbfn::reference;

namespace {

struct Choices {
  std::vector<std::string> sizes;
  std::vector<std::string> matrices;
  std::string conditions = "1e2,1e6,1e10";
  std::vector<std::string> grids;
  bool no_errors = false;
};

/// A design and its references, which are made when a case first needs them.
class Problem {
 public:
  explicit Problem(std::function<LeastSquares()> make) : make_(std::move(make)) {}

  const LeastSquares& system() {
    if (system_.a.size() == 0) {
      system_ = make_();
    }
    return system_;
  }

  const RefinedReference& reference(const std::string& grid) {
    return references_.try_emplace(grid, system().a, system().y, parse_grid("lambdas", grid))
        .first->second;
  }

 private:
  std::function<LeastSquares()> make_;
  LeastSquares system_;
  std::map<std::string, RefinedReference> references_;
};

/// On a large design the library and OpenBLAS each have threads. They spin for a while after their
/// work, and would take a core from the other.
void let_idle_threads_sleep(Solver next, const Matrix& a) {
  static bool blas_may_spin = false;
  const bool is_library = next == Solver::svd || next == Solver::automatic;
  if (a.size() >= kLeastThreadedSize && std::exchange(blas_may_spin, !is_library) == is_library) {
    std::this_thread::sleep_for(std::chrono::milliseconds(is_library ? 150 : 5));
  }
}

void measure_errors(benchmark::State& state, Problem& problem, const std::string& grid,
                    const Matrix& weights) {
  const auto& [a, y] = problem.system();
  const Matrix gradient = product(transposed(a), Matrix(product(a, weights).colwise() - y)) +
                          weights * parse_grid("lambdas", grid).asDiagonal();
  state.counters["residual"] =
      gradient.colwise().norm().maxCoeff<Eigen::PropagateNaN>() / product(transposed(a), y).norm();
  const RefinedReference& reference = problem.reference(grid);
  const double error = reference.error(weights);
  // What a backward stable solver leaves, with room to spare; nine digits are always enough.
  const double allowed =
      std::clamp(100 * std::numeric_limits<double>::epsilon() * reference.condition(), 1e-9, 1e-2);
  state.counters["condition"] = reference.condition();
  state.counters["error"] = error;
  state.counters["accurate"] = error <= allowed ? 1 : 0;
}

void add_solvers(const std::string& kind, const std::string& name, Index rows, Index columns,
                 const std::shared_ptr<Problem>& problem, const std::vector<std::string>& grids,
                 bool with_errors) {
  if (rows < columns || columns < 2) {
    throw OptionError(
        fmt::format("the design is {} x {}; the solvers need 2 columns or more, and no fewer rows",
                    rows, columns));
  }
  for (const std::string& grid : grids) {
    const Vector lambdas = parse_grid("lambdas", grid);
    std::string grid_cell = grid;
    std::ranges::replace(grid_cell, ',', ' ');
    for (int i = 0; Solver{i} != Solver::svd_no_cutoff; ++i) {
      const Solver solver{i};
      // A large factor for each lambda takes minutes, and Cholesky shows the least that it costs.
      if (columns > 250 && lambdas.size() > 10 && solver != Solver::llt && solver != Solver::svd &&
          solver != Solver::eigen_path && solver != Solver::automatic) {
        continue;
      }
      add_case(fmt::format("{}/{}/{}/{}/{}/{}/{}", kind, name, rows, columns, lambdas.size(),
                           grid_cell, name_of(solver)),
               [=](benchmark::State& state) {
                 const LeastSquares& system = problem->system();
                 let_idle_threads_sleep(solver, system.a);
                 const Matrix weights =
                     measure(state, [&] { return solve(solver, system.a, system.y, lambdas); });
                 if (with_errors) {
                   measure_errors(state, *problem, grid, weights);
                 }
               });
    }
  }
}

std::string shape_of(Index rows, Index columns) { return rows > columns ? "tall" : "square"; }

void add_size(const Choices& choices, const std::string& size) {
  const std::size_t cross = size.find('x');
  if (cross == std::string::npos) {
    throw OptionError(fmt::format("size = {}; write ROWSxCOLUMNS, as in 700x90", size));
  }
  const Index rows = parse_whole("size", size.substr(0, cross), 1, INT32_MAX);
  const Index columns = parse_whole("size", size.substr(cross + 1), 1, 20'000);
  for (const double condition : parse_numbers("conditions", choices.conditions)) {
    if (!(condition >= 10 && condition <= 1e14)) {
      throw OptionError(fmt::format("conditions = {:g}; use 10 to 1e14", condition));
    }
    add_solvers(shape_of(rows, columns), fmt::format("condition 1e{:.3g}", std::log10(condition)),
                rows, columns,
                std::make_shared<Problem>([=] { return rbf_design(rows, columns, condition); }),
                choices.grids, !choices.no_errors);
  }
}

/// Seed 12 has two equal centres.
void add_study(const Choices& choices) {
  for (const auto& [name, seed] : {std::pair{"full rank", 1}, {"rank deficient", 12}}) {
    const Trial trial = clustered_trial(seed, {});
    add_solvers("study", name, trial.design.rows(), trial.design.cols(),
                std::make_shared<Problem>([=] { return LeastSquares{trial.design, trial.y}; }),
                {"0.025", "1e-4", "1e-8", "1e-12", "0", std::string(kStudyGrid)},
                !choices.no_errors);
  }
}

void add_cases(Choices& choices) {
  if (choices.grids.empty()) {
    choices.grids = {"0", std::string(kStudyGrid)};
  }
  if (choices.sizes.empty() && choices.matrices.empty()) {
    choices.sizes = {"41x16", "200x50", "2000x200", "5000x400", "64x64", "250x250", "700x700"};
    add_study(choices);
  }
  for (const std::string& size : choices.sizes) {
    add_size(choices, size);
  }
  for (Index number = 1; const std::string& file : choices.matrices) {
    const LeastSquares system = read_design(file);
    add_solvers(shape_of(system.a.rows(), system.a.cols()), fmt::format("matrix {}", number++),
                system.a.rows(), system.a.cols(),
                std::make_shared<Problem>([=] { return LeastSquares(system); }), choices.grids,
                !choices.no_errors);
  }
}

}  // namespace

int main(int argc, char** argv) {
  Choices choices;
  return Harness{
      "shape,problem,rows,columns,lambdas,grid,solver",
      {"error", "residual", "condition", "accurate"},
      [&] { add_cases(choices); },
      {setting("size", "ROWSxCOLUMNS", "RBF designs of this size; repeatable", choices.sizes),
       setting("conditions", "C,C...", "Their condition numbers (default 1e2,1e6,1e10)",
               choices.conditions),
       setting("matrix", "FILE", "A table, with the right-hand side last; repeatable",
               choices.matrices),
       setting("lambdas", "GRID", "Solve for these; repeatable (default: 0, and the study's 61)",
               choices.grids),
       setting("no-errors", "", "Measure the times alone", choices.no_errors)}}
      .run(argc, argv);
}
