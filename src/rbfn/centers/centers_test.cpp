#include <cmath>
#include <set>

#include "rbfn/centers/forward_selection.hpp"
#include "rbfn/centers/kmeans.hpp"
#include "rbfn/centers/kmeans_starts.hpp"
#include "rbfn/centers/width_rules.hpp"
#include "rbfn/solvers/ridge.hpp"
#include "testing/support.hpp"

namespace rbfn::testing {
namespace {

/// Lloyd's algorithm with every distance computed.
Matrix plain_lloyd(const Matrix& points, Matrix centers, int iterations) {
  for (int iteration = 0; iteration <= iterations; ++iteration) {
    Matrix sums = Matrix::Zero(centers.rows(), centers.cols());
    Vector sizes = Vector::Zero(centers.rows());
    for (const auto& point : points.rowwise()) {
      Index nearest = 0;
      (centers.rowwise() - point).rowwise().squaredNorm().minCoeff(&nearest);
      sums.row(nearest) += point;
      ++sizes(nearest);
    }
    centers = sums.array().colwise() / sizes.array();
  }
  return centers;
}

}  // namespace

BOOST_AUTO_TEST_CASE(the_bounds_change_nothing_on_any_target) {
  for (const auto& [clusters, inputs] : {std::pair{3, 1}, {70, 2}, {41, 11}}) {
    const Matrix points = 1e-60 * random_matrix(2500, inputs, 1);
    RandomStream first(1);
    const Matrix expected =
        plain_lloyd(points, kmeans_starts(points, Vector(), clusters, 3, first).transpose(), 12);
    const KMeansOptions options{
        .clusters = clusters, .candidates = 3, .max_iterations = 12, .tolerance = 0};
    for_each_simd_target([&] {
      RandomStream random(1);
      BOOST_TEST(near(kmeans(points, options, random).centers, expected, 1e-12));
    });
  }
}

BOOST_AUTO_TEST_CASE(no_cluster_ends_empty_and_restarts_never_hurt) {
  BOOST_TEST(holds_for_seeds([](std::uint32_t seed) -> Verdict {
    const Matrix points = (3 * random_matrix(60, 2, seed)).array().round();
    RandomStream once(seed);
    RandomStream often(seed);
    const Clustering one = kmeans(points, {.clusters = 20, .candidates = 1}, once);
    const Clustering best = kmeans(points, {.clusters = 20, .restarts = 5, .candidates = 1}, often);
    return best.inertia <= one.inertia &&
           std::set(one.labels.begin(), one.labels.end()).size() == 20;
  }));
}

BOOST_AUTO_TEST_CASE(kmeans_never_repeats_a_centre) {
  RandomStream random(1);
  BOOST_TEST(refuses([&] { (void)kmeans(column({0, 0, 1, 1, 2, 2}), {.clusters = 4}, random); },
                     {"4 centres", "3 distinct points"}));
}

BOOST_AUTO_TEST_CASE(the_width_rules_follow_their_formulas) {
  BOOST_TEST(near(max_distance_sigma(column({0, 1, 4, 4})), 4 / std::sqrt(8), 1e-15));
  BOOST_TEST(near(nearest_neighbor_sigma(column({0, 1, 4, 4})), std::sqrt(20.0 / 4), 1e-15));
  BOOST_TEST(nearest_neighbor_sigma(column({2})) == 0);
}

BOOST_AUTO_TEST_CASE(forward_selection_equals_trying_every_column) {
  const Matrix candidates = random_matrix(40, 12, 1);
  const Matrix y = random_matrix(40, 2, 2);
  Matrix design = Matrix::Ones(40, 1);
  const ForwardSelection selection =
      forward_selection(candidates, design, y, {.most_columns = 5, .squared_error_goal = 0});
  BOOST_TEST(!selection.reached_goal);
  BOOST_TEST(selection.columns.size() == 5U);
  for (const Index chosen : selection.columns) {
    design.conservativeResize(40, design.cols() + 1);
    Vector errors(12);
    for (Index j = 0; j < 12; ++j) {
      design.rightCols(1) = candidates.col(j);
      errors(j) = (y - design.lazyProduct(ridge(design, y, 0))).squaredNorm();
    }
    BOOST_TEST(errors(chosen) == errors.minCoeff());
    design.rightCols(1) = candidates.col(chosen);
  }
}

BOOST_AUTO_TEST_CASE(gcv_stops_after_the_columns_that_matter) {
  const Matrix candidates = random_matrix(300, 30, 1);
  const Matrix y = 3 * candidates.col(4) - 2 * candidates.col(17) + 0.1 * random_matrix(300, 1, 2);
  const auto columns = forward_selection(candidates, Matrix(300, 0), y, {30}).columns;
  BOOST_TEST(columns[0] == 4);
  BOOST_TEST(columns[1] == 17);
  BOOST_TEST(columns.size() <= 4U);
}

BOOST_AUTO_TEST_CASE(weighted_centres_are_the_weighted_means_of_their_clusters) {
  const Matrix points = random_matrix(300, 3, 1);
  Vector weights = random_matrix(300, 1, 2).array().exp();
  weights(7) = 1e20;
  RandomStream random(1);
  const Clustering found =
      kmeans(points, {.clusters = 9, .tolerance = 0, .weights = weights}, random);
  Matrix shares = Matrix::Zero(9, 300);
  for (Index i = 0; i < 300; ++i) {
    Index nearest = 0;
    (found.centers.rowwise() - points.row(i)).rowwise().norm().minCoeff(&nearest);
    shares(nearest, i) = weights(i);
  }
  BOOST_TEST(near(found.centers,
                  shares.rowwise().sum().cwiseInverse().asDiagonal() * shares * points, 1e-12));
}

}  // namespace rbfn::testing
