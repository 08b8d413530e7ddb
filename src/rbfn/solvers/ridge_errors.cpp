#include "rbfn/solvers/ridge_errors.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "rbfn/linalg/products.hpp"
#include "rbfn/solvers/tolerances.hpp"

namespace rbfn::internal {
namespace {

void add_rows(ErrorSums& sums, const MatrixView& residuals, const VectorView& leverages) {
  const Eigen::ArrayXd inflation = (1 - leverages.array()).inverse();
  const bool defined = leverages.maxCoeff() < 1 - kLeastLeverageGap;
  sums.leverage += leverages.sum();
  for (Index k = 0; k < residuals.cols(); ++k) {
    const auto r = residuals.col(k).array();
    sums.training(k) += r.square().sum();
    sums.standardized(k) += (r.square() * inflation).sum();
    sums.loo(k) +=
        defined ? (r * inflation).square().sum() : std::numeric_limits<double>::infinity();
  }
}

Matrix residuals_of(const Design& design, const DesignChunk& chunk, const Matrix& weights) {
  Matrix residuals = chunk.rows.rightCols(design.outputs);
  multiply_into(residuals, 1, -1, chunk.rows.leftCols(design.columns), weights);
  return residuals;
}

template <class Sum>
Sum total_of(std::vector<Sum> lanes) {
  for (std::size_t lane = 1; lane < lanes.size(); ++lane) {
    lanes[0] += lanes[lane];
  }
  return std::move(lanes[0]);
}

}  // namespace

std::vector<ErrorSums> spectrum_errors(const Design& design, const RidgeSpectrum& spectrum,
                                       const VectorView& lambdas) {
  const Index outputs = design.outputs;
  const Matrix coordinates = spectrum.coordinates(lambdas);
  Matrix gains(design.columns, lambdas.size());
  for (Index i = 0; i < lambdas.size(); ++i) {
    gains.col(i) = spectrum.gains(lambdas(i));
  }
  std::vector sums(lambdas.size(), std::vector(lane_count(design), ErrorSums(outputs)));
  std::vector<Matrix> rotated(lane_count(design));
  for_each_chunk(design, "choosing lambda", [&](DesignChunk& chunk) {
    Matrix& u = rotated[chunk.lane];
    u.resize(chunk.rows.rows(), design.columns);
    multiply_into(u, 0, 1, chunk.rows.leftCols(design.columns), spectrum.basis);
    Matrix fitted = product(u, coordinates);
    u = u.cwiseAbs2();
    const Matrix leverages = product(u, gains);
    for (Index i = 0; i < lambdas.size(); ++i) {
      auto residuals = fitted.middleCols(i * outputs, outputs);
      residuals = chunk.rows.rightCols(outputs) - residuals;
      add_rows(sums[i][chunk.lane], residuals, leverages.col(i));
    }
  });
  std::vector<ErrorSums> totals(sums.size());
  std::transform(sums.begin(), sums.end(), totals.begin(), total_of<ErrorSums>);
  const Vector squares = spectrum.singular_values.cwiseAbs2();
  for (Index i = 0; i < lambdas.size(); ++i) {
    totals[i].penalty =
        lambdas(i) *
        coordinates.middleCols(i * outputs, outputs).bottomRows(squares.size()).squaredNorm();
    totals[i].log_determinant = log_determinant_ratio(squares, lambdas(i));
  }
  return totals;
}

ErrorSums solution_errors(const Design& design, const Matrix& weights, const Leverages& leverages,
                          const Extras& extras, LeftOut& left_out) {
  std::vector sums(lane_count(design), ErrorSums(design.outputs));
  left_out = {Matrix(extras.kept_rows, design.outputs), Vector(extras.kept_rows)};
  for_each_chunk(design, "measuring the error", [&](DesignChunk& chunk) {
    const Matrix residuals = residuals_of(design, chunk, weights);
    const Vector h = leverages ? leverages(chunk.rows.leftCols(design.columns))
                               : Vector(Vector::Zero(residuals.rows()));
    add_rows(sums[chunk.lane], residuals, h);
    for (Index i = 0; extras.kept_rows > 0 && i < residuals.rows(); ++i) {
      const Index row = chunk.first_row + i;
      if (const Index slot = extras.slot_of ? extras.slot_of(row) : row; slot >= 0) {
        const double weight = weight_of(chunk.source.weights, i);
        left_out.residuals.row(slot) = residuals.row(i) / (std::sqrt(weight) * (1 - h(i)));
        left_out.spreads(slot) = 1 / (weight * (1 - h(i)));
      }
    }
  });
  return total_of(std::move(sums));
}

Matrix residual_correlations(const Design& design, const Matrix& weights) {
  std::vector<Matrix> sums(lane_count(design), Matrix::Zero(design.columns, design.outputs));
  for_each_chunk(design, "refining", [&](DesignChunk& chunk) {
    multiply_into(sums[chunk.lane], 1, 1, transposed(chunk.rows.leftCols(design.columns)),
                  residuals_of(design, chunk, weights));
  });
  return total_of(std::move(sums));
}

}  // namespace rbfn::internal
