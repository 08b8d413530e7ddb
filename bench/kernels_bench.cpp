// The time of the matrix fill, of prediction and of k-means.

#include <fmt/format.h>

#include <array>
#include <cmath>

#include "harness/harness.hpp"
#include "rbfn/centers/kmeans.hpp"
#include "rbfn/core/parallel.hpp"
#include "rbfn/kernels/kernel_matrix.hpp"
#include "rbfn/kernels/kernel_sum.hpp"

using namespace rbfn;
using namespace rbfn::bench;

namespace {

struct Points {
  Points(Index rows, Index count, Index inputs)
      : x(normal_matrix(rows, inputs, 1) / std::sqrt(inputs)),
        centers(normal_matrix(count, inputs, 2) / std::sqrt(inputs)) {}

  Matrix x;
  Matrix centers;
};

// Each job returns how many times it compares every point with every centre.

Index time_fill(benchmark::State& state, const Points& points) {
  Matrix out = Matrix::Zero(points.x.rows(), points.centers.rows());
  measure(state, [&] {
    fill_kernel(Kernel::gaussian, points.x, points.centers, out);
    return out.data();
  });
  return 1;
}

Index time_prediction(benchmark::State& state, const Points& points) {
  const KernelSum sum(Kernel::gaussian, points.centers, normal_matrix(points.centers.rows(), 1, 3));
  Matrix out(points.x.rows(), 1);
  measure(state, [&] {
    parallel_blocks(out.rows(), sum.block_rows(), [&](Index first, Index size) {
      sum.add_to(points.x.middleRows(first, size), out.middleRows(first, size).setZero());
    });
    return out.data();
  });
  return 1;
}

Index time_kmeans(benchmark::State& state, const Points& points) {
  return measure(state, [&] {
    RandomStream random(1);
    return kmeans(points.x, {.clusters = points.centers.rows(), .max_iterations = 20}, random)
        .iterations;
  });
}

void add_cases() {
  for (const auto& job : {std::pair{"fill", &time_fill}, std::pair{"prediction", &time_prediction},
                          std::pair{"kmeans", &time_kmeans}}) {
    for (const auto& [rows, count, inputs] : std::initializer_list<std::array<Index, 3>>{
             {41, 15, 1}, {1000, 100, 3}, {10000, 500, 3}, {10000, 500, 8}, {10000, 500, 64}}) {
      add_case(fmt::format("{}/{}/{}/{}", job.first, rows, count, inputs),
               [time = job.second, points = Points(rows, count, inputs)](benchmark::State& state) {
                 const Index pairs = time(state, points) * points.x.rows() * points.centers.rows();
                 state.counters["pairs"] = static_cast<double>(pairs);
               });
    }
  }
}

}  // namespace

int main(int argc, char** argv) {
  return Harness{"job,rows,centers,inputs", {"pairs"}, add_cases}.run(argc, argv);
}
