#include "rbfn/data/rows.hpp"

#include <algorithm>

#include "rbfn/data/quantile.hpp"

namespace rbfn::internal {
namespace {

/// By the inputs, and equal rows by their position.
std::vector<Index> sorted_by_inputs(const Matrix& x) {
  // The first input mostly decides, so it travels with the index.
  std::vector<std::pair<double, Index>> keys(x.rows());
  for (Index i = 0; i < x.rows(); ++i) {
    keys[i] = {x(i, 0), i};
  }
  std::sort(keys.begin(), keys.end(), [&](const auto& a, const auto& b) {
    if (a.first != b.first) {
      return a.first < b.first;
    }
    for (Index k = 1; k < x.cols(); ++k) {
      if (x(a.second, k) != x(b.second, k)) {
        return x(a.second, k) < x(b.second, k);
      }
    }
    return a.second < b.second;
  });
  std::vector<Index> order(keys.size());
  std::transform(keys.begin(), keys.end(), order.begin(), [](auto key) { return key.second; });
  return order;
}

/// Rows of almost no weight are as good as absent, and must not set the unit.
double typical_of(const Eigen::ArrayXd& weights) {
  const auto counts = weights > 1e-3 * quantile(weights, 0.5);
  return static_cast<double>(counts.count()) / counts.select(weights.inverse(), 0).sum();
}

/// Returns the number of independent observations in the group.
Index merge_group(const Rows& rows, std::span<const Index> group, Index index, MergedRows& merged) {
  const auto first = rows.y.row(group[0]);
  const auto other =
      std::find_if(group.begin(), group.end(), [&](Index i) { return rows.y.row(i) != first; });
  double total = 0;
  RowVector shift = RowVector::Zero(first.size());
  for (const Index i : group) {
    total += rows.weight(i);
    shift += rows.weight(i) * (rows.y.row(i) - first);
  }
  merged.rows.weights(index) = total;
  if (other == group.end()) {
    return 1;
  }
  merged.rows.y.row(index) += shift / total;
  for (const Index i : group) {
    merged.scatter += rows.weight(i) * (rows.y.row(i) - merged.rows.y.row(index)).cwiseAbs2();
  }
  merged.replicates += std::ssize(group) - 1;
  if (!merged.conflict || *other < merged.conflict->second) {
    merged.conflict = {group[0], *other};
  }
  return std::ssize(group);
}

}  // namespace

Rows Rows::select(std::span<const Index> rows) const {
  return {x(rows, Eigen::indexing::all), y(rows, Eigen::indexing::all),
          weights.size() > 0 ? Vector(weights(rows)) : Vector()};
}

MergedRows merge_repeated_rows(const Rows& rows) {
  const std::vector<Index> order = sorted_by_inputs(rows.x);
  std::vector<std::span<const Index>> groups;
  for (auto begin = order.begin(); begin != order.end();) {
    const auto end = std::find_if(begin + 1, order.end(),
                                  [&](Index i) { return rows.x.row(i) != rows.x.row(*begin); });
    groups.emplace_back(begin, end);
    begin = end;
  }
  const Vector no_scatter = Vector::Zero(rows.y.cols());
  if (groups.size() == order.size()) {
    return {rows,
            order,
            no_scatter,
            0,
            std::nullopt,
            rows.weights.size() == 0 ? 1 : typical_of(rows.weights),
            indices_below(rows.size())};
  }

  std::vector<Index> firsts(groups.size());
  std::transform(groups.begin(), groups.end(), firsts.begin(), [](auto group) { return group[0]; });
  std::sort(firsts.begin(), firsts.end());
  MergedRows merged{rows.select(firsts), {}, no_scatter, 0, std::nullopt};
  merged.rows.weights.resize(merged.rows.size());
  merged.merged_into.resize(rows.size());
  Eigen::ArrayXd each_observation(merged.rows.size());
  for (const auto group : groups) {
    const Index index = std::lower_bound(firsts.begin(), firsts.end(), group[0]) - firsts.begin();
    merged.sorted.push_back(index);
    std::ranges::for_each(group, [&](Index row) { merged.merged_into[row] = index; });
    const auto observations = static_cast<double>(merge_group(rows, group, index, merged));
    each_observation(index) = merged.rows.weights(index) / observations;
  }
  merged.typical_weight = typical_of(each_observation);
  return merged;
}

std::vector<Index> first_equal_rows(const Matrix& rows) {
  std::vector<Index> firsts(rows.rows());
  Index first = -1;
  for (const Index row : sorted_by_inputs(rows)) {
    first = first >= 0 && rows.row(row) == rows.row(first) ? first : row;
    firsts[row] = first;
  }
  return firsts;
}

}  // namespace rbfn::internal
