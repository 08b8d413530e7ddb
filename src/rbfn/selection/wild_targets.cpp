#include "rbfn/selection/wild_targets.hpp"

#include <algorithm>
#include <cmath>

#include "rbfn/core/parallel.hpp"
#include "rbfn/data/quantile.hpp"
#include "rbfn/selection/likelihood.hpp"
#include "rbfn/selection/thresholds.hpp"
#include "rbfn/spatial/neighbors.hpp"

namespace rbfn::internal {
namespace {

/// Left-out residuals, each from a block of neighbouring rows.
class LocalResiduals {
 public:
  /// The suspects are predicted, but help to predict no other row.
  LocalResiduals(const Rows& rows, Recipe recipe, const std::vector<Index>& suspects)
      : points_(recipe.main().map.apply(rows.x)),
        blocks_(split_into_blocks(points_, kCoarseBlock)),
        block_of_(rows.size()),
        sizes_(Vector::Zero(rows.size())),
        scores_(sizes_) {
    constexpr double kNoWeight = 1e-8;
    const Vector weights = rows.each_weight();
    Rows trusted{rows.x, rows.y, weights};
    recipe.lambda = std::max(recipe.lambda, kLeastScreeningLambda * quantile(weights, 0.5));
    trusted.weights(suspects).setConstant(kNoWeight * recipe.lambda);
    Vector spreads = Vector::Ones(rows.size());
    parallel_for(std::ssize(blocks_), [&](Index b) {
      const std::vector<Index>& block = blocks_[b];
      const LikelihoodData data{{trusted.select(block)}, Vector::Zero(1), 0, Vector::Ones(1)};
      const Likelihood likelihood(data, recipe);
      if (std::isfinite(likelihood.value())) {
        const LeftOut left_out = likelihood.left_out(0);
        sizes_(block) = left_out.residuals;
        spreads(block) = left_out.spreads;
      }
      std::ranges::for_each(block, [&](Index row) { block_of_[row] = b; });
    });
    // A suspect's own noise is that of its true weight. The subtraction leaves rounding of about
    // this.
    const double rounding = 1e-15 / kNoWeight;
    spreads(suspects) = (spreads(suspects).array() - 1 / kNoWeight).max(0) + rounding +
                        recipe.lambda / weights(suspects).array();
    sizes_ = (sizes_.array() - quantile(sizes_, 0.5)).abs();
    scores_ =
        sizes_.cwiseQuotient(spreads.cwiseMax(recipe.lambda / weights.maxCoeff()).cwiseSqrt());
    // As standard deviations of a normal distribution, from a quantile that piles of zeros do not
    // reach.
    const double unit = quantile(scores_, kScaleQuantile) / kScaleQuantileOfNormal;
    scores_ = unit > 0 && scores_.allFinite() ? Vector(scores_ / unit) : Vector::Zero(rows.size());
  }

  /// The absolute residuals, and the same over their expected size.
  [[nodiscard]] const Vector& sizes() const { return sizes_; }
  [[nodiscard]] const Vector& scores() const { return scores_; }

  /// The second largest residual among the nearest rows. The largest may be another wild one.
  [[nodiscard]] double size_around(Index row) const {
    std::vector<Index> near = blocks_[block_of_[row]];
    std::erase(near, row);
    const auto end = near.begin() + std::min(std::ssize(near), kWitnesses);
    std::ranges::partial_sort(near, end, {}, [&](Index other) {
      return (points_.row(other) - points_.row(row)).squaredNorm();
    });
    std::ranges::sort(near.begin(), end, std::greater(),
                      [&](Index other) { return sizes_(other); });
    return sizes_(near[1]);
  }

 private:
  Matrix points_;
  std::vector<std::vector<Index>> blocks_;
  std::vector<Index> block_of_;
  Vector sizes_;
  Vector scores_;
};

}  // namespace

std::vector<Index> suspect_rows(const Rows& rows, const Recipe& recipe) {
  const LocalResiduals residuals(rows, recipe, {});
  const Vector& scores = residuals.scores();
  const double least = std::max(kSuspectScore, quantile(scores, 1 - kMostWildShare));
  std::vector<Index> suspects = indices_below(rows.size());
  std::erase_if(suspects, [&](Index row) { return !(scores(row) > least); });
  // A few mild misses are not worth a second search.
  const bool matter = scores(suspects).squaredNorm() > kLeastSuspectShare * scores.squaredNorm() ||
                      scores.maxCoeff() > kGlaringScore;
  return matter ? suspects : std::vector<Index>();
}

std::vector<Index> confirm_wild_rows(const Rows& rows, const Recipe& recipe,
                                     const std::vector<Index>& suspects) {
  const LocalResiduals residuals(rows, recipe, suspects);
  const Vector& scores = residuals.scores();
  std::vector<Index> wild = suspects;
  const double least_size =
      kLeastWildSize * (quantile(rows.y.col(0), 0.9) - quantile(rows.y.col(0), 0.1));
  std::erase_if(wild, [&](Index row) {
    return scores(row) < kWildScore ||
           residuals.sizes()(row) <
               std::max(least_size, kWitnessRatio * residuals.size_around(row));
  });
  // The most of them that stand clear of the other rows: fewer of those lie just below them.
  std::ranges::sort(wild, std::greater(), [&](Index row) { return scores(row); });
  for (; !wild.empty(); wild.pop_back()) {
    const double lowest = scores(wild.back());
    if ((scores.array() < lowest && scores.array() > lowest / kTailBand).count() <
        std::ssize(wild)) {
      break;
    }
  }
  return wild;
}

}  // namespace rbfn::internal
