#include <algorithm>
#include <array>
#include <future>
#include <memory>

#include "rbfn/core/error.hpp"
#include "rbfn/core/names.hpp"
#include "rbfn/linalg/products.hpp"
#include "rbfn/models/fit.hpp"
#include "rbfn/models/resolve.hpp"
#include "testing/plain_kernels.hpp"
#include "testing/support.hpp"

namespace rbfn::testing {
namespace {

Matrix without_row(const Matrix& a, Index row) {
  Matrix rest(a.rows() - 1, a.cols());
  rest << a.topRows(row), a.bottomRows(a.rows() - row - 1);
  return rest;
}

Matrix with_linear_tail(const Matrix& x, const Matrix& kernels) {
  Matrix design(x.rows(), kernels.cols() + 1 + x.cols());
  design << kernels, Vector::Ones(x.rows()), x;
  return design;
}

/// The two penalties with fewer centres, and the system with all rows.
std::vector<FitOptions> each_form(const Matrix& centers, double lambda) {
  return {{.epsilon = 1, .centers = Centers::at(centers), .lambda = lambda, .degree = 1},
          {.epsilon = 1,
           .centers = Centers::at(centers),
           .lambda = lambda,
           .penalty = Penalty::kernel,
           .degree = 1},
          {.epsilon = 1, .lambda = lambda, .degree = 1}};
}

/// The saddle-point matrix [K + lambda / weights, P; P', 0].
Matrix saddle_matrix(Kernel kernel, const Matrix& x, const Vector& diagonal) {
  const Matrix top = with_linear_tail(x, plain_kernel_matrix(kernel, x, x));
  Matrix saddle = Matrix::Zero(top.cols(), top.cols());
  saddle.topRows(x.rows()) = top;
  saddle.leftCols(x.rows()) = top.transpose();
  saddle.diagonal().head(x.rows()) += diagonal;
  return saddle;
}

/// Hands a matrix out in pieces of uneven size.
struct UnevenSource : RowSource {
  Matrix x;
  Matrix y;

  void read(const BlockVisitor& visit) const override {
    for (Index first = 0, size = 1; first < x.rows(); first += size, size = size * 3 % 9973) {
      size = std::min(size, x.rows() - first);
      visit({x.middleRows(first, size), y.middleRows(first, size), Vector()});
    }
  }
};

}  // namespace

BOOST_AUTO_TEST_CASE(all_rows_solve_the_saddle_point_system) {
  const Matrix x = random_matrix(35, 2, 1);
  const Matrix query = random_matrix(9, 2, 3);
  const Vector weights = random_matrix(35, 1, 4).array().exp();
  Matrix y = Matrix::Zero(38, 2);
  y.topRows(35) = random_matrix(35, 2, 2);
  for (const Kernel kernel : all_kernels()) {
    if (least_degree(kernel) <= 1) {
      const Matrix solved = plain_solve(saddle_matrix(kernel, x, 0.3 * weights.cwiseInverse()), y);
      const FitOptions options{
          .kernel = kernel, .epsilon = 1, .lambda = 0.3, .degree = 1, .row_weights = weights};
      BOOST_TEST_INFO(name_of(kernel));
      BOOST_TEST(near(
          fit(x, y.topRows(35), options).model.predict(query),
          product(with_linear_tail(query, plain_kernel_matrix(kernel, query, x)), solved), 1e-11));
    }
  }
}

BOOST_AUTO_TEST_CASE(fewer_centres_solve_the_normal_equations) {
  const Matrix centers = random_matrix(12, 2, 5);
  for (const Index rows : {40, 2500}) {
    const Matrix x = random_matrix(rows, 2, 1);
    const Matrix y = random_matrix(rows, 2, 2);
    const Vector weights = random_matrix(rows, 1, 4).array().exp();
    const Matrix a = with_linear_tail(x, plain_kernel_matrix(Kernel::gaussian, x, centers));
    for (const int form : {0, 1}) {
      Matrix normal = product(transposed(a), weights.asDiagonal() * a);
      normal.topLeftCorner(12, 12) +=
          3 * (form == 0 ? Matrix(Matrix::Identity(12, 12))
                         : plain_kernel_matrix(Kernel::gaussian, centers, centers));
      const Matrix inverse = plain_solve(normal, a.transpose());
      FitOptions options = each_form(centers, 3)[form];
      options.row_weights = weights;
      options.keep_deviation = true;
      const auto [model, summary] = fit(x, y, options);
      const Eigen::ArrayXd spreads = a.cwiseProduct(inverse.transpose()).rowwise().sum();
      BOOST_TEST(
          near(model.predict(x), product(a, product(inverse, weights.asDiagonal() * y)), 1e-10));
      BOOST_TEST(
          near(summary.degrees_of_freedom.value(), (spreads * weights.array()).sum(), 1e-10));
      const double variance = expansion_of(model).deviation.value().variance(0);
      BOOST_TEST(near(model.deviation(x).col(0),
                      (variance * (1 + spreads / weights.cwiseInverse().mean())).sqrt().matrix(),
                      1e-10));
    }
  }
}

BOOST_AUTO_TEST_CASE(deviations_are_those_of_the_gaussian_process) {
  const Matrix x = random_matrix(25, 2, 1);
  const Matrix query = 2 * random_matrix(9, 2, 3);
  const Vector weights = random_matrix(25, 1, 4).array().exp();
  const Model model = fit(x, random_matrix(25, 1, 2),
                          {.epsilon = 1, .lambda = 0.3, .degree = 1, .row_weights = weights})
                          .model;
  const Matrix k =
      with_linear_tail(query, plain_kernel_matrix(Kernel::gaussian, query, x)).transpose();
  const Matrix solved =
      plain_solve(saddle_matrix(Kernel::gaussian, x, 0.3 * weights.cwiseInverse()), k);
  const Vector spreads =
      1 + 0.3 * weights.cwiseInverse().mean() - k.cwiseProduct(solved).colwise().sum().array();
  BOOST_TEST(near(model.deviation(query),
                  (expansion_of(model).deviation.value().variance(0) * spreads).cwiseSqrt(),
                  1e-10));
}

BOOST_AUTO_TEST_CASE(interpolation_passes_through_the_data) {
  BOOST_TEST(holds_for_seeds([](std::uint32_t seed) {
    const Matrix x = random_matrix(15 + seed % 40, 3, seed);
    const Matrix y = random_matrix(x.rows(), 2, seed + 1);
    const FitOptions options{.kernel = kernel_for(seed), .epsilon = 1.5, .lambda = 0};
    return near(fit(x, y, options).model.predict(x), y, 1e-8);
  }));
}

BOOST_AUTO_TEST_CASE(a_tail_reproduces_its_polynomials) {
  BOOST_TEST(holds_for_seeds([](std::uint32_t seed) {
    const Matrix c = random_matrix(6, 1, seed + 1);
    const auto quadratic = [&](const Matrix& at) -> Vector {
      const auto a = at.col(0).array();
      const auto b = at.col(1).array();
      return c(0) + c(1) * a + c(2) * b + c(3) * a * a + c(4) * a * b + c(5) * b * b;
    };
    const Matrix x = random_matrix(30, 2, seed);
    const Matrix query = 3 * random_matrix(5, 2, seed + 2);
    const FitOptions options{.kernel = kernel_for(seed),
                             .epsilon = 1,
                             .centers = seed % 2 == 0 ? Centers::all() : 8,
                             .lambda = 0.1,
                             .degree = 2};
    return near(fit(x, quadratic(x), options).model.predict(query), quadratic(query), 1e-8);
  }));
}

BOOST_AUTO_TEST_CASE(leave_one_out_equals_n_refits) {
  BOOST_TEST(holds_for_seeds([](std::uint32_t seed) {
    const Matrix x = random_matrix(20, 2, seed);
    const Matrix y = random_matrix(20, 2, seed + 1);
    FitOptions options = each_form(random_matrix(5, 2, seed + 2), seed % 2 * 0.2)[seed % 3];
    options.kernel = Kernel::matern32;
    double squares = 0;
    for (Index i = 0; i < 20; ++i) {
      const Model refit = fit(without_row(x, i), without_row(y, i), options).model;
      squares += (refit.predict(x.row(i)) - y.row(i)).squaredNorm();
    }
    return near(fit(x, y, options).summary.loo_mse.value(), squares / 40, 1e-8);
  }));
}

BOOST_AUTO_TEST_CASE(model_gradients_equal_finite_differences) {
  BOOST_TEST(holds_for_seeds([](std::uint32_t seed) {
    const FitOptions options{.kernel = kernel_for(seed),
                             .sigma = {0.7, 2.0},
                             .lambda = 0.1,
                             .degree = 2,
                             .scale = Scale::standard};
    const Model model = fit(3 * random_matrix(20, 2, seed), random_matrix(20, 2, 1), options).model;
    const Matrix query = random_matrix(4, 2, seed + 1);
    const auto second = [&](const Matrix& at) -> Vector { return model.predict(at).col(1); };
    return near(model.gradient(query, 1), central_differences(query, second), 1e-6);
  }));
}

BOOST_AUTO_TEST_CASE(a_path_equals_a_fit_for_each_lambda) {
  const Matrix x = random_matrix(600, 2, 1);
  const Matrix y = x.array().sin().matrix() + 0.1 * random_matrix(600, 2, 2);
  const std::vector lambdas{1e-3, 1e-2, 0.1, 1.0, 10.0};
  for (FitOptions options : each_form(x.topRows(20), 0)) {
    const auto models = fit_each_lambda(x, y, lambdas, options);
    FitOptions on_grid = options;
    on_grid.lambda.reset();
    on_grid.lambda_grid = lambdas;
    const FitSummary chosen = fit(x, y, on_grid).summary;
    BOOST_TEST(near(chosen.loo_mse.value(), chosen.path.loo_mse.minCoeff(), 1e-14));
    for (Index i = 0; i < 5; ++i) {
      options.lambda = lambdas[i];
      const auto [model, summary] = fit(x, y, options);
      BOOST_TEST(near(models[i].value().predict(x), model.predict(x), 1e-8));
      BOOST_TEST(near(chosen.path.loo_mse(i), summary.loo_mse.value(), 1e-8));
      BOOST_TEST(near(chosen.path.gcv(i), summary.gcv.value(), 1e-8));
      BOOST_TEST(near(summary.training_mse, (model.predict(x) - y).squaredNorm() / 1200, 1e-8));
    }
  }
}

BOOST_AUTO_TEST_CASE(the_chosen_lambda_follows_the_scale_of_the_kernel) {
  const Matrix x = random_matrix(80, 1, 1);
  const Matrix y = x.array().sin().matrix() + 0.1 * random_matrix(80, 1, 2);
  const FitResult unit = fit(x, y, {.kernel = Kernel::cubic});
  const FitResult large = fit(1e6 * x, y, {.kernel = Kernel::cubic});
  BOOST_TEST(near(large.summary.lambda, 1e18 * unit.summary.lambda, 1e-3));
  BOOST_TEST(unit.summary.loo_mse.value() < 0.02);
}

BOOST_AUTO_TEST_CASE(skipping_leave_one_out_gives_the_same_answer) {
  const Matrix x = random_matrix(900, 3, 1);
  const Matrix y = random_matrix(900, 1, 2);
  const Matrix query = random_matrix(20, 3, 3);
  for (FitOptions options : {FitOptions{.gamma = 1, .lambda = 1e-3},
                             {.kernel = Kernel::thin_plate_spline, .lambda = 0}}) {
    const Matrix expected = fit(x, y, options).model.predict(query);
    options.loo = false;
    const auto [model, summary] = fit(x, y, options);
    BOOST_TEST(!summary.loo_mse);
    BOOST_TEST(near(model.predict(query), expected, 1e-9));
  }
}

BOOST_AUTO_TEST_CASE(a_weight_counts_a_row_that_many_times) {
  const Matrix x = random_matrix(12, 2, 1);
  const Matrix y = random_matrix(12, 1, 2);
  const std::vector<Index> rows{0, 0, 0, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11};
  FitOptions options{.gamma = 1, .lambda = 0.5, .scale = Scale::standard};
  const Matrix expected =
      fit(x(rows, Eigen::indexing::all), y(rows, Eigen::indexing::all), options).model.predict(x);
  options.row_weights = column({3, 0, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1});
  BOOST_TEST(near(fit(x, y, options).model.predict(x), expected, 1e-12));
}

// A serial OpenBLAS takes no locks, and the others have buffers for 128 callers.
BOOST_AUTO_TEST_CASE(many_callers_at_once_get_the_same_predictions) {
  const Model model =
      fit(random_matrix(300, 40, 1), random_matrix(300, 40, 2), {.gamma = 0.02, .lambda = 0.1})
          .model;
  const Matrix query = random_matrix(2000, 40, 3);
  const Matrix expected = model.predict(query);
  std::vector<std::future<bool>> callers(160);
  for (std::future<bool>& caller : callers) {
    caller = std::async(std::launch::async, [&] { return model.predict(query) == expected; });
  }
  for (std::future<bool>& caller : callers) {
    BOOST_TEST(caller.get());
  }
}

BOOST_AUTO_TEST_CASE(the_thread_count_changes_no_bit) {
  const Eigen::ArrayXd i = Eigen::ArrayXd::LinSpaced(5000, 1, 5000);
  Matrix x(5000, 2);
  x << i.sin(), (3 * i).cos();
  const Matrix y = x.rowwise().prod();
  const Model one = fit(x, y, {.centers = 20, .threads = 1}).model;
  for (const int threads : {2, 8}) {
    const Model many = fit(x, y, {.centers = 20, .threads = threads}).model;
    BOOST_TEST(near(term_of(many).centers, term_of(one).centers, 0));
    BOOST_TEST(near(term_of(many).weights, term_of(one).weights, 0));
    BOOST_TEST(near(many.predict(x), one.predict(x), 0));
  }
}

BOOST_AUTO_TEST_CASE(rows_beyond_the_sample_stream_and_all_count) {
  UnevenSource source;
  source.x = random_matrix(300'000, 1, 1);
  source.y = source.x.array().sin().matrix() + random_matrix(300'000, 1, 2);
  const Matrix centers = column({-1, 0, 1});
  const FitOptions options = each_form(centers, 0)[0];
  const auto [model, summary] = fit(source, options);
  const Matrix a =
      with_linear_tail(source.x, plain_kernel_matrix(Kernel::gaussian, source.x, centers));
  const Matrix expected = plain_solve(product(transposed(a), a), product(transposed(a), source.y));
  BOOST_TEST(summary.rows == 300'000);
  BOOST_TEST(!summary.repeated_rows);
  BOOST_TEST(near(term_of(model).weights, expected.topRows(3), 1e-9));
  BOOST_TEST(
      near(model.predict(centers), fit(source.x, source.y, options).model.predict(centers), 0));
}

BOOST_AUTO_TEST_CASE(forward_selection_meets_its_goal) {
  const Matrix x = random_matrix(200, 2, 1);
  const Matrix y = x.array().sin().rowwise().sum();
  FitOptions options{.sigma = 1, .center_method = CenterMethod::forward, .error_goal = 1e-5};
  const FitSummary summary = fit(x, y, options).summary;
  BOOST_TEST(summary.training_mse <= 1e-5);
  options.centers = summary.centers - 1;
  BOOST_TEST(fit(x, y, options).summary.training_mse > 1e-5);
  BOOST_TEST(name_of(fit(x, y, options).summary.status) == "goal_not_reached");
}

BOOST_AUTO_TEST_CASE(a_weight_counts_a_row_that_many_times_in_kmeans_too) {
  const Matrix x = random_matrix(200, 2, 1);
  const Matrix y = x.array().sin().rowwise().prod();
  std::vector<Index> rows = indices_below(200);
  Vector weights = Vector::Ones(200);
  for (Index row = 0; row < 200; row += 3) {
    rows.push_back(row);
    weights(row) = 2;
  }
  FitOptions options{.gamma = 1, .centers = 15, .lambda = 0.01};
  const Model repeated =
      fit(x(rows, Eigen::indexing::all), y(rows, Eigen::indexing::all), options).model;
  BOOST_TEST(!near(fit(x, y, options).model.predict(x), repeated.predict(x), 1e-3));
  options.row_weights = weights;
  BOOST_TEST(near(fit(x, y, options).model.predict(x), repeated.predict(x), 1e-10));
}

BOOST_AUTO_TEST_CASE(a_given_option_is_obeyed_or_refused) {
  const Matrix x = random_matrix(4001, 2, 1);
  const Matrix y = random_matrix(4001, 1, 2);
  const FitSummary summary = fit(x, y,
                                 {.kernel = Kernel::thin_plate_spline,
                                  .lambda = 1,
                                  .penalty = Penalty::kernel,
                                  .loo = false})
                                 .summary;
  BOOST_TEST((summary.penalty == Penalty::kernel && summary.centers == 4001));
  BOOST_TEST((resolve({.kernel = Kernel::thin_plate_spline, .penalty = Penalty::kernel}).centers ==
              Request::Centers::all_rows));
  for (const auto& model : fit_each_lambda(x, y, std::array{0.1, 1.0},
                                           {.gamma = 1, .centers = 9, .keep_deviation = true})) {
    BOOST_TEST(expansion_of(model.value()).deviation.value().factor.size() == 100);
  }
  BOOST_TEST(refuses([] { check_options({.restarts = 3}); }, {"restarts", "k-means"}));
  BOOST_TEST(refuses([] { check_options({.kernel = Kernel::cubic, .keep_deviation = true}); },
                     {"keep_deviation"}));
  BOOST_TEST(refuses(
      [] {
        (void)fit(random_matrix(9, 4, 1), random_matrix(9, 1, 2), {.kernel = Kernel::wendland_c2});
      },
      {"at most 3 inputs"}));
}

BOOST_AUTO_TEST_CASE(a_grid_drops_a_lambda_of_0_that_cannot_interpolate) {
  const Matrix x = column({0, 1, 1, 2});
  const Matrix y = column({1, 3, 5, 2});
  BOOST_TEST(refuses([&] { (void)fit(x, y, {.gamma = 1, .lambda_grid = {0}}); }, {"rows 2 and 3"}));
  const FitSummary summary = fit(x, y, {.gamma = 1, .lambda_grid = {0, 0.5}}).summary;
  BOOST_TEST(summary.lambda == 0.5);
  BOOST_TEST(summary.decisions.at(0).what == "no lambda of 0");
}

BOOST_AUTO_TEST_CASE(a_source_keeps_what_it_had_to_convert) {
  const Matrix x = random_matrix(60, 3, 1);
  const Matrix y = random_matrix(60, 1, 2);
  Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor> row_major = x;
  auto source = std::make_unique<MatrixSource>(row_major, Matrix(y), 2 * Vector::Ones(60));
  const MatrixSource copy = *source;
  source.reset();
  row_major.setZero();
  const std::vector<Matrix> over_freed_memory(8, Matrix::Zero(60, 3));
  BOOST_TEST(near(fit(copy, {.gamma = 1, .lambda = 0.2}).model.predict(x),
                  fit(x, y, {.gamma = 1, .lambda = 0.1}).model.predict(x), 1e-12));
}

BOOST_AUTO_TEST_CASE(an_error_has_its_row_column_and_option_as_fields) {
  const auto error_of = [](const Matrix& x, const FitOptions& options) {
    try {
      (void)fit(x, column({1, 2, 3}), options);
    } catch (const Error& error) {
      return error;
    }
    return Error("none");
  };
  const Error bad_cell = error_of(Matrix{{0, 1}, {1, 2}, {2, NAN}}, {});
  BOOST_TEST((bad_cell.row() == 2 && bad_cell.column() == 1 && !bad_cell.option()));
  BOOST_TEST((error_of(column({0, 1, 2}), {.lambda_grid = {-1}}).option() == "lambda_grid"));
}

}  // namespace rbfn::testing
