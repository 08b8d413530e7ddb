#include "rbfn/selection/term_learning.hpp"

#include <algorithm>
#include <cmath>

#include "rbfn/core/error.hpp"
#include "rbfn/core/parallel.hpp"
#include "rbfn/core/progress.hpp"
#include "rbfn/core/random.hpp"
#include "rbfn/kernels/kernel_matrix.hpp"
#include "rbfn/linalg/cholesky.hpp"
#include "rbfn/selection/block_loss.hpp"
#include "rbfn/selection/calibration.hpp"
#include "rbfn/selection/learned_terms.hpp"
#include "rbfn/selection/thresholds.hpp"

namespace rbfn::internal {
namespace {

class Adam {
 public:
  explicit Adam(Index size) : mean_(Eigen::ArrayXd::Zero(size)), square_(mean_) {}

  /// The way down, with entries of a size of about 1 or less.
  Vector direction(const Vector& gradient) {
    constexpr double kMeanMemory = 0.7;
    constexpr double kSquareMemory = 0.95;
    ++steps_;
    mean_ = kMeanMemory * mean_ + (1 - kMeanMemory) * gradient.array();
    square_ = kSquareMemory * square_ + (1 - kSquareMemory) * gradient.array().square();
    return -mean_ / (1 - std::pow(kMeanMemory, steps_)) /
           ((square_ / (1 - std::pow(kSquareMemory, steps_))).sqrt() + 1e-8);
  }

 private:
  Eigen::ArrayXd mean_;
  Eigen::ArrayXd square_;
  int steps_ = 0;
};

Matrix precision_of(Matrix covariance) {
  covariance.array() += kBlockMeanVariance;
  if (!cholesky(covariance)) {
    throw NumericalError("a block's covariance is not positive definite");
  }
  invert_lower(covariance);
  return lower_gram(std::move(covariance));
}

/// The descent of one learner, on rows in random order.
class Learner {
 public:
  Learner(const TrainingSet& set, const LearnedTerms& terms, Rows rows, std::uint32_t seed)
      : set_(set), terms_(terms), rows_(std::move(rows)), random_(seed) {
    if (!set.classifies()) {
      rows_.y *= set.output_variance().cwiseMax(1e-300).cwiseSqrt().cwiseInverse().asDiagonal();
    }
  }

  Vector descend(Vector parameters) {
    const Index size = parameters.size();
    const Index of_link = set_.classifies() ? 1 + set_.outputs() : 0;
    Vector link = std::log(kStartingSharpness) * Vector::Unit(1 + set_.outputs(), 0);
    // The offsets are the classes' shares, or 0 if there is no tail.
    if (set_.classifies() && set_.offset().minCoeff() > 0) {
      link.tail(set_.outputs()) = set_.offset().array().log();
    }
    const Vector precisions =
        terms_.prior_spreads().array().square().inverse() / static_cast<double>(rows_.size());
    Adam adam(size + of_link);
    for (int step = 0; step < kLearningSteps; ++step) {
      const double done = static_cast<double>(step) / kLearningSteps;
      const Rows block = rows_.select(done >= kRandomBlockShare && step % 2 == 1
                                          ? neighbor_block(parameters, step / 2)
                                          : random_block());
      Vector gradient(size + of_link);
      gradient.head(size) = terms_.gradient(parameters, block, [&](Matrix covariance) {
        const Matrix precision = precision_of(std::move(covariance));
        Matrix derivatives = likelihood_derivatives(precision, block.y);
        if (set_.classifies()) {
          const ClassLoss loss = left_out_class_loss(precision, block, set_.offset(), link);
          gradient.tail(of_link) = loss.d_link;
          derivatives = loss.d_covariance + kClassLikelihoodShare * derivatives;
        }
        return derivatives;
      }) + precisions.cwiseProduct(parameters);
      const Vector move = kLearningRate * std::min(1.0, 2 * (1 - done)) * adam.direction(gradient);
      parameters += move.head(size).cwiseProduct(terms_.step_sizes());
      link.head(of_link) += move.tail(of_link);
    }
    return parameters;
  }

 private:
  [[nodiscard]] Index block_rows() const { return std::min(kLearningBlock, rows_.size()); }

  std::vector<Index> random_block() { return random_.sample(rows_.size(), block_rows()); }

  /// Many rows lie closer together than those of a random block, and may need other widths.
  std::vector<Index> neighbor_block(const Vector& parameters, int number) {
    const Index pool =
        std::min(rows_.size(), block_rows() * kPoolFactors.at(number % kPoolFactors.size()));
    if (mapped_.size() == 0 || number % kBlocksPerMapping == 0) {
      mapped_ = terms_.rough_map(parameters).apply(rows_.x);
    }
    const Index first = random_.below(rows_.size() - pool + 1);
    const Vector distances =
        (mapped_.middleRows(first, pool).rowwise() - mapped_.row(random_.below(rows_.size())))
            .cwiseAbs()
            .lazyProduct(Vector::Ones(mapped_.cols()));
    std::vector<Index> nearest = indices_below(pool);
    std::ranges::partial_sort(nearest, nearest.begin() + block_rows(), {},
                              [&](Index row) { return std::pair(distances(row), row); });
    nearest.resize(block_rows());
    std::ranges::for_each(nearest, [&](Index& row) { row += first; });
    return nearest;
  }

  const TrainingSet& set_;
  const LearnedTerms& terms_;
  Rows rows_;
  RandomStream random_;
  Matrix mapped_;
};

Matrix left_out_residuals(const Recipe& recipe, const Rows& rows) {
  return make_solver(recipe, rows)
      ->solve(recipe.lambda, {true, true, rows.size()})
      .left_out.residuals;
}

double loss_of(const TrainingSet& set, const Rows& rows, const Matrix& residuals) {
  if (set.classifies()) {
    return calibrated_loss(class_sample(set, rows, {residuals}));
  }
  // One odd row would decide a sum of squares.
  const Vector sizes = residuals.cwiseAbs().lazyProduct(
      set.output_variance().cwiseMax(1e-300).cwiseSqrt().cwiseInverse());
  return std::pow(rows.each_weight().dot(sizes), 2);
}

}  // namespace

bool may_learn_terms(const TrainingSet& set, const SearchSpace& space) {
  Index dimensions = 0;
  for (const InputColumn& input : space.inputs) {
    dimensions += input.marks_missing() ? 0 : input.dimensions();
  }
  return space.learns_terms && !space.is_spatial && set.complete() &&
         set.solver_rows() >= kLeastLearningRows && dimensions >= kLeastLearningInputs &&
         set.features() <= kMostLearningFeatures;
}

bool has_many_levels(const TrainingSet& set, const SearchSpace& space) {
  return std::ranges::any_of(space.inputs, [&](const InputColumn& input) {
    return input.level && set.feature_moments().most()(*input.level) > kManyLevels;
  });
}

bool leans_on_many_levels(const TrainingSet& set, const Recipe& recipe) {
  return std::ranges::any_of(std::span(recipe.terms).subspan(1), [&](const Term& effect) {
    return set.feature_moments().most()(effect.map.features.front()) > kManyLevels &&
           effect.amplitude * set.distinct().typical_weight > kLeastEffectShare * recipe.lambda;
  });
}

Learned learn_terms(const TrainingSet& set, const SearchSpace& space, const Recipe& plain) try {
  const Rows drawn = set.draw(kLearningRows, derive_seed(space.seed, {2}));
  const Rows rows = drawn.select(RandomStream(space.seed).sample(drawn.size(), drawn.size()));
  const Rows judged = rows.select(indices_below(std::min(rows.size(), kJudgedRows)));
  const double unit = set.distinct().typical_weight;
  const LearnedTerms terms(rows.x, space.inputs, unit,
                           set.classifies() ? kMostStartingLambda
                                            : std::clamp(plain.lambda / unit, kLeastStartingLambda,
                                                         kMostStartingLambda));
  const auto recipe_at = [&](const Vector& parameters) {
    Recipe recipe = terms.recipe(parameters);
    recipe.tail = plain.tail;
    return recipe;
  };

  const Vector start = terms.start(space.seed);
  Matrix each(start.size(), kLearners);
  Matrix unseen(judged.size(), set.outputs());
  parallel_for(kLearners, [&](Index fold) {
    report("learning the maps", static_cast<double>(fold) / kLearners);
    std::vector<Index> others = indices_below(rows.size());
    std::erase_if(others, [&](Index row) { return row % kLearners == fold; });
    each.col(fold) = Learner(set, terms, rows.select(others),
                             derive_seed(space.seed, {3, static_cast<std::uint32_t>(fold)}))
                         .descend(start);
    const auto own = Eigen::seq(fold, Eigen::indexing::last, kLearners);
    unseen(own, Eigen::indexing::all) =
        left_out_residuals(recipe_at(each.col(fold)), judged)(own, Eigen::indexing::all);
  });
  report("learning the maps", 1);

  Learned learned{recipe_at(each.rowwise().mean()), judged, loss_of(set, judged, unseen)};
  learned.seen_loss = left_out_loss(set, learned.recipe, judged);
  return learned;
} catch (const NumericalError&) {
  return {};
}

double left_out_loss(const TrainingSet& set, const Recipe& recipe, const Rows& rows) try {
  return loss_of(set, rows, left_out_residuals(recipe, rows));
} catch (const NumericalError&) {
  return HUGE_VAL;
}

}  // namespace rbfn::internal
