#include "rbfn/validation/estimate.hpp"

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>
#include <vector>

#include "rbfn/data/quantile.hpp"

namespace rbfn {
namespace {

using Eigen::ArrayXd;

/// About the first value, so that equal values give exactly 0.
double squares_about_mean(const ArrayXd& values) {
  const ArrayXd shifted = values - values(0);
  return (shifted - shifted.mean()).square().sum();
}

void add_interval(Estimate& result, const ArrayXd& split_means, double test_to_train) {
  const auto splits = static_cast<double>(split_means.size());
  const double variance = squares_about_mean(split_means) / (splits - 1);
  result.standard_error = std::sqrt((1 / splits + test_to_train) * variance);
  // Boost's long double code throws under Valgrind, before main() starts.
  using InDouble = boost::math::policies::policy<boost::math::policies::promote_double<false>>;
  const boost::math::students_t_distribution<double, InDouble> student(splits - 1);
  const double reach = boost::math::quantile(student, 0.975) * result.standard_error;
  result.low = result.mean - reach;
  result.high = result.mean + reach;
  if (const double t = std::abs(result.mean) / result.standard_error; !std::isnan(t)) {
    result.p_value = 2 * cdf(student, -t);
  }
}

}  // namespace

Estimate estimate(std::span<const Observation> observations, double test_to_train) {
  const Index runs = std::ssize(observations);
  ArrayXd values(runs);
  std::vector<Index> starts;
  for (Index run = 0; run < runs; ++run) {
    values(run) = observations[run].value;
    if (run == 0 || observations[run].split != observations[run - 1].split) {
      starts.push_back(run);
    }
  }
  if (runs == 0 || !values.allFinite()) {
    return {};
  }
  const Index splits = std::ssize(starts);
  starts.push_back(runs);
  ArrayXd sizes(splits);
  ArrayXd means(splits);
  double within = 0;
  for (Index split = 0; split < splits; ++split) {
    const ArrayXd part = values.segment(starts[split], starts[split + 1] - starts[split]);
    sizes(split) = static_cast<double>(part.size());
    means(split) = part.mean();
    within += squares_about_mean(part);
  }

  Estimate result{.mean = values.mean()};
  for (int quarter = 0; quarter <= 4; ++quarter) {
    result.quartiles.at(quarter) = quantile(values, quarter / 4.0);
  }
  if (runs > 1) {
    result.sd = std::sqrt(squares_about_mean(values) / static_cast<double>(runs - 1));
  }
  if (splits > 1) {
    add_interval(result, means, test_to_train);
  }
  if (runs > splits) {
    result.init_variance = within / static_cast<double>(runs - splits);
  }
  if (runs > splits && splits > 1) {
    const double between = (sizes * (means - result.mean).square()).sum() / (splits - 1);
    // The number of initialisations, or what stands for it when failed runs leave gaps.
    const double inits = (sizes.sum() - sizes.square().sum() / sizes.sum()) / (splits - 1);
    result.split_variance = std::max(0.0, (between - result.init_variance) / inits);
  }
  return result;
}

}  // namespace rbfn
