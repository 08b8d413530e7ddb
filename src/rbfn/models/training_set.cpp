#include "rbfn/models/training_set.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "rbfn/core/checks.hpp"
#include "rbfn/core/error.hpp"
#include "rbfn/core/random.hpp"

namespace rbfn {
namespace {

constexpr Index kReadBlock = 1 << 14;
constexpr std::size_t kMostClasses = 1000;

/// k-means gains little from more than some hundreds of rows a centre.
Index sample_capacity(const FitOptions& options, Index columns) {
  constexpr Index kUsualRows = 1 << 18;
  constexpr Index kMostValues = 1 << 25;
  if (options.centers.all_rows) {
    return kUsualRows;
  }
  const Index centers = std::min<Index>(options.centers.count.value_or(0), 1 << 24);
  return std::max({std::min(kUsualRows, kMostValues / columns), kReadBlock, 16 * centers});
}

/// Visits the rows of positive weight, with their places in the source.
void read_weighted(const RowSource& source,
                   const std::function<void(const RowBlock&, std::span<const Index>)>& visit) {
  Index done = 0;
  std::vector<Index> places;
  read_in_blocks(source, kReadBlock, [&](const RowBlock& block) {
    check_shapes(block);
    require_finite("x", block.x, done);
    require_finite("y", block.y, done);
    require_finite("row_weights", block.weights, done);
    places.resize(block.x.rows());
    std::iota(places.begin(), places.end(), 0);
    const auto visit_placed = [&](const RowBlock& rows) {
      std::for_each(places.begin(), places.end(), [&](Index& place) { place += done; });
      visit(rows, places);
    };
    if (Index row = 0; block.weights.size() == 0 || block.weights.minCoeff(&row) > 0) {
      visit_placed(block);
    } else if (block.weights(row) < 0) {
      throw DataError(fmt::format("row_weights has {} in row {}; a weight must be at least 0",
                                  block.weights(row), done + row + 1));
    } else {
      std::erase_if(places, [&](Index i) { return block.weights(i) == 0; });
      Rows all;
      all.x = block.x;
      all.y = block.y;
      all.weights = block.weights;
      if (!places.empty()) {
        all.select(places).read(visit_placed);
      }
    }
    done += block.x.rows();
  });
}

/// A uniform sample of a stream of unknown length (Vitter's algorithm R).
class Reservoir {
 public:
  Reservoir(Rows& rows, std::vector<Index>& places, std::uint32_t seed)
      : rows_(rows), places_(places), random_(seed) {}

  void add(const RowBlock& block, std::span<const Index> places, Index capacity) {
    const Index held = std::ssize(places_);
    const Index taken = std::min(block.x.rows(), capacity - held);
    if (held + taken > rows_.size()) {
      resize(std::min(capacity, std::max(4 * held, held + taken)), block);
    }
    places_.resize(held + taken);
    put(block, places, 0, held, taken);
    seen_ += taken;
    for (Index i = taken; i < block.x.rows(); ++i) {
      if (const Index slot = random_.below(++seen_); slot < capacity) {
        put(block, places, i, slot, 1);
      }
    }
  }

  /// Returns the number of rows seen.
  Index finish() {
    resize(std::ssize(places_), {rows_.x, rows_.y, rows_.weights});
    if ((rows_.weights.array() == 1).all()) {
      rows_.weights.resize(0);
    }
    return seen_;
  }

 private:
  void resize(Index size, const RowBlock& like) {
    rows_.x.conservativeResize(size, like.x.cols());
    rows_.y.conservativeResize(size, like.y.cols());
    rows_.weights.conservativeResize(size);
  }

  void put(const RowBlock& block, std::span<const Index> places, Index from, Index to,
           Index count) {
    rows_.x.middleRows(to, count) = block.x.middleRows(from, count);
    rows_.y.middleRows(to, count) = block.y.middleRows(from, count);
    for (Index i = 0; i < count; ++i) {
      rows_.weights(to + i) = weight_of(block.weights, from + i);
      places_[to + i] = places[from + i];
    }
  }

  Rows& rows_;
  std::vector<Index>& places_;
  RandomStream random_;
  Index seen_ = 0;
};

void count_classes(const RowBlock& block, std::map<double, double>& class_weights) {
  if (block.y.cols() != 1) {
    throw DataError(
        fmt::format("y has {} columns; classification takes one column of labels", block.y.cols()));
  }
  for (Index i = 0; i < block.y.rows(); ++i) {
    class_weights[block.y(i, 0)] += weight_of(block.weights, i);
    if (class_weights.size() > kMostClasses) {
      throw DataError(fmt::format(
          "y has more than {} different labels; for a measured quantity set task to regression",
          kMostClasses));
    }
  }
}

/// Fits square their data, so its spread must leave room for that.
void check_range(std::string_view name, const ColumnMoments& moments) {
  for (Index j = 0; j < moments.least().size(); ++j) {
    const double spread = moments.most()(j) - moments.least()(j);
    if (!moments.is_constant(j) && !(spread > 1e-120 && spread < 1e120)) {
      throw DataError(
          fmt::format("column {} of {} spans {:.3g}; rescale it to a span between 1e-120 and 1e120",
                      j + 1, name, spread));
    }
  }
}

}  // namespace

void check_shapes(const RowBlock& block) {
  const Index rows = block.x.rows();
  if (block.y.rows() != rows) {
    throw DataError(fmt::format("x has {} rows and y has {}; give one row of y for each row of x",
                                rows, block.y.rows()));
  }
  if (block.weights.size() != 0 && block.weights.size() != rows) {
    throw DataError(fmt::format("row_weights has {} values for {} rows; give one for each, or none",
                                block.weights.size(), rows));
  }
  if (rows > 0 && (block.x.cols() == 0 || block.y.cols() == 0)) {
    throw DataError(fmt::format("x has {} columns and y has {}; each needs at least one",
                                block.x.cols(), block.y.cols()));
  }
}

TrainingSet::TrainingSet(const RowSource& source, const FitOptions& options) : source_(source) {
  const bool classify = options.task == Task::classification;
  ColumnMoments targets;
  std::map<double, double> class_weights;
  Reservoir reservoir(sample_, places_, options.seed);
  read_weighted(source, [&](const RowBlock& block, std::span<const Index> places) {
    inputs_.add(block.x, block.weights);
    classify ? count_classes(block, class_weights) : targets.add(block.y, block.weights);
    reservoir.add(block, places, sample_capacity(options, block.x.cols() + block.y.cols()));
  });
  rows_ = reservoir.finish();
  if (rows_ == 0) {
    throw DataError("x has no rows, or none of a weight above 0; a fit needs at least one");
  }
  check_range("x", inputs_);
  check_range("y", targets);

  if (!classify) {
    offset_ = targets.scaling().mean;
    target_variance_ = targets.variance();
  } else if (class_weights.size() < 2) {
    throw DataError("y has only one label; classification needs at least two classes");
  } else {
    labels_.resize(std::ssize(class_weights));
    offset_.resize(labels_.size());
    for (Index k = 0; const auto& [label, weight] : class_weights) {
      labels_(k) = label;
      offset_(k++) = weight / inputs_.total_weight();
    }
    baseline_accuracy_ = offset_.maxCoeff();
    target_variance_ = offset_.array() * (1 - offset_.array());
  }
  if (options.degree == -1) {
    offset_.setZero();
  }
  sample_.y = encoded(sample_.y);
  distinct_ = merge_repeated_rows(sample_);
}

Matrix TrainingSet::encoded(const MatrixView& y) const {
  if (labels_.size() == 0) {
    return y.rowwise() - offset_;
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
  read_weighted(source_, [&](const RowBlock& block, std::span<const Index> /*places*/) {
    seen += block.x.rows();
    visit({block.x, encoded(block.y), block.weights});
  });
  if (seen != rows_) {
    throw DataError(fmt::format(
        "the data had {} rows and now has {}; it must stay the same during a fit", rows_, seen));
  }
}

LooSample TrainingSet::with_offset(LooSample sample) const {
  sample.outputs.rowwise() += offset_;
  sample.targets.rowwise() += offset_;
  return sample;
}

Vector TrainingSet::hidden_scatter() const {
  return complete() ? distinct_.scatter : Vector(Vector::Zero(outputs()));
}

Rows TrainingSet::draw(Index count, std::uint32_t seed) const {
  const Index size = distinct_.rows.size();
  if (count >= size) {
    return distinct_.rows.select(distinct_.sorted);
  }
  std::vector<Index> chosen = RandomStream(seed).sample(size, count);
  for (Index& row : chosen) {
    row = distinct_.sorted[row];
  }
  return distinct_.rows.select(chosen);
}

}  // namespace rbfn
