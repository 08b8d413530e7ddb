#include "rbfn/selection/rivals.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "rbfn/selection/feasibility.hpp"
#include "rbfn/selection/thresholds.hpp"
#include "rbfn/spatial/neighbors.hpp"

namespace rbfn::internal {
namespace {

using Kind = ColumnEncoding::Kind;
using Proposals = std::vector<Candidate>;

Proposals proposing(Candidate candidate, std::string_view what,
                    const std::vector<std::string>& names = {""}) {
  if (names.empty()) {
    return {};
  }
  candidate.decisions.push_back({fmt::format("{}{}", what, fmt::join(names, ", "))});
  return {std::move(candidate)};
}

/// Calls visit(input, coordinate, values) for each plain number with more than two values and a
/// width of its own.
template <class Visit>
void for_each_plain_number(const Contest& contest, const Visit& visit) {
  const InputMap& map = contest.best.recipe.main().map;
  if (!contest.space.reshapes_inputs || map.shear.size() > 0) {
    return;
  }
  for (const InputColumn& input : contest.space.inputs) {
    const std::vector<Index> own = coordinates_of(input, map);
    if (input.kind == Kind::number && map.warp(own[0]) == 0 &&
        std::ranges::count(contest.best.free.widths, own) > 0) {
      const Eigen::ArrayXd x = contest.features.col(input.features[0]);
      if ((x > x.minCoeff() && x < x.maxCoeff()).any()) {
        visit(input, own[0], x);
      }
    }
  }
}

/// A term that is 1 between rows of the same level and 0 between others.
Proposals level_effects(const Contest& contest) {
  Candidate with = contest.best;
  std::vector<std::string> names;
  for (const InputColumn& input : contest.space.inputs) {
    if (input.level && contest.space.level_effects &&
        with.recipe.terms.size() == names.size() + 1 && std::ssize(names) < kMostLevelEffects) {
      constexpr double kApart = 20;
      const InputMap map{{*input.level},
                         Vector::Zero(1),
                         Vector::Ones(1),
                         Vector::Constant(1, kApart),
                         Vector::Zero(1)};
      with.recipe.terms.push_back({Kernel::gaussian, map, kUsualAmplitude});
      ++with.free.amplitudes;
      names.push_back(input.name);
    }
  }
  return proposing(std::move(with), "an added effect for each level of ", names);
}

/// For each coordinate, the correlation of its square with the left-out residuals, in standard
/// errors.
Eigen::ArrayXd curve_scores(const LikelihoodData& data, const Likelihood& likelihood) {
  const InputMap& map = likelihood.at().main().map;
  Eigen::ArrayXd products = Eigen::ArrayXd::Zero(map.size());
  Eigen::ArrayXd variances = products;
  for (std::size_t b = 0; b < data.blocks.size(); ++b) {
    Eigen::ArrayXXd squares = map.warped(data.blocks[b].x).array().square();
    squares.rowwise() -= squares.colwise().mean().eval();
    squares.colwise() *= likelihood.left_out(b).residuals.col(0).array();
    products += squares.colwise().sum().transpose();
    variances += squares.square().colwise().sum().transpose();
  }
  return products.abs() / variances.max(1e-300).sqrt();
}

/// Of too many inputs, those whose width the likelihood most wants to grow get their own.
Proposals screened_inputs(const Contest& contest) {
  if (!contest.space.separate_widths || std::ssize(contest.space.inputs) <= kMostOwnWidths) {
    return {};
  }
  Candidate screened = contest.best;
  InputMap& map = screened.recipe.main().map;
  FreeParameters each{.lambda = false};
  for (const InputColumn& input : contest.space.inputs) {
    if (const std::vector<Index> own = coordinates_of(input, map); map.epsilon(own[0]) > 0) {
      each.widths.push_back(own);
    }
  }
  const Likelihood likelihood(contest.data, screened.recipe);
  if (!std::isfinite(likelihood.value()) || each.widths.size() < 2) {
    return {};
  }
  const Eigen::ArrayXd epsilons = each.read(screened.recipe).array().exp();
  const double shared = map.epsilon(screened.free.widths.back().front());
  // An input that has proved itself stays. The others rank by the gradient in epsilon squared.
  Eigen::ArrayXd ranks =
      (epsilons > kProvenWidthRatio * shared)
          .select(-HUGE_VAL,
                  likelihood.derivatives(each, false).gradient.array() / epsilons.square());
  const Eigen::ArrayXd curves = curve_scores(contest.data, likelihood);
  for (Index k = 0; k < ranks.size(); ++k) {
    ranks(k) = curves(each.widths[k].front()) > kCurveScore ? -HUGE_VAL : ranks(k);
  }
  std::vector<Index> order = indices_below(ranks.size());
  std::ranges::stable_sort(order, {}, [&](Index k) { return ranks(k); });
  const Index own = std::min(kScreenedWidths + (ranks == -HUGE_VAL).count(),
                             std::min(kMostOwnWidths, ranks.size() - 1));
  screened.free.widths.assign(own + 1, {});
  for (Index rank = 0; rank < ranks.size(); ++rank) {
    const std::vector<Index>& coordinates = each.widths[order[rank]];
    map.epsilon(coordinates)
        .setConstant(rank < own ? std::max(epsilons(order[rank]), std::exp(screened.neutral_width))
                                : shared / 2);
    screened.free.widths[std::min(rank, own)].append_range(coordinates);
  }
  std::erase_if(screened.decisions,
                [](const Decision& one) { return one.what.starts_with("separate widths"); });
  return proposing(std::move(screened),
                   fmt::format("separate widths for {} of the {} inputs", own, ranks.size()));
}

/// The warp that is log(x) / sd(log(x)) on these values, up to a constant, and takes 0 too.
void take_logarithm(InputMap& map, Index k, const Eigen::ArrayXd& x) {
  const double least = (x > 0).select(x, HUGE_VAL).minCoeff();
  const Eigen::ArrayXd logs = soft_logarithms(x);
  map.warp(k) = std::sqrt((logs - logs.mean()).square().mean());
  map.origin(k) = 0;
  map.scale(k) = map.warp(k) * least / kLogarithmReach;
}

/// Of the inputs that a logarithm makes more symmetric, and of those for which it alone raises the
/// likelihood.
Proposals input_logarithms(const Contest& contest) {
  Candidate by_shape = contest.best;
  Candidate by_trial = contest.best;
  std::vector<std::string> shaped;
  std::vector<std::string> tried;
  double least = Likelihood(contest.data, by_trial.recipe).value();
  for_each_plain_number(contest, [&](const InputColumn& input, Index k, const Eigen::ArrayXd& x) {
    if (x.minCoeff() < 0 || x.maxCoeff() < kLeastLogRatio * x.minCoeff()) {
      return;
    }
    Recipe logged = by_trial.recipe;
    take_logarithm(logged.main().map, k, x);
    if (spans_decades(x)) {
      take_logarithm(by_shape.recipe.main().map, k, x);
      by_shape.recipe.main().map.epsilon(k) = std::exp(by_shape.neutral_width);
      shaped.push_back(input.name);
    }
    if (const double value = Likelihood(contest.data, logged).value(); value < least - 1) {
      least = value;
      by_trial.recipe = std::move(logged);
      tried.push_back(input.name);
    }
  });
  Proposals both = proposing(std::move(by_shape), "the logarithm of ", shaped);
  std::ranges::move(proposing(std::move(by_trial), "the logarithm of ", tried),
                    std::back_inserter(both));
  return both;
}

/// For each input with a long tail on one side.
Proposals asinh_warps(const Contest& contest) {
  Candidate warped = contest.best;
  InputMap& map = warped.recipe.main().map;
  std::vector<std::string> names;
  for_each_plain_number(contest, [&](const InputColumn& input, Index k, const Eigen::ArrayXd& x) {
    if (const double skewness = skewness_of(x); std::abs(skewness) > kLeastSkewness) {
      map.origin(k) = skewness > 0 ? x.minCoeff() : x.maxCoeff();
      map.warp(k) = 1;
      map.epsilon(k) *= std::numbers::sqrt2;
      warped.free.warps.push_back(k);
      names.push_back(input.name);
    }
  });
  return proposing(std::move(warped), "an asinh warp of the skewed ", names);
}

Proposals target_logarithms(const Contest& contest) {
  if (!contest.may_take_logs || contest.best.takes_logs) {
    return {};
  }
  Candidate logged = contest.best;
  logged.takes_logs = true;
  return proposing(std::move(logged), "the logarithm of the target");
}

Proposals linear_trend(const Contest& contest) {
  const PolynomialTail& before = contest.best.recipe.tail;
  if (contest.space.degree || before.degree > 0) {
    return {};
  }
  Candidate with = contest.best;
  PolynomialTail& tail = with.recipe.tail;
  std::vector<Index> varying = indices_below(std::ssize(before.features));
  std::erase_if(varying, [&](Index k) {
    const auto values = contest.features.col(before.features[k]);
    return values.minCoeff() == values.maxCoeff();
  });
  tail = {1, {}, before.origin(varying), before.scale(varying)};
  std::ranges::transform(varying, std::back_inserter(tail.features),
                         [&](Index k) { return before.features[k]; });
  if (varying.empty() || contest.data.blocks.front().size() < kRowsPerTrendTerm * tail.terms() ||
      !is_determined(tail, contest.features)) {
    return {};
  }
  // The trend takes over the longest scale, which leaves the kernel the shorter ones.
  Proposals both = proposing(with, "a linear trend");
  both.push_back(both.front());
  both.back().recipe.main().map.epsilon *= kStartRatio;
  return both;
}

Proposals rotated_metric(const Contest& contest) {
  Candidate rotated = contest.best;
  InputMap& map = rotated.recipe.main().map;
  if (!contest.space.reshapes_inputs || !contest.space.separate_widths || map.shear.size() > 0) {
    return {};
  }
  std::vector<Index> axes;
  for (const InputColumn& input : contest.space.inputs) {
    const std::vector<Index> own = coordinates_of(input, map);
    const auto width = std::ranges::find(rotated.free.widths, own);
    if (width != rotated.free.widths.end() && (input.kind == Kind::number || input.is_regional)) {
      axes.push_back(own[0]);
      if (input.is_regional) {
        axes.push_back(own[1]);
        *width = {own[0], own[2]};
        rotated.free.widths.push_back({own[1]});
      }
    }
  }
  if (axes.size() < 2 || axes.size() > kMostRotatedInputs) {
    return {};
  }
  map.shear.setZero(map.size(), map.size());
  rotated.free.warps.clear();
  for (std::size_t k = 1; k < axes.size(); ++k) {
    for (std::size_t j = 0; j < k; ++j) {
      rotated.free.shears.emplace_back(axes[k], axes[j]);
    }
  }
  return proposing(std::move(rotated), "a rotated metric");
}

}  // namespace

std::vector<Candidate> narrower_starts(const Contest& contest) {
  Candidate start = contest.best;
  InputMap& map = start.recipe.main().map;
  map.epsilon = contest.neutral.recipe.main().map.epsilon;
  start.recipe.lambda = contest.neutral.recipe.lambda;
  start.width_spread = contest.neutral.width_spread;
  const double spacing = typical_spacing(map.apply(contest.data.blocks.front().x));
  // The likeliest rung of the ladder, and the narrowest.
  Proposals starts;
  double least = HUGE_VAL;
  for (double factor = kStartRatio;
       factor * spacing < kNarrowestSpacing && factor < std::exp(kParameterReach);
       factor *= kStartRatio) {
    map.epsilon *= kStartRatio;
    const double value = Likelihood(contest.data, start.recipe).value();
    starts.resize(value < least ? 0 : std::min<std::size_t>(starts.size(), 1));
    starts.push_back(start);
    least = std::min(least, value);
  }
  return starts;
}

std::span<const Rival> structural_rivals() {
  static constexpr auto kRivals = std::to_array<Rival>({{level_effects, kEffectMargin},
                                                        {screened_inputs, kEffectMargin, true},
                                                        {screened_inputs, kEffectMargin},
                                                        {target_logarithms, kShapeMargin, true},
                                                        {input_logarithms, kShapeMargin},
                                                        {asinh_warps, kShapeMargin},
                                                        {narrower_starts, kStartMargin},
                                                        {linear_trend, kTrendMargin},
                                                        {rotated_metric, kShapeMargin}});
  return kRivals;
}

}  // namespace rbfn::internal
