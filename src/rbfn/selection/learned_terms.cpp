#include "rbfn/selection/learned_terms.hpp"

#include <algorithm>
#include <cmath>

#include "rbfn/core/random.hpp"
#include "rbfn/kernels/kernel_matrix.hpp"
#include "rbfn/linalg/cholesky.hpp"
#include "rbfn/linalg/products.hpp"
#include "rbfn/selection/thresholds.hpp"

namespace rbfn::internal {
namespace {

/// The knots are values of the column, spread half by its rows and half by its distinct values, so
/// that neither a pile nor a thin tail takes them all. The heights lie between those of a straight
/// line and those of the ranks. The result has a standard deviation of 1, or no piece.
MonotoneMap starting_curve(Vector column) {
  std::ranges::sort(column);
  std::vector<double> values;
  std::vector<double> ranks;
  for (auto first = column.begin(); first != column.end();) {
    const auto end = std::upper_bound(first, column.end(), *first);
    values.push_back(*first);
    ranks.push_back(static_cast<double>((first - column.begin()) + (end - column.begin())));
    first = end;
  }
  const Index last = std::ssize(values) - 1;
  std::vector<Index> chosen{0};
  for (Index k = 1, passed = 0; k <= last; ++k) {
    const double share = (static_cast<double>(k) / static_cast<double>(last) +
                          (ranks[k] - ranks.front()) / (ranks.back() - ranks.front())) /
                         2;
    if (const auto level = static_cast<Index>(share * kMapPieces);
        level > passed || last <= kMapPieces) {
      chosen.push_back(k);
      passed = level;
    }
  }
  MonotoneMap curve{Vector::Map(values.data(), last + 1)(chosen), Vector::Zero(std::ssize(chosen))};
  for (Index k = 1; k <= curve.pieces(); ++k) {
    curve.values(k) = curve.values(k - 1) + std::sqrt((curve.knots(k) - curve.knots(k - 1)) *
                                                      (ranks[chosen[k]] - ranks[chosen[k - 1]]));
  }
  if (curve.pieces() > 0) {
    const Eigen::ArrayXd mapped = column.unaryExpr(curve);
    curve.values /= std::sqrt((mapped - mapped.mean()).square().mean());
  }
  return curve;
}

/// The mean of q between consecutive rows, for each coordinate.
RowVector mean_distances(Norm norm, const Matrix& points) {
  const Eigen::ArrayXXd gaps =
      (points.topRows(points.rows() - 1) - points.bottomRows(points.rows() - 1)).cwiseAbs();
  return (norm == Norm::euclidean ? gaps.square() : gaps).colwise().mean();
}

double length_of(Norm norm, double q) { return norm == Norm::euclidean ? std::sqrt(q) : q; }

double logistic(double logit) { return 1 / (1 + std::exp(-logit)); }

/// Sets the map's epsilon and shear so that |z|^2 = |v|^2 + |v R|^2.
void fold_in_directions(const Matrix& directions, InputMap& map) {
  // In reverse order, the transposed Cholesky factor is lower triangular.
  Matrix factor = product(directions, transposed(directions)).reverse();
  factor.diagonal().array() += 1;
  static_cast<void>(cholesky(factor));
  const Matrix lower = factor.transpose().reverse();
  map.epsilon = lower.diagonal();
  map.shear =
      (map.epsilon.cwiseInverse().asDiagonal() * lower).triangularView<Eigen::StrictlyLower>();
}

}  // namespace

LearnedTerms::LearnedTerms(const Matrix& features, std::span<const InputColumn> inputs,
                           double unit_lambda, double noise)
    : inputs_(std::ssize(inputs)), unit_lambda_(unit_lambda), noise_(noise) {
  InputMap plain;
  for (Index input = 0; input < inputs_; ++input) {
    for (const Index feature : inputs[input].features) {
      if (MonotoneMap curve = starting_curve(features.col(feature)); curve.pieces() > 0) {
        // A rare 1 would lie far out in standard deviations.
        if (curve.pieces() == 1) {
          curve.values(1) = inputs[input].level ? 1 : kBinaryHeight;
        }
        pieces_ += curve.pieces();
        plain.features.push_back(feature);
        plain.curves.push_back(std::move(curve));
        input_of_.push_back(input);
      }
    }
  }
  plain.origin = plain.warp = Vector::Zero(plain.size());
  plain.scale = plain.epsilon = Vector::Ones(plain.size());

  const Matrix points = plain.apply(features);
  for (Index term = 0; term < 2; ++term) {
    const Norm norm = norm_of(kKernels.at(term));
    const RowVector each = mean_distances(norm, points);
    Eigen::ArrayXd sums = Eigen::ArrayXd::Zero(inputs_);
    for (Index k = 0; k < plain.size(); ++k) {
      sums(input_of_[k]) += each(k);
    }
    // The many random signs of a category count no more than 0/1 columns would.
    const Eigen::ArrayXd capped = sums.min(2);
    starts_.at(term) = plain;
    for (Index k = 0; k < plain.size(); ++k) {
      const double shrinking =
          inputs[input_of_[k]].level ? capped(input_of_[k]) / sums(input_of_[k]) : 1;
      starts_.at(term).curves[k].values *=
          length_of(norm, shrinking / capped.sum()) * (term == 1 ? kRoughNarrowing : 1);
    }
  }
  Vector of_one_map(of_map());
  of_one_map << Vector::Constant(pieces_, kPieceSpread), Vector::Constant(inputs_, kInputSpread),
      kMeanWidthSpread;
  spreads_.resize(2 * of_map() + of_directions() + 2);
  spreads_ << of_one_map, of_one_map, Vector::Constant(of_directions(), kDirectionSpread),
      kShareSpread, kLambdaSpread;
}

Index LearnedTerms::of_directions() const { return starts_[0].size() * kDirections; }

Vector LearnedTerms::start(std::uint32_t seed) const {
  Vector parameters = Vector::Zero(spreads_.size());
  RandomStream random(seed);
  parameters.tail(2)(0) = kStartingShareLogit;
  for (double& entry : parameters.segment(2 * of_map(), of_directions())) {
    entry = kStartingDirection * random.normal();
  }
  return parameters;
}

Vector LearnedTerms::step_sizes() const {
  Vector sizes = Vector::Ones(spreads_.size());
  sizes.segment(2 * of_map(), of_directions()).setConstant(kDirectionStep);
  return sizes;
}

InputMap LearnedTerms::map_of(Index term, const Vector& parameters) const {
  const auto own = parameters.segment(term * of_map(), of_map());
  InputMap map = starts_.at(term);
  for (Index k = 0, piece = 0; k < map.size(); ++k) {
    const Vector& start = starts_.at(term).curves[k].values;
    Vector& values = map.curves[k].values;
    const double common = own(pieces_ + input_of_[k]) + own(pieces_ + inputs_);
    for (Index knot = 1; knot < values.size(); ++knot) {
      const double height = (start(knot) - start(knot - 1)) * std::exp(own(piece++) + common);
      values(knot) =
          std::max(values(knot - 1) + height, std::nextafter(values(knot - 1), HUGE_VAL));
    }
  }
  return map;
}

Matrix LearnedTerms::directions_of(const Vector& parameters) const {
  return parameters.segment(2 * of_map(), of_directions()).reshaped(Eigen::AutoSize, kDirections);
}

double LearnedTerms::lambda_of(const Vector& parameters) const {
  return unit_lambda_ * (kLeastLearnedLambda + noise_ * std::exp(parameters.tail(1)(0)));
}

Recipe LearnedTerms::recipe(const Vector& parameters) const {
  const double share = logistic(parameters.tail(2)(0));
  Recipe recipe{.terms = {{kKernels[0], map_of(0, parameters)},
                          {kKernels[1], map_of(1, parameters), (1 - share) / share}},
                .tail = {0},
                .lambda = lambda_of(parameters) / share};
  fold_in_directions(directions_of(parameters), recipe.main().map);
  return recipe;
}

Vector LearnedTerms::map_gradient(const InputMap& map, const Matrix& features,
                                  const Matrix& d_v) const {
  Vector gradient = Vector::Zero(of_map());
  for (Index k = 0, first = 0; k < map.size(); first += map.curves[k++].pieces()) {
    const MonotoneMap& curve = map.curves[k];
    Vector d_values = Vector::Zero(curve.knots.size());
    for (Index row = 0; row < features.rows(); ++row) {
      const double t = features(row, map.features[k]);
      const Index piece = curve.piece_of(t);
      const double position = curve.position_in(piece, t);
      d_values(piece) += (1 - position) * d_v(row, k);
      d_values(piece + 1) += position * d_v(row, k);
    }
    // A piece's height lifts every knot after it.
    for (Index piece = 0; piece < curve.pieces(); ++piece) {
      gradient(first + piece) = d_values.tail(curve.pieces() - piece).sum() *
                                (curve.values(piece + 1) - curve.values(piece));
      gradient(pieces_ + input_of_[k]) += gradient(first + piece);
    }
  }
  gradient(pieces_ + inputs_) = gradient.head(pieces_).sum();
  return gradient;
}

Vector LearnedTerms::gradient(const Vector& parameters, const Rows& rows,
                              const LossDerivatives& loss) const {
  const InputMap smooth_map = map_of(0, parameters);
  const InputMap second_map = rough_map(parameters);
  const Matrix directions = directions_of(parameters);
  const Index size = smooth_map.size();
  Matrix smooth_points(rows.size(), size + kDirections);
  const auto v = smooth_points.leftCols(size) = smooth_map.apply(rows.x);
  smooth_points.rightCols(kDirections) = product(v, directions);
  const Matrix rough_points = second_map.apply(rows.x);

  const double share = logistic(parameters.tail(2)(0));
  const double lambda = lambda_of(parameters);
  const Vector noise = rows.each_weight().cwiseInverse();
  Matrix smooth = kernel_matrix(kKernels[0], smooth_points, smooth_points);
  const Matrix rough = kernel_matrix(kKernels[1], rough_points, rough_points);
  Matrix covariance = share * smooth + (1 - share) * rough;
  covariance.diagonal() += lambda * noise;
  const Matrix weights = loss(std::move(covariance));
  const double d_share = weights.cwiseProduct(smooth - rough).sum();

  fill_d_phi_d_q(kKernels[0], smooth_points, smooth_points, smooth);
  const Matrix d_smooth = share * points_gradient(Norm::euclidean, smooth_points, smooth, weights);
  // The Laplacian kernel is minus its own derivative.
  const Matrix d_rough =
      (share - 1) * points_gradient(Norm::manhattan, rough_points, rough, weights);
  const auto d_across = d_smooth.rightCols(kDirections);
  Vector gradient(parameters.size());
  gradient << map_gradient(smooth_map, rows.x,
                           d_smooth.leftCols(size) + product(d_across, transposed(directions))),
      map_gradient(second_map, rows.x, d_rough), product(transposed(v), d_across).reshaped(),
      d_share * share * (1 - share),
      weights.diagonal().dot(noise) * (lambda - unit_lambda_ * kLeastLearnedLambda);
  return gradient;
}

}  // namespace rbfn::internal
