#include "rbfn/network/network.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>

#include "rbfn/core/checks.hpp"
#include "rbfn/core/error.hpp"
#include "rbfn/core/names.hpp"
#include "rbfn/network/expansion.hpp"

namespace rbfn {
namespace {

constexpr Index kVarianceBlock = 512;
constexpr double kDeviationsFor95 = 1.959963984540054;

/// The deviation of a target from those of its outputs, to first order.
Vector target_deviation(const Link& link, const MatrixView& f, const MatrixView& variances) {
  return link.derivatives(f).cwiseProduct(variances.cwiseSqrt()).rowwise().stableNorm();
}

}  // namespace

struct Network::State {
  explicit State(NetworkParameters given) : parameters(std::move(given)) {
    check_parameters(parameters);
    for (const Expansion& expansion : parameters.expansions) {
      expansions.emplace_back(expansion);
    }
    if (parameters.encoding.admits_missing()) {
      complete = [this](const MatrixView& rows) { return parameters.encoding.filled(rows); };
    }
  }

  [[nodiscard]] Index first_output(Index target) const {
    return output_count(std::span(parameters.links).first(target));
  }

  [[nodiscard]] Index block_rows() const {
    Index most = 0;
    for (const ExpansionEvaluator& expansion : expansions) {
      most = std::max(most, expansion.block_rows());
    }
    return most;
  }

  [[nodiscard]] Matrix values(const MatrixView& u) const {
    Matrix f = Matrix::Zero(u.rows(), output_count(parameters.links));
    for (const ExpansionEvaluator& expansion : expansions) {
      expansion.add_values(u, f);
    }
    return f;
  }

  /// A result with `columns` columns for each target, which fill(link, f, variances) gives.
  template <class Fill>
  [[nodiscard]] Matrix from_variances(const MatrixView& x, Index columns, const Fill& fill) const {
    for (const Expansion& expansion : parameters.expansions) {
      if (const Kernel kernel = expansion.terms.front().kernel; !expansion.deviation) {
        throw DataError(
            is_positive_definite(kernel)
                ? "this model holds no deviations; fit it again, to more rows than it has "
                  "parameters"
                : fmt::format("deviations need a positive definite kernel, and {} is not one",
                              name_of(kernel)));
      }
    }
    std::ranges::for_each(expansions, &ExpansionEvaluator::prepare_variances);
    const Index targets = std::ssize(parameters.links);
    return evaluate_in_blocks(
        x, parameters.encoding.inputs, columns * targets, kVarianceBlock,
        [&](const MatrixView& rows, MatrixSpan out) {
          const Matrix u = parameters.encoding.apply(rows);
          const Matrix f = values(u);
          Matrix variances = Matrix::Zero(f.rows(), f.cols());
          for (const ExpansionEvaluator& expansion : expansions) {
            expansion.add_variances(u, variances);
          }
          for (Index target = 0, first = 0; const Link& link : parameters.links) {
            out(Eigen::indexing::all, Eigen::seqN(target++, columns, targets)) =
                fill(link, f.middleCols(first, link.outputs()),
                     variances.middleCols(first, link.outputs()));
            first += link.outputs();
          }
        },
        complete);
  }

  const NetworkParameters parameters;
  std::deque<ExpansionEvaluator> expansions;
  std::function<Matrix(const MatrixView&)> complete;
  /// Most networks need no copy of their inputs or outputs.
  const bool is_plain = parameters.encoding.is_identity() &&
                        std::ranges::all_of(parameters.links, &Link::is_identity);
};

Network::Network(NetworkParameters parameters)
    : state_(std::make_shared<State>(std::move(parameters))) {}

const NetworkParameters& Network::parameters() const { return state_->parameters; }

bool Network::has_deviation() const {
  return std::ranges::all_of(parameters().expansions,
                             [](const Expansion& one) { return one.deviation.has_value(); });
}

Index Network::weight_count() const {
  Index count = 0;
  for (const Expansion& expansion : parameters().expansions) {
    count += (center_count(expansion.terms) + expansion.own_centers() + expansion.tail.terms()) *
             expansion.outputs();
  }
  return count;
}

Matrix Network::predict(const MatrixView& x) const {
  const State& state = *state_;
  return evaluate_in_blocks(
      x, inputs(), outputs(), state.block_rows(),
      [&](const MatrixView& rows, MatrixSpan out) {
        if (!state.is_plain) {
          out = apply_links(state.parameters.links,
                            state.values(state.parameters.encoding.apply(rows)));
          return;
        }
        for (const ExpansionEvaluator& expansion : state.expansions) {
          expansion.add_values(rows, out);
        }
      },
      state.complete);
}

Matrix Network::gradient(const MatrixView& x, Index output) const {
  require_output(output, outputs());
  const Encoding& encoding = parameters().encoding;
  const Link& link = parameters().links[output];
  const Index first = state_->first_output(output);
  return evaluate_in_blocks(
      x, inputs(), inputs(), state_->block_rows(),
      [&](const MatrixView& rows, MatrixSpan out) {
        const Matrix u = encoding.apply(rows);
        Matrix d_f = Matrix::Ones(u.rows(), 1);
        if (!link.is_identity()) {
          const Matrix f = state_->values(u).middleCols(first, link.outputs());
          const Eigen::ArrayXd targets = link.apply(f);
          const auto is_free =
              targets > link.floor.value_or(-HUGE_VAL) && targets < link.ceiling.value_or(HUGE_VAL);
          d_f = is_free.cast<double>().matrix().asDiagonal() * link.derivatives(f);
        }
        for (Index k = 0; k < link.outputs(); ++k) {
          Matrix d_u = Matrix::Zero(u.rows(), u.cols());
          for (const ExpansionEvaluator& expansion : state_->expansions) {
            expansion.add_gradient(u, first + k, d_u);
          }
          out += d_f.col(k).asDiagonal() * encoding.gradient(rows, d_u);
        }
      },
      state_->complete);
}

Matrix Network::deviation(const MatrixView& x) const {
  return state_->from_variances(x, 1, target_deviation);
}

Interval Network::interval(const MatrixView& x) const {
  const Matrix ends =
      state_->from_variances(x, 2, [](Link link, const MatrixView& f, const MatrixView& variances) {
        Matrix both(f.rows(), 2);
        if (link.kind == Link::Kind::angle) {
          const Vector half =
              (kDeviationsFor95 * target_deviation(link, f, variances)).cwiseMin(link.period / 2);
          both << link.apply(f) - half, link.apply(f) + half;
        } else {
          link.factor = 1;
          const Vector half = kDeviationsFor95 * variances.cwiseSqrt();
          both << link.apply(f - half), link.apply(f + half);
        }
        return both;
      });
  return {ends.leftCols(outputs()), ends.rightCols(outputs())};
}

}  // namespace rbfn
