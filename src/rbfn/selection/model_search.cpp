#include "rbfn/selection/model_search.hpp"

#include <fmt/format.h>

#include <cmath>
#include <memory>

#include "rbfn/selection/bad_rows.hpp"
#include "rbfn/selection/center_choice.hpp"
#include "rbfn/selection/class_search.hpp"
#include "rbfn/selection/gap_search.hpp"
#include "rbfn/selection/neighborhoods.hpp"
#include "rbfn/selection/solver_choice.hpp"
#include "rbfn/selection/term_learning.hpp"
#include "rbfn/selection/thresholds.hpp"

namespace rbfn::internal {
namespace {

void adopt(Plan& plan, const Request& request, const Candidate& chosen) {
  const bool is_definite = has_likelihood(request.kernel.value_or(Kernel::gaussian));
  plan.recipe = chosen.recipe;
  plan.recipe.main().kernel = request.kernel.value_or(chosen.recipe.main().kernel);
  plan.tuned_parameters = chosen.free.size();
  plan.scale = request.scale.value_or(Scale::standard);
  plan.has_lambda = is_definite && !request.gives_lambda();
  plan.status = chosen.converged ? Status::converged : Status::iteration_limit;
  plan.decisions = chosen.decisions;
}

/// Gives the plan the learned terms, unless the plain rival's loss is under this share of theirs.
bool adopt_if_better(Plan& plan, const Learned& learned, const Candidate& rival, double share) {
  if (!std::isfinite(learned.seen_loss + learned.unseen_loss)) {
    return false;
  }
  // The rival has seen these rows too, with fewer parameters.
  const double ratio = std::sqrt(learned.seen_loss * learned.unseen_loss) /
                       left_out_loss(*plan.set, rival.recipe, learned.judged);
  if (!(share * ratio < 1)) {
    return false;
  }
  plan.recipe = learned.recipe;
  plan.optimism = std::max(1.0, learned.unseen_loss / learned.seen_loss);
  plan.scale = Scale::standard;
  plan.has_lambda = true;
  if (rival.takes_logs) {
    plan.decide("the logarithm of the target", "greater evidence");
  }
  plan.decide("a smooth and a rough term, on learned maps of the inputs",
              fmt::format("left-out loss {:.2f} times that of one plain term", ratio));
  return true;
}

Plan plan_classifier(const Survey& survey, const Request& request, const SearchSpace& space) {
  Plan plan{.bad_rows = request.is_automatic() ? rows_with_wild_values(survey, {0})
                                               : std::vector<BadRow>()};
  Preparation how = survey.preparation({0}, plan.bad_rows);
  plan.set = survey.prepare(request, how);
  if (plan.set->labels().size() < survey.set->labels().size()) {
    // Values that mark a whole class are no slips.
    plan = {survey.set};
    how.excluded.clear();
  }
  if (request.is_automatic()) {
    how.class_factors = class_weight_factors(*plan.set);
    plan.set = how.class_factors.empty() ? plan.set : survey.prepare(request, how);
  }
  Learned learned;
  Candidate plain;
  if (may_learn_terms(*plan.set, space)) {
    plain = rough_classifier(*plan.set, space);
    learned = learn_terms(*plan.set, space, plain.recipe);
  }
  const auto beats_plain = [&](double share) {
    return learned.judged.size() > 0 && !leans_on_many_levels(*plan.set, plain.recipe) &&
           adopt_if_better(plan, learned, plain, share);
  };
  // A win by the unseen loss alone spares the rest of the plain search.
  if (!beats_plain(kSmoothRivalShare * std::sqrt(learned.unseen_loss / learned.seen_loss))) {
    plain = choose_classifier(*plan.set, space);
    if (!beats_plain(kSmoothRivalShare)) {
      adopt(plan, request, plain);
    }
  }
  if (!how.class_factors.empty()) {
    plan.decide("the classes' weights act on the probabilities alone",
                "they say how common a class is, not how sure its labels are");
  }
  return plan;
}

Plan plan_regression(const Request& request, const SearchSpace& space, Contested& contested) {
  Competition& competition = contested.competition;
  Plan plan{.set = contested.set_for(competition.best()), .bad_rows = contested.bad_rows};
  const bool has_model = std::isfinite(competition.best().score);
  if (request.is_automatic() && has_model && space.is_spatial) {
    plan.gaps = GapTrial::find(*plan.set, space.inputs);
  } else if (request.is_automatic() && has_model) {
    plan.neighborhoods = find_neighborhoods(plan.set->distinct().rows.x, space.inputs);
  }
  if (const Candidate& plain = competition.best(); has_model && !plan.crosses_gaps() &&
                                                   may_learn_terms(*plan.set, space) &&
                                                   !leans_on_many_levels(*plan.set, plain.recipe)) {
    const double share =
        is_smooth(plain.recipe.main().kernel) ? kSmoothRivalShare : kRoughRivalShare;
    if (adopt_if_better(plan, learn_terms(*plan.set, space, plain.recipe), plain, share)) {
      return plan;
    }
  }
  // Only all rows as centres can follow fine detail in very many, and a Gaussian cannot have them.
  if (const Recipe& best = competition.best().recipe;
      has_model && space.is_spatial && plan.set->solver_rows() > kMostDenseRows &&
      !(best.main().kernel == Kernel::gaussian && request.centers == Request::Centers::automatic &&
        needs_few_centers(*plan.set, best))) {
    competition.rule_out(Kernel::gaussian);
  }
  const bool took_logs = competition.best().takes_logs;
  competition.refine();
  if (competition.best().takes_logs != took_logs) {
    plan.set = contested.set_for(competition.best());
  }
  if (plan.gaps) {
    std::vector<Candidate> candidates = competition.finalists();
    candidates.push_back(competition.best());
    adopt(plan, request, choose_across_gaps(*plan.set, space, *plan.gaps, std::move(candidates)));
  } else if (plan.neighborhoods.empty()) {
    adopt(plan, request, competition.best());
    plan.decide(request.kernel ? "the widths"
                               : fmt::format("the {} kernel and its widths",
                                             name_of(plan.recipe.main().kernel)),
                "greatest evidence");
  } else {
    adopt(plan, request,
          choose_across_gaps(*plan.set, request, space, plan.neighborhoods, competition.best()));
  }
  return plan;
}

/// Whether one model for all the targets has as much evidence as theirs together.
bool loses_nothing(const Contested& joint, std::span<const std::unique_ptr<Contested>> each) {
  double sum = 0;
  for (const auto& one : each) {
    if (one->bad_rows.size() != joint.bad_rows.size()) {
      return false;
    }
    // A constant target has no score, and suits any model.
    sum += std::isfinite(one->competition.best().score) ? one->competition.best().score : 0;
  }
  return !std::isfinite(joint.competition.best().score) ||
         joint.competition.best().score < sum + kSharingMargin;
}

}  // namespace

std::vector<Plan> search_models(const Survey& survey, const Request& request) {
  const bool is_spatial = is_large_and_spatial(*survey.set, request) && !survey.set->classifies();
  SearchSpace space = search_space(request, survey.columns.inputs,
                                   is_spatial || takes_all_rows(*survey.set, request));
  space.is_spatial = is_spatial;
  if (is_spatial && !request.kernel) {
    // So many rows can tell finer steps of roughness apart.
    space.kernels.insert(space.kernels.end() - 1, Kernel::powered_exponential);
  }
  std::vector<Plan> plans;
  if (survey.set->classifies()) {
    plans.push_back(plan_classifier(survey, request, space));
    return plans;
  }
  const std::vector<Index> targets = indices_below(std::ssize(survey.columns.links));
  const bool automatic = request.is_automatic();
  std::vector<std::unique_ptr<Contested>> groups;
  for (Index target = 0;
       automatic && std::ssize(targets) <= kMostSeparateTargets && target < std::ssize(targets);
       ++target) {
    groups.push_back(compete_without_bad_rows(survey, request, space, target));
  }
  if (groups.size() != 1) {
    auto joint = std::make_unique<Contested>(
        survey, request, space, targets,
        automatic ? rows_with_wild_values(survey, targets) : std::vector<BadRow>(),
        automatic && request.transform == Transform::automatic);
    if (groups.empty() || loses_nothing(*joint, groups)) {
      groups.clear();
      groups.push_back(std::move(joint));
    }
  }
  for (const auto& group : groups) {
    plans.push_back(plan_regression(request, space, *group));
  }
  return plans;
}

}  // namespace rbfn::internal
