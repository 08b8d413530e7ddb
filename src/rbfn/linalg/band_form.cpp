#include "rbfn/linalg/band_form.hpp"

#include <algorithm>
#include <limits>

#include "rbfn/linalg/lapack.hpp"
#include "rbfn/linalg/products.hpp"

namespace rbfn::internal {

BandForm::BandForm(MatrixSpan lower) {
  Index n = lower.rows();
  // A narrow band is quicker to solve with. A wide one passes less often over a matrix that has
  // outgrown the cache.
  const Index width = n < 1200 ? 16 : 32;
  const double rounding = 2 * std::numeric_limits<double>::epsilon() * symmetric_norm(lower);
  // Each step clears some columns below the band. The last has fewer rows than columns, so it
  // factors the first columns and only reflects the others.
  for (Index first = 0; n - first - width > 1; first += width) {
    // A wide kernel has a low numerical rank, and what is left of it is rounding.
    if (lower.diagonal().tail(n - first).lpNorm<1>() < rounding) {
      n = first + width;
      break;
    }
    const Index below = n - first - width;
    const Index factored = std::min(width, below);
    auto panel = lower.block(first + width, first, below, width);
    const ThinQr& step = steps_.emplace_back(panel.leftCols(factored));
    panel.topLeftCorner(factored, factored) = step.r;
    step.apply_transposed(panel.rightCols(width - factored));
    step.transform_symmetric(lower.bottomRightCorner(below, below));
  }
  band_.setZero(width + 1, n);
  for (Index j = 0; j < n; ++j) {
    const Index count = std::min(band_.rows(), n - j);
    band_.col(j).head(count) = lower.col(j).segment(j, count);
  }
}

void BandForm::apply(MatrixSpan b) const {
  std::for_each(steps_.rbegin(), steps_.rend(),
                [&](const ThinQr& step) { step.apply(b.bottomRows(step.v.rows())); });
}

void BandForm::apply_transposed(MatrixSpan b) const {
  for (const ThinQr& step : steps_) {
    step.apply_transposed(b.bottomRows(step.v.rows()));
  }
}

std::optional<Matrix> BandForm::solve_shifted(double shift, Matrix b) const {
  const Index rest = b.rows() - band_.cols();
  if (rest > 0 && !(shift > 0)) {
    return std::nullopt;
  }
  b.bottomRows(rest) /= shift;
  Matrix band = band_;
  band.row(0).array() += shift;
  const BlasScope scope;
  if (LAPACKE_dpbsv_work(LAPACK_COL_MAJOR, 'L', band.cols(), band.rows() - 1, b.cols(), band.data(),
                         stride_of(band), b.data(), stride_of(b)) != 0) {
    return std::nullopt;
  }
  return b;
}

}  // namespace rbfn::internal
