#include "rbfn/models/network.hpp"

#include <fmt/format.h>

#include <cmath>
#include <mutex>
#include <utility>

#include "rbfn/core/checks.hpp"
#include "rbfn/core/error.hpp"
#include "rbfn/core/parallel.hpp"
#include "rbfn/kernels/kernel_matrix.hpp"
#include "rbfn/kernels/kernel_sum.hpp"
#include "rbfn/linalg/products.hpp"
#include "rbfn/solvers/kernel_system.hpp"

namespace rbfn {
namespace {

void require_part(std::string_view name, const MatrixView& part, Index rows, Index columns) {
  if (part.rows() != rows || part.cols() != columns) {
    throw DataError(fmt::format("the network's {} is {} x {} where the rest needs {} x {}", name,
                                part.rows(), part.cols(), rows, columns));
  }
  require_finite(name, part);
}

void require_that(bool holds, std::string_view claim) {
  if (!holds) {
    throw DataError(fmt::format("a network needs {}", claim));
  }
}

void check_deviation(const NetworkParameters& network, const DeviationParameters& deviation) {
  const Index centers = network.centers.rows();
  const Index columns = deviation.factor.size() > 0 ? network.tail.terms() + centers : 0;
  require_part("variance", deviation.variance, network.weights.cols(), 1);
  require_part("row_weights", deviation.row_weights, deviation.row_weights.size() > 0 ? centers : 0,
               1);
  if (columns > 0) {
    require_part("factor", deviation.factor, columns, columns);
  }
  require_that(is_positive_definite(network.kernel) && deviation.variance.minCoeff() >= 0 &&
                   (deviation.row_weights.array() > 0).all() && deviation.lambda >= 0 &&
                   std::isfinite(deviation.lambda) &&
                   (columns > 0 || centers >= network.tail.terms()),
               "a positive definite kernel, and no negative variance or weight, for deviations");
}

NetworkParameters checked(NetworkParameters network) {
  const Index inputs = network.centers.cols();
  const Index outputs = network.weights.cols();
  require_that(network.centers.size() > 0 && outputs > 0, "a centre, an input and an output");
  require_that(network.tail.degree >= least_degree(network.kernel) && network.tail.degree <= 2,
               "a degree from its kernel's least to 2");
  const InputMap& map = network.map;
  for (const auto& [name, part] : {std::pair{"origin", &map.origin},
                                   {"scale", &map.scale},
                                   {"epsilon", &map.epsilon},
                                   {"bend", &map.bend},
                                   {"tail origin", &network.tail.origin},
                                   {"tail scale", &network.tail.scale}}) {
    require_part(name, *part, inputs, 1);
  }
  require_that(map.scale.minCoeff() > 0 && network.tail.scale.minCoeff() > 0 &&
                   map.epsilon.minCoeff() >= 0 && map.bend.minCoeff() >= 0,
               "positive scales, and no negative epsilon or bend");
  if (network.coefficients.rows() == 0) {
    network.coefficients.resize(0, outputs);
  }
  require_finite("centers", network.centers);
  require_part("weights", network.weights, network.centers.rows(), outputs);
  require_part("coefficients", network.coefficients, network.tail.terms(), outputs);
  if (network.deviation) {
    check_deviation(network, *network.deviation);
  }
  return network;
}

/// Fills a result block by block, in parallel, from valid rows of x.
template <class Fill>
Matrix by_blocks(const MatrixView& x, Index inputs, Index columns, Index block, const Fill& fill) {
  if (x.cols() != inputs) {
    throw DataError(
        fmt::format("x has {} columns, and the model takes {} inputs; give a row for "
                    "each point, with the columns that the model was fitted to",
                    x.cols(), inputs));
  }
  Matrix out(x.rows(), columns);
  parallel_blocks(x.rows(), block, [&](Index first, Index size) {
    auto part = out.middleRows(first, size);
    require_finite("x", x.middleRows(first, size), first);
    fill(x.middleRows(first, size), part);
    if (const auto overflow = first_not_finite(part)) {
      throw NumericalError(
          RowList{{first + overflow->first}},
          " of x is so far from the centres that its result overflows; check its values");
    }
  });
  return out;
}

}  // namespace

struct Network::State {
  explicit State(NetworkParameters given)
      : parameters(checked(std::move(given))),
        centers(parameters.map.apply(parameters.centers)),
        sum(parameters.kernel, centers, parameters.weights) {}

  const KernelSystem& factored_system() {
    const std::lock_guard lock(mutex);
    if (!system) {
      KernelSystem built(parameters.kernel, centers, parameters.tail.evaluate(parameters.centers),
                         parameters.deviation->row_weights);
      if (!built.factor(parameters.deviation->lambda)) {
        throw NumericalError(
            "the kernel matrix is too ill-conditioned for deviations; fit with a "
            "larger lambda");
      }
      system = std::move(built);
    }
    return *system;
  }

  const NetworkParameters parameters;
  const Matrix centers;
  const KernelSum sum;
  std::mutex mutex;
  std::optional<KernelSystem> system;
};

Network::Network(NetworkParameters parameters)
    : state_(std::make_shared<State>(std::move(parameters))) {}

const NetworkParameters& Network::parameters() const { return state_->parameters; }

Matrix Network::predict(const MatrixView& x) const {
  const NetworkParameters& p = parameters();
  return by_blocks(x, inputs(), outputs(), state_->sum.block_rows(),
                   [&](const MatrixView& rows, MatrixSpan out) {
                     state_->sum.evaluate(p.map.apply(rows), out);
                     p.tail.add_to(rows, p.coefficients, out);
                   });
}

Matrix Network::gradient(const MatrixView& x, Index output) const {
  if (output < 0 || output >= outputs()) {
    throw OptionError(
        fmt::format("output = {}; the model has outputs 0 to {}", output, outputs() - 1));
  }
  const NetworkParameters& p = parameters();
  return by_blocks(
      x, inputs(), inputs(), state_->sum.block_rows(), [&](const MatrixView& rows, MatrixSpan out) {
        state_->sum.gradient(p.map.apply(rows), output, out);
        out =
            out.cwiseProduct(p.map.slope(rows)) + p.tail.gradient(rows, p.coefficients.col(output));
      });
}

Matrix Network::deviation(const MatrixView& x) const {
  const NetworkParameters& p = parameters();
  if (!p.deviation) {
    throw DataError(
        is_positive_definite(p.kernel)
            ? "this model holds no deviations; fit it with keep_deviation, or with all rows as "
              "centres and more rows than the tail has terms"
            : fmt::format("deviations need a positive definite kernel, and {} is not one",
                          name_of(p.kernel)));
  }
  const DeviationParameters& deviation = *p.deviation;
  const KernelSystem* system = deviation.factor.size() == 0 ? &state_->factored_system() : nullptr;
  return by_blocks(x, inputs(), outputs(), 512, [&](const MatrixView& rows, MatrixSpan out) {
    const Matrix points = p.map.apply(rows);
    const Matrix tail = p.tail.evaluate(rows);
    Vector spread;
    if (system != nullptr) {
      spread = system->posterior_variance(points, tail).array() + deviation.lambda;
    } else {
      Matrix design(rows.rows(), deviation.factor.rows());
      design.leftCols(tail.cols()) = tail;
      fill_kernel(p.kernel, points, state_->centers, design.rightCols(p.centers.rows()));
      spread = squared_row_norms(product(design, deviation.factor)).array() + 1;
    }
    out = product(spread, transposed(deviation.variance)).cwiseSqrt();
  });
}

}  // namespace rbfn
