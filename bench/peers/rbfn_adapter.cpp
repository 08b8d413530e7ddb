// rbfn through its library.

#include <cblas.h>

#include <optional>

#include "rbfn/io/model_file.hpp"
#include "rbfn/io/option_tables.hpp"
#include "rbfn/io/read_table.hpp"
#include "rbfn/kernels/tile_simd.hpp"
#include "rbfn/rbfn.hpp"
#include "rbfn/validation/validate.hpp"
#include "task.hpp"

namespace rbfn::bench {
namespace {

Matrix to_matrix(const Values& values) {
  return Matrix::Map(values.data.data(), values.rows, values.columns);
}

Values to_values(const Matrix& matrix) {
  Values values(matrix.rows(), matrix.cols());
  Matrix::Map(values.data.data(), values.rows, values.columns) = matrix;
  return values;
}

void serve_table(const Task& task) {
  Table table;
  task.serve([&] { table = Table(), table = read_table(task.folder / "train.csv"); },
             [&] {
               Values means(std::ssize(table.columns), 1);
               std::ranges::transform(table.columns, means.data.begin(), &Column::mean);
               return means;
             });
}

Model search_widths(const Task& task, const Matrix& x, const Matrix& y, FitOptions options) {
  Grid grid;
  for (const double gamma : task.grids.at("gammas")) {
    options.gamma = gamma;
    grid.add(options, task.grids.at("search_lambdas"));
  }
  return search(x, y, grid).model;
}

void adapt(const Task& task) {
  if (task.kind == "read_csv") {
    return serve_table(task);
  }
  const Matrix x = to_matrix(task.matrix("x"));
  const Matrix y = to_matrix(task.matrix("y"));
  const Matrix queries = to_matrix(task.matrix("queries"));
  FitOptions options{.loo = task.variant != "no-loo"};
  for (const auto& [name, value] : task.options) {
    apply_setting(settings_of(options), name, value);
  }
  if (task.kind == "lambda_path") {
    options.centers = Centers::at(x.topRows(options.centers.count.value()));
    options.lambda_grid = task.grids.at("path_lambdas");
  }

  std::optional<Model> model;
  Matrix predicted(queries.rows(), y.cols());
  const auto saved = task.file(task.kind == "load_cbor" ? "cbor" : "json");
  const auto train = [&] {
    model = task.kind == "search" ? search_widths(task, x, y, options) : fit(x, y, options).model;
    if (task.loads()) {
      save_model(saved, *model);
    } else if (task.kind == "deviation") {
      (void)model->deviation(x.topRows(1));  // The peer keeps its factor from the fit too.
    }
  };
  const auto predict = [&] {
    if (task.kind == "predict_one") {
      for (Index i = 0; i < queries.rows(); ++i) {
        predicted.row(i) = model->predict(queries.row(i));
      }
    } else if (task.kind == "gradient") {
      predicted = model->gradient(queries);
    } else if (task.loads()) {
      predicted = load_model(saved).model.predict(queries);
    } else if (model->classes()) {
      predicted = model->probabilities(queries).col(1).array() - 0.5;
    } else {
      predicted = model->predict(queries);
    }
    if (task.kind == "deviation") {
      (void)model->deviation(queries);
    }
  };
  task.serve_model(train, predict, [&] { return to_values(predicted); });
}

}  // namespace
}  // namespace rbfn::bench

int main(int argc, char** argv) {
  const std::string blas = openblas_get_config();
  return rbfn::bench::Task::main(
      argc, argv,
      "compiler: " __VERSION__ "\nSIMD: " + std::string(rbfn::simd::target_name()) +
          "\nBLAS of the C++ tools: " + blas.substr(0, blas.find(' ', blas.find(' ') + 1)),
      rbfn::bench::adapt);
}
