#include "rbfn/network/parameters.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "rbfn/core/checks.hpp"
#include "rbfn/core/error.hpp"
#include "rbfn/network/term_sum.hpp"

namespace rbfn {
namespace {

void require_part(std::string_view name, const MatrixView& part, Index rows, Index columns) {
  if ((part.rows() != rows || part.cols() != columns) && (part.size() > 0 || rows * columns > 0)) {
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

bool is_within(Index first, Index count, Index size) { return first >= 0 && first <= size - count; }

/// What a map and a tail have in common.
template <class Part>
void check_scaling(const Part& part, Index features) {
  require_that(
      std::ranges::all_of(part.features, [&](Index k) { return is_within(k, 1, features); }),
      "features that its encoding makes");
  require_part("origin", part.origin, std::ssize(part.features), 1);
  require_part("scale", part.scale, std::ssize(part.features), 1);
  require_that((part.scale.array() > 0).all(), "positive scales");
}

void check_encoding(const Encoding& encoding) {
  using enum ColumnEncoding::Kind;
  for (const ColumnEncoding& one : encoding.columns) {
    require_finite("table", one.table);
    require_that(
        is_within(one.column, one.kind == category ? one.table.rows() : 1, encoding.inputs) &&
            is_within(one.latitude, 1, encoding.inputs) && one.features() > 0 &&
            (one.kind != angle || one.period > 0) && (one.kind != globe || one.table.rows() == 3),
        "an encoding of its own inputs, with positive periods and whole tables");
  }
}

bool is_rising(const MonotoneMap& curve) {
  const auto rises = [](const Vector& values) {
    return values.allFinite() &&
           std::ranges::adjacent_find(values, std::greater_equal()) == values.end();
  };
  return curve.pieces() > 0 && curve.values.size() == curve.knots.size() && rises(curve.knots) &&
         rises(curve.values);
}

void check_term(const Term& term, Index features, Index outputs) {
  const InputMap& map = term.map;
  require_that(term.centers.size() > 0 && map.size() > 0 && outputs > 0,
               "a centre, an input and an output");
  check_scaling(map, features);
  require_part("epsilon", map.epsilon, map.size(), 1);
  require_part("warp", map.warp, map.size(), 1);
  require_part("shear", map.shear, map.shear.size() > 0 ? map.size() : 0, map.size());
  require_that(map.epsilon.minCoeff() >= 0 && map.warp.minCoeff() >= 0 && term.amplitude > 0,
               "no negative epsilon, warp or amplitude");
  require_that(map.curves.empty() || (std::ssize(map.curves) == map.size() &&
                                      std::ranges::all_of(map.curves, is_rising)),
               "no curves, or one for each feature, with rising knots and values");
  require_that(term.tolerance == 0 || (term.tolerance > 0 && term.tolerance < 1 &&
                                       is_spatial(map) && norm_of(term.kernel) == Norm::euclidean),
               "a tolerance of 0, or one below 1 and up to three Euclidean coordinates");
  require_part("centers", term.centers, term.centers.rows(), features);
  require_part("weights", term.weights, term.centers.rows(), outputs);
}

void check_cells(const Expansion& expansion, Index features) {
  const Term& main = expansion.terms.front();
  const Index nodes = std::ssize(expansion.cells) - 1;
  require_that(std::has_single_bit(expansion.cells.size()) &&
                   std::ranges::all_of(expansion.terms,
                                       [&](const Term& term) {
                                         return term.centers.rows() == main.centers.rows();
                                       }),
               "a power of two as its number of cells, and as many centres in each of their terms");
  require_part("normals", expansion.partition.normals, nodes, main.map.size());
  require_part("offsets", expansion.partition.offsets, nodes, 1);
  for (const CellTerms& cell : expansion.cells) {
    require_part("centers", cell.centers, cell.centers.rows(), features);
    require_part("weights", cell.weights, main.centers.rows() + cell.centers.rows(),
                 expansion.outputs());
  }
}

void check_deviation(const Expansion& expansion, const DeviationParameters& deviation,
                     Index features) {
  const Index centers = expansion.terms.front().centers.rows();
  const Index columns =
      deviation.factor.size() > 0 ? expansion.tail.terms() + center_count(expansion.terms) : 0;
  require_part("variance", deviation.variance, expansion.outputs(), 1);
  require_part("row_weights", deviation.row_weights, deviation.row_weights.size() > 0 ? centers : 0,
               1);
  require_part("factor", deviation.factor, columns, columns);
  require_part("feature_noise", deviation.feature_noise,
               deviation.feature_noise.size() > 0 ? features : 0, 1);
  const Eigen::Array3d shares{deviation.noise, deviation.process, deviation.lambda};
  require_that(
      std::ranges::all_of(expansion.terms, is_positive_definite, &Term::kernel) &&
          deviation.variance.minCoeff() >= 0 && (deviation.row_weights.array() > 0).all() &&
          (deviation.feature_noise.array() >= 0).all() && shares.allFinite() &&
          shares.minCoeff() >= 0 && (deviation.process == 0 || centers >= expansion.tail.terms()),
      "a positive definite kernel, and no negative variance or weight, for deviations");
  require_that(
      !deviation.local || (expansion.terms.size() == 1 && is_spatial(expansion.terms.front().map)),
      "one term of up to three coordinates for local deviations");
  if (deviation.log_scale) {
    check_term(*deviation.log_scale, features, expansion.outputs());
  }
}

}  // namespace

Index center_count(std::span<const Term> terms) {
  return std::ranges::fold_left(
      terms, Index{0}, [](Index sum, const Term& term) { return sum + term.centers.rows(); });
}

Index Expansion::own_centers() const {
  return std::ranges::fold_left(
      cells, Index{0}, [](Index sum, const CellTerms& cell) { return sum + cell.centers.rows(); });
}

void check_parameters(const NetworkParameters& network) {
  check_encoding(network.encoding);
  const Index features = network.encoding.features();
  require_that(!network.expansions.empty(), "an expansion");
  for (const Link& link : network.links) {
    require_that(link.kind != Link::Kind::angle || link.period > 0,
                 "a positive period for an angle");
  }
  for (const Expansion& expansion : network.expansions) {
    require_that(!expansion.terms.empty() && is_within(expansion.first_output, expansion.outputs(),
                                                       output_count(network.links)),
                 "a term in each expansion, and links for its outputs");
    for (const Term& term : expansion.terms) {
      check_term(term, features, expansion.outputs());
    }
    require_that(
        expansion.tail.degree >= -1 && expansion.tail.degree <= PolynomialTail::kMostDegree,
        fmt::format("a degree from -1 to {}", PolynomialTail::kMostDegree));
    check_scaling(expansion.tail, features);
    require_part("coefficients", expansion.coefficients, expansion.tail.terms(),
                 expansion.outputs());
    if (!expansion.cells.empty()) {
      check_cells(expansion, features);
    }
    if (expansion.deviation) {
      check_deviation(expansion, expansion.deviation.value(), features);
    }
  }
}

}  // namespace rbfn
