#include "rbfn/selection/training_set.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <numeric>
#include <unordered_map>

#include "rbfn/core/checks.hpp"
#include "rbfn/core/error.hpp"
#include "rbfn/core/memory.hpp"
#include "rbfn/data/generators.hpp"
#include "rbfn/data/reservoir.hpp"
#include "rbfn/selection/solver_choice.hpp"
#include "rbfn/selection/thresholds.hpp"

namespace rbfn::internal {
namespace {

constexpr Index kReadBlock = 1 << 14;

Index sample_capacity(const Request& request, Index features, Index targets) {
  const Index columns = features + targets;
  if (may_iterate(request, features) && columns <= kWideRow) {
    return kMostIterativeRows;
  }
  if (request.centers == Request::Centers::all_rows) {
    return kSampleRows;
  }
  const Index centers = std::min<Index>(request.center_count.value_or(0), kSampleValues);
  const Index usual = request.center_count && columns > kWideRow
                          ? kWideSampleValues / columns
                          : std::clamp(kSampleValues / columns, kLeastSampleRows, kSampleRows);
  return std::max(usual, kLeastRowsPerCenter * centers);
}

void check_values(const RowBlock& block, const Encoding& encoding, Index rows_before) {
  if (!encoding.is_identity() && block.x.cols() != encoding.inputs) {
    throw DataError("the rows do not have the columns of their schema");
  }
  encoding.admits_missing() ? require_finite("x", encoding.filled(block.x), rows_before)
                            : require_finite("x", block.x, rows_before);
  require_finite("y", block.y, rows_before);
  require_finite("row_weights", block.weights, rows_before);
  if (Index row = 0; block.weights.size() > 0 && block.weights.minCoeff(&row) < 0) {
    throw DataError(fmt::format("row_weights has {} in ", block.weights(row)),
                    RowList{{rows_before + row}}, "; a weight must be at least 0");
  }
}

void count_classes(const RowBlock& block, std::map<double, double>& class_weights) {
  if (block.y.cols() != 1) {
    throw DataError(
        fmt::format("y has {} columns; classification takes one column of labels", block.y.cols()));
  }
  for (Index i = 0; i < block.y.rows(); ++i) {
    class_weights[block.y(i, 0)] += weight_of(block.weights, i);
    if (class_weights.size() > kMostClasses) {
      throw DataError(
          MatrixPart{"y"},
          fmt::format(
              " has more than {} different labels; for a measured quantity set task to regression",
              kMostClasses));
    }
  }
}

/// Fits square their data, so its spread must leave room for that. `name` gives a column's.
void check_range(const ColumnMoments& moments, const std::function<MatrixPart(Index)>& name) {
  for (Index j = 0; j < moments.least().size(); ++j) {
    const double spread = moments.most()(j) - moments.least()(j);
    if (!moments.is_constant(j) && !(spread > 1e-120 && spread < 1e120)) {
      throw DataError(
          name(j),
          fmt::format(" spans {:.3g}; rescale it to a span between 1e-120 and 1e120", spread));
    }
  }
}

}  // namespace

Vector noise_factors(const MatrixView& features, const Vector& noise) {
  return 1 + features.lazyProduct(noise).array();
}

TrainingSet::TrainingSet(const RowSource& source, const Request& request, Preparation preparation)
    : source_(source), preparation_(std::move(preparation)) {
  const bool classify = request.task == Task::classification;
  ColumnMoments outputs;
  std::map<double, double> class_weights;
  Reservoir reservoir(request.seed);
  read_prepared(
      [&](const RowBlock& block) {
        features_.add(block.x, block.weights);
        classify ? count_classes(block, class_weights)
                 : outputs.add(uncentered(block.y), block.weights);
        positions_.resize(block.x.rows());
        std::ranges::iota(positions_, std::exchange(rows_, rows_ + block.x.rows()));
        const Index capacity = sample_capacity(request, block.x.cols(), block.y.cols());
        const bool has_doubled = std::bit_width<std::size_t>(rows_) >
                                 std::bit_width<std::size_t>(rows_ - block.x.rows());
        if (rows_ > kSampleRows && rows_ <= capacity && has_doubled) {
          // The sample and its merged copy, for as many rows again.
          require_memory(rows_, block.x.cols() + block.y.cols() + 3, 4,
                         "give a number of centres, such as centers = 2000");
        }
        reservoir.add(block, positions_, capacity);
      },
      skipped_);
  if (rows_ == 0) {
    throw DataError(MatrixPart{"x"},
                    " has no rows, or none of a weight above 0; a fit needs at least one");
  }
  Reservoir::Sample kept = std::move(reservoir).finish();
  sample_ = std::move(kept.rows);
  positions_ = std::move(kept.numbers);

  if (classify) {
    take_classes(class_weights);
  } else {
    offset_ = outputs.scaling().mean;
    output_variance_ = outputs.variance();
    least_outputs_ = outputs.least();
  }
  if (preparation_.encoding.is_identity()) {
    preparation_.encoding.inputs = features();
  }
  if (preparation_.links.empty() || classify) {
    preparation_.links.resize(offset_.size());
    preparation_.targets = indices_below(sample_.y.cols());
  }
  check_range(features_,
              [&](Index k) { return MatrixPart{"x", preparation_.encoding.input_of(k)}; });
  check_range(outputs, [&](Index k) {
    return MatrixPart{"y", preparation_.targets[std::min(k, sample_.y.cols() - 1)]};
  });
  if (request.degree == -1) {
    offset_.setZero();
  }
  sample_targets_ = std::exchange(sample_.y, centered(sample_.y));
  distinct_ = merge_repeated_rows(sample_);
  if (preparation_.missing_noise.size() > 0) {
    // The typical row, against which lambda and the deviations are set, is a complete one.
    distinct_.typical_weight =
        merge_repeated_rows({sample_.x, sample_.y, sample_weights()}).typical_weight;
  }
}

Vector TrainingSet::sample_weights() const {
  Vector weights = sample_.each_weight();
  for (Index row = 0; !preparation_.class_factors.empty() && row < weights.size(); ++row) {
    weights(row) /= preparation_.class_factors.at(sample_targets_(row, 0));
  }
  if (preparation_.missing_noise.size() > 0) {
    weights.array() *= noise_factors(sample_.x, preparation_.missing_noise).array();
  }
  return weights;
}

void TrainingSet::take_classes(const std::map<double, double>& class_weights) {
  if (class_weights.size() < 2) {
    throw DataError(MatrixPart{"y"},
                    " has only one label; classification needs at least two classes");
  }
  labels_.resize(std::ssize(class_weights));
  offset_.resize(labels_.size());
  for (Index k = 0; const auto& [label, weight] : class_weights) {
    labels_(k) = label;
    offset_(k++) = weight / features_.total_weight();
  }
  RowVector shares = offset_;
  for (Index k = 0; const auto& [label, factor] : preparation_.class_factors) {
    shares(k++) /= factor;
  }
  baseline_accuracy_ = shares.maxCoeff() / shares.sum();
  output_variance_ = offset_.array() * (1 - offset_.array());
}

void TrainingSet::read_prepared(const BlockVisitor& visit, std::vector<Index>& skipped) const {
  const Preparation& how = preparation_;
  const auto visit_encoded = [&](const RowBlock& rows) {
    const bool has_all_targets = how.targets.empty() || std::ssize(how.targets) == rows.y.cols();
    const Matrix features = how.encoding.is_identity() ? Matrix() : how.encoding.apply(rows.x);
    const Matrix targets = has_all_targets ? Matrix() : rows.y(Eigen::indexing::all, how.targets);
    Vector weights =
        how.class_factors.empty() ? Vector(rows.weights) : all_weights(rows.weights, rows.x.rows());
    for (Index i = 0; !how.class_factors.empty() && i < weights.size(); ++i) {
      weights(i) *= how.class_factors.at(rows.y(i, 0));
    }
    const MatrixView u = how.encoding.is_identity() ? rows.x : MatrixView(features);
    if (how.missing_noise.size() > 0) {
      weights = all_weights(weights, u.rows()).cwiseQuotient(noise_factors(u, how.missing_noise));
    }
    visit({u, has_all_targets ? rows.y : MatrixView(targets), weights});
  };
  Index done = 0;
  read_in_blocks(source_, kReadBlock, [&](const RowBlock& block) {
    check_values(block, how.encoding, done);
    std::vector<Index> counted;
    const bool all_count = how.excluded.empty() && (block.weights.array() > 0).all();
    for (Index i = 0; !all_count && i < block.x.rows(); ++i) {
      const bool counts =
          weight_of(block.weights, i) > 0 && !std::ranges::binary_search(how.excluded, done + i);
      counts ? counted.push_back(i) : skipped.push_back(done + i - std::ssize(skipped));
    }
    if (all_count) {
      visit_encoded(block);
    } else if (!counted.empty()) {
      Rows(block.x, block.y, block.weights).select(counted).read(visit_encoded);
    }
    done += block.x.rows();
  });
}

Matrix TrainingSet::uncentered(const MatrixView& y) const {
  return preparation_.links.empty() ? Matrix(y) : outputs_for(preparation_.links, y);
}

Matrix TrainingSet::centered(const MatrixView& y) const {
  if (!classifies()) {
    return uncentered(y).rowwise() - offset_;
  }
  Matrix indicators(y.rows(), labels_.size());
  for (Index k = 0; k < labels_.size(); ++k) {
    indicators.col(k) = (y.array() == labels_(k)).cast<double>() - offset_(k);
  }
  return indicators;
}

void TrainingSet::read(const BlockVisitor& visit) const {
  if (complete()) {
    distinct_.rows.read(visit);
    return;
  }
  Index seen = 0;
  std::vector<Index> skipped;
  read_prepared(
      [&](const RowBlock& block) {
        seen += block.x.rows();
        visit({block.x, centered(block.y), block.weights});
      },
      skipped);
  if (seen != rows_) {
    throw DataError(fmt::format(
        "the data had {} rows and now has {}; it must stay the same during a fit", rows_, seen));
  }
}

Vector TrainingSet::hidden_scatter() const {
  return complete() ? distinct_.scatter : Vector(Vector::Zero(outputs()));
}

Index TrainingSet::source_row(Index sample_row) const {
  const Index position = positions_[sample_row];
  return position + (std::ranges::upper_bound(skipped_, position) - skipped_.begin());
}

Extras TrainingSet::keeping_held_rows() const {
  Extras extras{.training_error = true, .loo = true, .kept_rows = held().size()};
  if (!complete()) {
    std::unordered_map<Index, Index> slots;
    for (const Index position : positions_) {
      slots.emplace(position, slots.size());
    }
    extras.slot_of = [slots = std::move(slots)](Index row) {
      const auto found = slots.find(row);
      return found == slots.end() ? -1 : found->second;
    };
  }
  return extras;
}

std::vector<Index> TrainingSet::draw_indices(Index count, std::uint32_t seed) const {
  const Index size = distinct_.rows.size();
  if (count >= size) {
    return distinct_.sorted;
  }
  std::vector<Index> chosen = RandomStream(seed).sample(size, count);
  for (Index& row : chosen) {
    row = distinct_.sorted[row];
  }
  return chosen;
}

Rows TrainingSet::draw(Index count, std::uint32_t seed) const {
  return distinct_.rows.select(draw_indices(count, seed));
}

}  // namespace rbfn::internal
