#include "harness/designs.hpp"

#include <fmt/format.h>

#include <cmath>
#include <filesystem>

#include "harness/harness.hpp"
#include "rbfn/core/error.hpp"
#include "rbfn/core/memory.hpp"
#include "rbfn/data/dataset.hpp"
#include "rbfn/io/read_table.hpp"
#include "rbfn/kernels/kernel_matrix.hpp"
#include "rbfn/linalg/qr.hpp"
#include "rbfn/linalg/svd.hpp"

namespace rbfn::bench {
namespace {

/// Multiples of the plastic number's inverse powers, of which any prefix is evenly spread.
Matrix spread_points(Index count) {
  constexpr double kPlastic = 1.324717957244746;
  return Matrix::NullaryExpr(count, 2, [](Index row, Index axis) {
    return std::fmod(0.5 + static_cast<double>(row + 1) / std::pow(kPlastic, axis + 1), 1.0);
  });
}

double condition_of(const Matrix& a) {
  const Matrix none(a.rows(), 0);
  const Vector values =
      projected_svd(ridge_triangle(a, none, 0), Matrix::Zero(a.cols(), 1)).singular_values;
  return values.maxCoeff() / values.minCoeff();
}

}  // namespace

LeastSquares rbf_design(Index rows, Index columns, double condition) {
  constexpr int kMostSteps = 40;
  require_memory(rows, columns, 5, "use a smaller size");
  const Matrix points = spread_points(rows);
  LeastSquares problem{{}, (6 * points.col(0).array()).sin() * (4 * points.col(1).array()).cos()};
  problem.y += 0.1 * normal_matrix(rows, 1, 2);
  // The logarithm of the condition number grows about linearly with the width, from 0 at 0.
  double width = 1 / std::sqrt(static_cast<double>(columns));
  for (int step = 0; step < kMostSteps; ++step) {
    problem.a = kernel_matrix(Kernel::inverse_multiquadric, points / width,
                              points.topRows(columns) / width);
    const double found = condition_of(problem.a);
    if (std::abs(std::log(found / condition)) < 0.1) {
      return problem;
    }
    width *= std::pow(std::log(condition) / std::log(found), found < 1e4 ? 2 : 1.3);
  }
  throw OptionError(fmt::format("no width gives a {} x {} design the condition number {:g}", rows,
                                columns, condition));
}

LeastSquares read_design(const std::filesystem::path& file) {
  const Table table = read_table(file);
  // By position, so that no column is left out for looking like an identifier.
  ColumnChoice choice;
  for (std::size_t column = 0; column < table.columns.size(); ++column) {
    if (table.columns[column].type == ColumnType::text) {
      throw DataError(fmt::format("{}: the column '{}' is not all numbers", table.source,
                                  table.columns[column].name));
    }
    if (!table.columns[column].is_gap()) {
      choice.inputs.push_back(table.columns[column].name);
    }
  }
  if (choice.inputs.size() < 2) {
    throw DataError(
        fmt::format("{} needs a column of the matrix and then the right-hand side", table.source));
  }
  choice.targets = {choice.inputs.back()};
  choice.inputs.pop_back();
  Dataset data = encode(table, select_columns(table, choice));
  return {std::move(data.x), data.y.col(0)};
}

}  // namespace rbfn::bench
