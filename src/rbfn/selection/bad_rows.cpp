#include "rbfn/selection/bad_rows.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "rbfn/core/parallel.hpp"
#include "rbfn/data/quantile.hpp"
#include "rbfn/selection/thresholds.hpp"
#include "rbfn/selection/wild_targets.hpp"
#include "rbfn/selection/wild_values.hpp"

namespace rbfn::internal {
namespace {

/// A limit on one column of the features, or of the targets.
struct Limit {
  bool is_target;
  Index column;
  SaneRange range;
  std::string name;
};

/// In the whole source, of which the limits may have seen a sample only.
std::vector<BadRow> rows_beyond(const Survey& survey, std::vector<Limit> limits) {
  std::erase_if(limits, [](const Limit& limit) { return !limit.range.is_bounded(); });
  std::vector<BadRow> bad_rows;
  Index done = 0;
  const auto check = [&](const RowBlock& block) {
    const Matrix features = survey.columns.encoding.apply(block.x);
    for (Index i = 0; i < features.rows(); ++i, ++done) {
      const auto broken = std::ranges::find_if(limits, [&](const Limit& limit) {
        return !limit.range.holds(limit.is_target ? block.y(i, limit.column)
                                                  : features(i, limit.column));
      });
      if (broken != limits.end() && weight_of(block.weights, i) > 0) {
        bad_rows.push_back({done, broken->name});
      }
    }
  };
  if (!limits.empty()) {
    read_in_blocks(survey.source, kLeastSampleRows, check);
  }
  return bad_rows;
}

std::shared_ptr<const TrainingSet> with_logarithms(const Survey& survey, const Request& request,
                                                   const TrainingSet& set) {
  Preparation how = set.preparation();
  const Eigen::ArrayXd least = set.least_outputs();
  if (!std::ranges::all_of(how.links, &Link::is_identity) || least.minCoeff() <= 0 ||
      (set.sample_targets().colwise().maxCoeff().transpose().array() < kLeastLogRatio * least)
          .any()) {
    return nullptr;
  }
  how.links.assign(how.links.size(), {Link::Kind::log});
  return survey.prepare(request, std::move(how));
}

/// The sample without its exact copies, which would vouch for each other.
struct UniqueRows {
  /// For each row of the sample, the first that equals it; and those first rows.
  std::vector<Index> firsts;
  std::vector<Index> unique;

  explicit UniqueRows(const Rows& sample) {
    Matrix both(sample.size(), sample.x.cols() + sample.y.cols());
    both << sample.x, sample.y;
    firsts = first_equal_rows(both);
    std::ranges::copy_if(indices_below(sample.size()), std::back_inserter(unique),
                         [&](Index row) { return firsts[row] == row; });
  }

  /// The rows of the source that are these unique rows, or their copies.
  void add_bad_rows(const TrainingSet& set, const std::vector<Index>& chosen,
                    const std::string& name, std::vector<BadRow>& bad_rows) const {
    std::set<Index> rows;
    std::ranges::for_each(chosen, [&](Index k) { rows.insert(unique[k]); });
    for (Index row = 0; row < std::ssize(firsts); ++row) {
      if (rows.contains(firsts[row])) {
        bad_rows.push_back({set.source_row(row), name});
      }
    }
  }
};

/// Rows beyond the sample have no left-out residual, but a value far from all good ones tells too.
void add_rows_beyond_sample(const Survey& survey, const TrainingSet& clean, Index target,
                            std::vector<BadRow>& bad_rows) {
  const double least = quantile(clean.sample_targets().col(0), kMostStrayShare);
  const double most = quantile(clean.sample_targets().col(0), 1 - kMostStrayShare);
  const double reach = kWitnessRatio * (most - least);
  const Limit limit{
      true, target, {least - reach, most + reach}, survey.columns.target_names[target]};
  std::ranges::copy(rows_beyond(survey, {limit}), std::back_inserter(bad_rows));
}

}  // namespace

std::vector<BadRow> rows_with_wild_values(const Survey& survey, const std::vector<Index>& targets) {
  const TrainingSet& set = *survey.set;
  std::vector<Limit> limits;
  for (const InputColumn& input : survey.columns.inputs) {
    if (input.kind == ColumnEncoding::Kind::number) {
      limits.push_back({false, input.features[0], {}, input.name});
    }
  }
  for (const Index target : set.classifies() ? std::vector<Index>() : targets) {
    limits.push_back({true, target, {}, survey.columns.target_names[target]});
  }
  parallel_for(std::ssize(limits), [&](Index k) {
    Limit& limit = limits[k];
    limit.range =
        sane_range((limit.is_target ? set.sample_targets() : set.sample().x).col(limit.column),
                   !limit.is_target);
  });
  std::vector<BadRow> bad_rows = rows_beyond(survey, std::move(limits));
  // If most rows have such a value, it is how these data are.
  return 2 * std::ssize(bad_rows) > set.rows() ? std::vector<BadRow>() : bad_rows;
}

Contested::Contested(const Survey& survey, const Request& request, const SearchSpace& space,
                     std::vector<Index> its_targets, std::vector<BadRow> its_bad_rows,
                     bool may_take_logs)
    : targets(std::move(its_targets)),
      bad_rows(std::move(its_bad_rows)),
      set(survey.prepare(request, survey.preparation(targets, bad_rows))),
      logged(may_take_logs ? with_logarithms(survey, request, *set) : nullptr),
      competition(*set, logged.get(), space) {}

std::unique_ptr<Contested> compete_without_bad_rows(const Survey& survey, const Request& request,
                                                    const SearchSpace& space, Index target) {
  const bool may_take_logs = request.transform == Transform::automatic;
  const std::string& name = survey.columns.target_names[target];
  const auto compete = [&](std::vector<BadRow> bad_rows, bool with_logs) {
    return std::make_unique<Contested>(survey, request, space, std::vector{target},
                                       std::move(bad_rows), with_logs);
  };
  std::unique_ptr<Contested> all = compete(rows_with_wild_values(survey, {target}), may_take_logs);
  for (int round = 0; round < kScreeningRounds; ++round) {
    const Candidate& best = all->competition.best();
    const UniqueRows rows(all->set->sample());
    if (!std::isfinite(best.score) || all->set->outputs() > 1 ||
        std::ssize(rows.unique) < kLeastScreenedRows) {
      break;
    }
    const std::vector<Index> suspects =
        suspect_rows(all->set_for(best)->sample().select(rows.unique), best.recipe);
    if (suspects.empty()) {
      break;
    }
    std::vector<BadRow> bad_rows = all->bad_rows;
    rows.add_bad_rows(*all->set, suspects, name, bad_rows);
    std::unique_ptr<Contested> clean = compete(bad_rows, all->logged != nullptr);
    const Candidate& judge = clean->competition.best();
    const std::vector<Index> wild = confirm_wild_rows(
        all->set_for(judge)->sample().select(rows.unique), judge.recipe, suspects);
    if (wild.empty()) {
      break;
    }
    bad_rows = all->bad_rows;
    rows.add_bad_rows(*all->set, wild, name, bad_rows);
    if (!all->set->complete()) {
      add_rows_beyond_sample(survey, *clean->set, target, bad_rows);
    }
    all = compete(std::move(bad_rows), may_take_logs);
  }
  return all;
}

}  // namespace rbfn::internal
