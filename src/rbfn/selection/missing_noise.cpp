#include "rbfn/selection/missing_noise.hpp"

#include <algorithm>
#include <cmath>

#include "rbfn/linalg/products.hpp"
#include "rbfn/selection/likelihood_data.hpp"
#include "rbfn/selection/search_space.hpp"
#include "rbfn/selection/thresholds.hpp"

namespace rbfn::internal {
namespace {

/// For each mark, the squared left-out residuals of its rows over what the model expects of them.
/// At the likeliest noise all are 1 (Schall 1991).
Eigen::ArrayXd noise_ratios(const LikelihoodData& data, const Recipe& recipe,
                            const std::vector<Index>& marks) {
  const Likelihood likelihood(data, recipe);
  if (!std::isfinite(likelihood.value())) {
    return Eigen::ArrayXd::Ones(std::ssize(marks));
  }
  Matrix sums = Matrix::Zero(std::ssize(marks), 2);
  ColumnMoments standardized;
  for (std::size_t b = 0; b < data.blocks.size(); ++b) {
    const LeftOut left_out = likelihood.left_out(b);
    const Eigen::ArrayXd precisions = left_out.spreads.cwiseInverse();
    const Eigen::ArrayXd squares =
        precisions * product(left_out.residuals.cwiseAbs2(), data.variance.cwiseInverse()).array();
    standardized.add(squares.matrix(), Vector());
    Matrix terms(squares.size(), 2);
    terms << precisions * squares, precisions;
    multiply_into(sums, 1, 1, transposed(Matrix(data.blocks[b].x(Eigen::indexing::all, marks))),
                  terms);
  }
  const Eigen::ArrayXd ratios =
      sums.col(0).array() / sums.col(1).array() / standardized.scaling().mean(0);
  return ratios.isFinite().select(ratios, 1);
}

}  // namespace

Vector estimate_missing_noise(const TrainingSet& set, const Columns& columns,
                              const Request& request) {
  std::vector<Index> marks;
  for (const InputColumn& input : columns.inputs) {
    if (input.marks_missing()) {
      marks.push_back(input.features.front());
    }
  }
  if (marks.empty() || set.classifies() || !request.is_automatic()) {
    return {};
  }
  SearchSpace space{.inputs = columns.inputs, .kernels = {Kernel::matern52}};
  Candidate pilot = neutral_candidate(set, space);
  const LikelihoodData given = likelihood_data(
      set, neighbor_blocks(set, pilot.recipe.main().map, kCoarseRows, kCoarseBlock, request.seed));
  Vector noise = Vector::Zero(set.features());
  noise(marks).setConstant(kStartingMissingNoise);
  for (int round = 0;
       round < kMissingNoiseRounds && given.scatter.size() > 0 && !pilot.free.widths.empty();
       ++round) {
    LikelihoodData data = given;
    for (Rows& block : data.blocks) {
      block.weights = block.each_weight().cwiseQuotient(noise_factors(block.x, noise));
    }
    pilot = search_likelihood(data, std::move(pilot), {kPilotSteps, kCoarseTolerance});
    const Eigen::ArrayXd before = noise(marks);
    noise(marks) = (before * noise_ratios(data, pilot.recipe, marks))
                       .max(kLeastMissingNoise)
                       .min(kMostMissingNoise);
    if (((1 + noise(marks).array()) / (1 + before)).log().abs().maxCoeff() <
        std::log(kSettledNoiseRatio)) {
      break;
    }
  }
  return noise;
}

}  // namespace rbfn::internal
