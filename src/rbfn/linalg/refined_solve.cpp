#include "rbfn/linalg/refined_solve.hpp"

#include <cmath>
#include <limits>

#include "rbfn/core/large_matrix.hpp"
#include "rbfn/core/parallel.hpp"
#include "rbfn/linalg/cholesky.hpp"
#include "rbfn/linalg/products.hpp"

namespace rbfn::internal {
namespace {

/// An approximate inverse of A, from a factor in single precision.
class SingleFactor {
 public:
  SingleFactor(const MatrixView& lower, double norm)
      : factor_(large_matrix<Eigen::MatrixXf>(lower.rows(), lower.rows())), norm_(norm) {
    const Index n = lower.rows();
    parallel_blocks(n, 64, [&](Index first, Index size) {
      for (Index j = first; j < first + size; ++j) {
        factor_.col(j).tail(n - j) = (lower.col(j).tail(n - j) * (1 / norm)).cast<float>();
      }
    });
    usable_ = cholesky(factor_);
  }

  [[nodiscard]] bool usable() const { return usable_; }

  [[nodiscard]] Vector solve(const Vector& b) const {
    const double size = b.norm();
    Eigen::VectorXf x = (b / size).cast<float>();
    cholesky_solve(factor_, x);
    return x.cast<double>() * (size / norm_);
  }

 private:
  Eigen::MatrixXf factor_;
  double norm_;
  bool usable_ = false;
};

std::optional<Vector> conjugate_gradients(const MatrixView& lower, double norm,
                                          const SingleFactor& factor, Vector residual) {
  // Beyond this many steps, a factor in double would have been cheaper.
  const Index most_steps = 10 + lower.rows() / 250;
  // The residual that a backward stable solve leaves.
  const double tolerance = std::numeric_limits<double>::epsilon() * norm / 8;
  Vector x = Vector::Zero(residual.size());
  Vector direction = x;
  double previous = 1;
  for (Index step = 0; step < most_steps; ++step) {
    if (residual.norm() <= tolerance * x.norm()) {
      return x;
    }
    const Vector guess = factor.solve(residual);
    const double alignment = guess.dot(residual);
    direction = guess + alignment / previous * direction;
    previous = alignment;
    const Vector image = symmetric_product(lower, direction);
    const double length = alignment / direction.dot(image);
    x += length * direction;
    residual -= length * image;
  }
  return std::nullopt;
}

}  // namespace

std::optional<RefinedSolution> refined_solve(const MatrixView& lower, const MatrixView& b) {
  const double norm = symmetric_norm(lower);
  const SingleFactor factor(lower, norm);
  if (!factor.usable()) {
    return std::nullopt;
  }
  const Vector probe = condition_probe(lower.rows());
  RefinedSolution solution{Matrix(b.rows(), b.cols()),
                           least_eigenvalue(probe, factor.solve(probe))};
  for (Index k = 0; k < b.cols(); ++k) {
    const std::optional<Vector> x = conjugate_gradients(lower, norm, factor, b.col(k));
    if (!x) {
      return std::nullopt;
    }
    solution.x.col(k) = *x;
  }
  return solution;
}

}  // namespace rbfn::internal
