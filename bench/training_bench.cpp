// The training time and the test error of the RBF network and the perceptron, each with its
// defaults, on the reference study's function.

#include <fmt/format.h>

#include <optional>

#include "harness/harness.hpp"
#include "rbfn/data/metrics.hpp"
#include "rbfn/models/fit.hpp"
#include "reference/problem.hpp"
#include "reference/trial.hpp"

using namespace rbfn;
using namespace rbfn::bench;
using namespace rbfn::reference;

namespace {

void time_training(benchmark::State& state, ModelKind kind, Index rows) {
  const Vector x = even_grid(rows);
  const Vector y = target(x) + reference::Settings{}.noise * normal_matrix(rows, 1, 1);
  const auto model =
      measure(state, [&] { return std::optional(fit(x, y, {.model = kind}).model); });
  state.counters["test_mse"] =
      regression_metrics(test_targets(), model.value().predict(test_inputs())).mse;
}

void add_cases() {
  for (const Index rows : {41, 401, 4001}) {
    for (const ModelKind kind : {ModelKind::rbf, ModelKind::mlp}) {
      add_case(fmt::format("{}/{}", name_of(kind), rows),
               [=](benchmark::State& state) { time_training(state, kind, rows); });
    }
  }
}

}  // namespace

int main(int argc, char** argv) {
  return Harness{"model,rows", {"test_mse"}, add_cases}.run(argc, argv);
}
