#include "rbfn/selection/link_calibration.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "rbfn/data/metrics.hpp"
#include "rbfn/selection/thresholds.hpp"

namespace rbfn::internal {

std::vector<Link> links_with_bounds(const TrainingSet& set) {
  std::vector<Link> links = set.preparation().links;
  const auto least_pile = std::max(
      kLeastPile, static_cast<Index>(kLeastPileShare * static_cast<double>(set.sample().size())));
  for (Index target = 0; target < std::ssize(links); ++target) {
    const Eigen::ArrayXd values = set.sample_targets().col(target);
    for (const auto& [bound, value] : {std::pair{&links[target].floor, values.minCoeff()},
                                       {&links[target].ceiling, values.maxCoeff()}}) {
      if (links[target].kind != Link::Kind::angle && (values == value).count() >= least_pile) {
        *bound = value;
      }
    }
  }
  return links;
}

void calibrate_links(Plan& plan, const LeftOut& left_out, std::vector<Link>& links) {
  const TrainingSet& set = *plan.set;
  const Matrix outputs = (set.held().y - left_out.residuals).rowwise() + set.offset();
  const Eigen::ArrayXd shares = set.held().each_weight() / set.held().each_weight().sum();
  for (Index target = 0, first = 0; Link& link : links) {
    const Eigen::ArrayXd residuals = left_out.residuals.col(first);
    if (link.kind == Link::Kind::log && residuals.allFinite()) {
      link.factor = (shares * (residuals - (shares * residuals).sum()).exp()).sum();
    }
    const Eigen::ArrayXd free =
        Link{link.kind, link.factor, link.period}.apply(outputs.middleCols(first, link.outputs()));
    const double least_crossing =
        kLeastCrossing *
        std::sqrt(sums_of_squares(set.sample_targets().col(target++), Vector())(0) /
                  static_cast<double>(set.sample().size()));
    for (const auto& [bound, sign] : {std::pair{&link.floor, -1.0}, {&link.ceiling, 1.0}}) {
      if (*bound && std::sqrt((sign * (free - **bound)).max(0).square().mean()) > least_crossing) {
        plan.decide(fmt::format("no prediction {} {:g}", sign < 0 ? "below" : "above", **bound),
                    "the targets pile up there");
      } else {
        bound->reset();
      }
    }
    first += link.outputs();
  }
}

}  // namespace rbfn::internal
