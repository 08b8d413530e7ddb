#include "rbfn/centers/forward_selection.hpp"

#include <algorithm>
#include <limits>

#include "rbfn/core/parallel.hpp"
#include "rbfn/linalg/products.hpp"
#include "rbfn/linalg/qr.hpp"

namespace rbfn::internal {
namespace {

/// Takes `direction` (of length 1, or empty) out of the candidates, and returns by how much each
/// would then lower the error; -1 for those that the chosen columns already span.
Vector deflate_and_score(MatrixSpan candidates, const Vector& direction,
                         const MatrixView& residuals, const Vector& least_norms) {
  Vector gains(candidates.cols());
  // A block stays in the cache through its three passes.
  const Index block = std::max<Index>(4, (1 << 15) / candidates.rows());
  parallel_blocks(candidates.cols(), block, [&](Index first, Index size) {
    auto columns = candidates.middleCols(first, size);
    if (direction.size() > 0) {
      remove_direction(direction, columns);
    }
    const Eigen::ArrayXd norms = columns.colwise().squaredNorm();
    gains.segment(first, size) =
        (norms > least_norms.segment(first, size).array())
            .select(squared_row_norms(product(transposed(columns), residuals)).array() / norms, -1);
  });
  return gains;
}

/// Replaces both by the columns of R in [candidates residuals] = QR, which have the same inner
/// products in fewer rows.
void compress_rows(Matrix& candidates, Matrix& residuals) {
  const Index width = candidates.cols() + residuals.cols();
  Matrix triangle = Matrix::Zero(width, width);
  for (Index first = 0; first < candidates.rows(); first += 2048) {
    Matrix rows(std::min<Index>(2048, candidates.rows() - first), width);
    rows << candidates.middleRows(first, rows.rows()), residuals.middleRows(first, rows.rows());
    absorb_rows(triangle, rows);
  }
  candidates = triangle.leftCols(candidates.cols());
  residuals = triangle.rightCols(residuals.cols());
}

}  // namespace

ForwardSelection forward_selection(Matrix candidates, const MatrixView& fixed, Matrix y,
                                   const ForwardOptions& options) {
  // What is left of a column below this share of its squared length is mostly rounding.
  constexpr double kLeastShare = 1e-20;
  const Vector least_norms = kLeastShare * candidates.colwise().squaredNorm();
  const Index rows = y.rows() - fixed.cols();
  const ThinQr qr(fixed);
  qr.apply_transposed(candidates);
  qr.apply_transposed(y);
  candidates.topRows(fixed.cols()).setZero();
  y.topRows(fixed.cols()).setZero();

  ForwardSelection selection{{}, !options.squared_error_goal};
  Vector direction;
  double least_gcv = std::numeric_limits<double>::infinity();
  Index kept = 0;
  for (Index count = 1; count <= std::min(options.most_columns, rows); ++count) {
    Index best = 0;
    if (deflate_and_score(candidates, direction, y, least_norms).maxCoeff(&best) < 0) {
      break;
    }
    // By now the passes have cost as much as the QR that makes the rest of them cheaper.
    if (count == 1 + candidates.cols() / 32 &&
        candidates.rows() > 2 * (candidates.cols() + y.cols())) {
      compress_rows(candidates, y);
    }
    selection.columns.push_back(best);
    direction = candidates.col(best).normalized();
    candidates.col(best).setZero();
    remove_direction(direction, y);
    const double error = y.squaredNorm();
    if (options.squared_error_goal) {
      kept = count;
      selection.reached_goal = error <= *options.squared_error_goal;
      if (selection.reached_goal) {
        break;
      }
      continue;
    }
    // A column that was picked for its fit costs more than one degree of freedom; 3 is the usual
    // charge in adaptive splines. With 1, GCV keeps falling on pure noise.
    const auto slack = static_cast<double>(rows - 3 * count);
    if (slack > 0 && error / (slack * slack) < least_gcv) {
      least_gcv = error / (slack * slack);
      kept = count;
    } else if (count > kept + 10 + kept / 10) {
      break;
    }
  }
  selection.columns.resize(std::max<Index>(kept, 1));
  return selection;
}

}  // namespace rbfn::internal
