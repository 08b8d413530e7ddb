#include "rbfn/spatial/point_hierarchy.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstdlib>
#include <nanoflann.hpp>

#include "rbfn/core/parallel.hpp"
#include "rbfn/core/random.hpp"

namespace rbfn::internal {
namespace {

/// The first level has up to so many points, and each further one about so many times as many.
constexpr Index kFirstLevel = 256;
constexpr Index kLevelGrowth = 3;
/// A cell with no more points than this gives them all at once.
constexpr Index kLastCell = 6;
constexpr int kKeyBits = 60;

struct NumberedPoint {
  SpacePoint at;
  Index row;
};
using Cell = std::span<NumberedPoint>;

/// Cuts across the widest axis, and returns the size of the lower part.
std::size_t halve(Cell cell) {
  SpacePoint least = cell[0].at;
  SpacePoint most = least;
  // A sample shows the shape of a large cell.
  for (std::size_t k = 0; k < cell.size(); k += 1 + cell.size() / 256) {
    least = least.cwiseMin(cell[k].at);
    most = most.cwiseMax(cell[k].at);
  }
  Index axis = 0;
  (most - least).maxCoeff(&axis);
  const std::size_t lower = std::bit_floor(cell.size() - 1);
  std::nth_element(
      cell.begin(), cell.begin() + static_cast<Index>(lower), cell.end(),
      [axis](const NumberedPoint& a, const NumberedPoint& b) { return a.at(axis) < b.at(axis); });
  return lower;
}

void sort_cell(Cell cell) {
  if (cell.size() > 2) {
    const std::size_t lower = halve(cell);
    sort_cell(cell.first(lower));
    sort_cell(cell.subspan(lower));
  }
}

/// Each row with the bits of its coordinates interleaved, sorted. A run of equal leading bits is a
/// cell of a grid (Morton 1966).
std::vector<std::pair<std::uint64_t, Index>> morton_keys(const MatrixView& points) {
  const RowVector least = points.colwise().minCoeff();
  const double extent = std::max((points.colwise().maxCoeff() - least).maxCoeff(), 1e-300);
  const auto dimensions = static_cast<int>(points.cols());
  const int bits = kKeyBits / dimensions;
  std::vector<std::pair<std::uint64_t, Index>> keys(points.rows());
  parallel_blocks(points.rows(), 1 << 14, [&](Index first, Index count) {
    for (Index row = first; row < first + count; ++row) {
      std::uint64_t key = 0;
      for (int axis = 0; axis < dimensions; ++axis) {
        const auto cell = static_cast<std::uint64_t>(
            std::ldexp(0.999 * (points(row, axis) - least(axis)) / extent, bits));
        for (int bit = 0; bit < bits; ++bit) {
          key |= ((cell >> bit) & 1) << (bit * dimensions + axis);
        }
      }
      keys[row] = {key, row};
    }
  });
  // In parts, for the threads.
  constexpr Index kParts = 8;
  const auto bound = [&](Index part) { return keys.begin() + points.rows() * part / kParts; };
  parallel_for(kParts, [&](Index part) { std::sort(bound(part), bound(part + 1)); });
  for (Index width = 1; width < kParts; width *= 2) {
    parallel_for(kParts / (2 * width), [&](Index pair) {
      std::inplace_merge(bound(2 * width * pair), bound(2 * width * pair + width),
                         bound(2 * width * (pair + 1)));
    });
  }
  return keys;
}

/// The rows by scale. Each scale cuts the cells of the one before in four, and each cell gives its
/// outermost point, since a boundary that came late would tie far points together.
std::vector<std::vector<Index>> rows_by_scale(const MatrixView& points,
                                              std::span<const Index> leading) {
  using Keys = std::span<const std::pair<std::uint64_t, Index>>;
  const auto keys = morton_keys(points);
  const RowVector middle = (points.colwise().minCoeff() + points.colwise().maxCoeff()) / 2;
  const Vector radii = (points.rowwise() - middle).array().square().square().rowwise().sum();
  std::vector<bool> is_placed(points.rows());
  std::ranges::for_each(leading, [&](Index row) { is_placed[row] = true; });
  std::vector<std::vector<Index>> scales;
  const auto place = [&](const auto& key) {
    if (!is_placed[key.second]) {
      is_placed[key.second] = true;
      scales.back().push_back(key.second);
    }
  };
  std::vector<Keys> cells{keys};
  for (int shift = kKeyBits - 2; !cells.empty(); shift -= 2) {
    scales.emplace_back();
    for (Keys rest : std::exchange(cells, {})) {
      while (!rest.empty()) {
        const auto is_inside = [&](const auto& key) {
          return key.first >> shift == rest[0].first >> shift;
        };
        const Keys cell(rest.begin(), std::partition_point(rest.begin(), rest.end(), is_inside));
        rest = rest.subspan(cell.size());
        if (std::ssize(cell) <= kLastCell || shift == 0) {
          std::ranges::for_each(cell, place);
        } else {
          place(*std::ranges::max_element(cell, {},
                                          [&](const auto& key) { return radii(key.second); }));
          cells.push_back(cell);
        }
      }
    }
  }
  return scales;
}

/// What nanoflann asks of its points and of a set of results.
struct Prefix {
  const double* coordinates;
  std::size_t count;

  [[nodiscard]] std::size_t kdtree_get_point_count() const { return count; }
  [[nodiscard]] double kdtree_get_pt(std::size_t place, std::size_t axis) const {
    return coordinates[3 * place + axis];
  }
  template <class Bounds>
  bool kdtree_get_bbox(Bounds& /*bounds*/) const {
    return false;
  }
};

struct AdmittedNearest : nanoflann::KNNResultSet<double, std::uint32_t> {
  const Eigen::Matrix3Xd& points;
  const PointHierarchy::Exclusion& exclusion;

  // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method): nanoflann binds it statically.
  bool addPoint(double square, std::uint32_t place) {
    const bool is_excluded =
        place >= exclusion.end ||
        (exclusion.radius > 0 && (points.col(place) - exclusion.center).norm() < exclusion.radius);
    return is_excluded || KNNResultSet::addPoint(square, place);
  }
};

}  // namespace

SpacePoint space_point(const MatrixView& points, Index row) {
  SpacePoint point = SpacePoint::Zero();
  std::ranges::copy(points.row(row), point.begin());
  return point;
}

std::vector<Index> kd_order(const MatrixView& points) {
  constexpr std::size_t kSharedCells = 64;
  std::vector<NumberedPoint> all(points.rows());
  for (Index row = 0; row < points.rows(); ++row) {
    all[row] = {space_point(points, row), row};
  }
  std::vector<Cell> cells{all};
  while (cells.size() < kSharedCells) {
    std::vector<Cell> parts(2 * cells.size());
    parallel_for(std::ssize(cells), [&](Index k) {
      const std::size_t lower = cells[k].size() > 2 ? halve(cells[k]) : 0;
      parts[2 * k] = cells[k].first(lower);
      parts[2 * k + 1] = cells[k].subspan(lower);
    });
    cells = std::move(parts);
  }
  parallel_for(std::ssize(cells), [&](Index k) { sort_cell(cells[k]); });
  std::vector<Index> rows(all.size());
  std::ranges::transform(all, rows.begin(), &NumberedPoint::row);
  return rows;
}

std::vector<std::vector<Index>> spread_cells(const std::vector<Index>& order, Index size,
                                             Index count) {
  const Index cells = std::max<Index>(std::ssize(order) / size, 1);
  // At random within equal stretches, since every so many cells would lie alike, as at an edge.
  RandomStream random(1);
  std::vector<std::vector<Index>> chosen(std::min(count, cells));
  for (Index k = 0; k < std::ssize(chosen); ++k) {
    const Index first = k * cells / std::ssize(chosen);
    const Index cell = first + random.below((k + 1) * cells / std::ssize(chosen) - first);
    chosen[k].assign(order.begin() + cell * size,
                     order.begin() + std::min((cell + 1) * size, std::ssize(order)));
  }
  return chosen;
}

std::vector<Index> thinned(const std::vector<Index>& order, Index stride) {
  std::vector<Index> rows(order.size() / stride);
  for (Index k = 0; k < std::ssize(rows); ++k) {
    rows[k] = order[k * stride];
  }
  return rows;
}

struct PointHierarchy::Tree {
  Prefix prefix;
  nanoflann::KDTreeSingleIndexAdaptor<nanoflann::L2_Simple_Adaptor<double, Prefix>, Prefix, 3,
                                      std::uint32_t>
      index;

  explicit Tree(Prefix points) : prefix(points), index(3, prefix, {16}) {}
};

PointHierarchy::PointHierarchy(const MatrixView& points, std::span<const Index> leading)
    : points_(3, points.rows()), rows_(leading.begin(), leading.end()) {
  for (const std::vector<Index>& scale : rows_by_scale(points, leading)) {
    const Index size = std::ssize(rows_);
    if (ends_.empty()
            ? size + std::ssize(scale) > kFirstLevel && size > 2 * std::ssize(leading)
            : size >= kLevelGrowth * ends_.back() && kLevelGrowth * size <= 2 * points.rows()) {
      ends_.push_back(size);
    }
    for (const Index k : kd_order(points(scale, Eigen::indexing::all))) {
      rows_.push_back(scale[k]);
    }
    scale_ends_.push_back(std::ssize(rows_));
  }
  ends_.push_back(points.rows());
  for (Index place = 0; place < points.rows(); ++place) {
    points_.col(place) = space_point(points, rows_[place]);
  }
  trees_.resize(ends_.size());
  parallel_for(levels(), [&](Index k) {
    const Index level = levels() - 1 - k;
    trees_[level] =
        std::make_unique<Tree>(Prefix{points_.data(), static_cast<std::size_t>(ends_[level])});
  });
}

PointHierarchy::~PointHierarchy() = default;

void PointHierarchy::add_nearest(const SpacePoint& query, Index level, Index count,
                                 const Exclusion& exclusion, std::vector<Index>& places) const {
  constexpr std::size_t kMostNearest = 64;
  std::array<std::uint32_t, kMostNearest> found;
  std::array<double, kMostNearest> squares;
  AdmittedNearest nearest{
      nanoflann::KNNResultSet<double, std::uint32_t>(std::min<std::size_t>(count, kMostNearest)),
      points_, exclusion};
  nearest.init(found.data(), squares.data());
  trees_[level]->index.findNeighbors(nearest, query.data(), {});
  places.insert(places.end(), found.begin(), found.begin() + nearest.size());
}

void PointHierarchy::add_coarser(const SpacePoint& query, Index level, Index count,
                                 const Exclusion& exclusion, std::vector<Index>& places) const {
  while (--level >= 0) {
    add_nearest(query, level, count, exclusion, places);
  }
}

std::vector<Index> PointHierarchy::surroundings(const SpacePoint& query,
                                                const Exclusion& exclusion) const {
  constexpr Index kNearest = 28;
  constexpr Index kAtEachScale = 10;
  std::vector<Index> places;
  add_nearest(query, levels() - 1, kNearest, exclusion, places);
  add_coarser(query, levels() - 1, kAtEachScale, exclusion, places);
  keep_distinct(places);
  return places;
}

double PointHierarchy::distance(const SpacePoint& query, Index rank) const {
  std::vector<Index> places;
  add_nearest(query, levels() - 1, rank, {}, places);
  return places.empty() ? HUGE_VAL : (point(places.back()) - query).norm();
}

void keep_distinct(std::vector<Index>& places) {
  std::ranges::sort(places);
  places.erase(std::unique(places.begin(), places.end()), places.end());
}

}  // namespace rbfn::internal
