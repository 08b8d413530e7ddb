#include "reference/solvers.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <vector>

#include "rbfn/linalg/lapack.hpp"
#include "rbfn/solvers/ridge.hpp"
#include "rbfn/solvers/ridge_path.hpp"

namespace rbfn::reference {
namespace {

constexpr int kByColumn = LAPACK_COL_MAJOR;
constexpr double kRoundoff = std::numeric_limits<double>::epsilon();

Vector weights_or_nan(lapack_int info, const VectorView& weights) {
  return info == 0 ? Vector(weights) : Vector::Constant(weights.size(), std::nan(""));
}

Vector times(CBLAS_TRANSPOSE form, const MatrixView& a, const VectorView& x) {
  Vector result = Vector::Zero(form == CblasTrans ? a.cols() : a.rows());
  cblas_dgemv(CblasColMajor, form, a.rows(), a.cols(), 1, a.data(), stride_of(a), x.data(), 1, 0,
              result.data(), 1);
  return result;
}

/// The lower triangle of A'A.
Matrix normal_matrix(const MatrixView& a) {
  Matrix gram = Matrix::Zero(a.cols(), a.cols());
  cblas_dsyrk(CblasColMajor, CblasLower, CblasTrans, a.cols(), a.rows(), 1, a.data(), stride_of(a),
              0, gram.data(), gram.rows());
  return gram;
}

Vector solve_normal(Solver solver, Matrix gram, Vector b, double lambda) {
  const auto m = static_cast<lapack_int>(b.size());
  gram.diagonal().array() += lambda;
  std::vector<lapack_int> pivots(m);
  if (solver == Solver::llt) {
    return weights_or_nan(LAPACKE_dposv(kByColumn, 'L', m, 1, gram.data(), m, b.data(), m), b);
  }
  if (solver == Solver::ldlt) {
    return weights_or_nan(
        LAPACKE_dsysv(kByColumn, 'L', m, 1, gram.data(), m, pivots.data(), b.data(), m), b);
  }
  gram.triangularView<Eigen::StrictlyUpper>() = gram.transpose();
  if (const lapack_int info = LAPACKE_dgetrf(kByColumn, m, m, gram.data(), m, pivots.data())) {
    return weights_or_nan(info, b);
  }
  if (solver == Solver::lu) {
    return weights_or_nan(
        LAPACKE_dgetrs(kByColumn, 'N', m, 1, gram.data(), m, pivots.data(), b.data(), m), b);
  }
  const lapack_int info = LAPACKE_dgetri(kByColumn, m, gram.data(), m, pivots.data());
  return weights_or_nan(info, times(CblasNoTrans, gram, b));
}

Vector solve_pivoted(Matrix a, Vector b, double cutoff) {
  const auto n = static_cast<lapack_int>(a.rows());
  const auto m = static_cast<lapack_int>(a.cols());
  std::vector<lapack_int> order(m);
  Vector tau(m);
  require_success("dgeqp3", LAPACKE_dgeqp3(kByColumn, n, m, a.data(), n, order.data(), tau.data()));
  require_success(
      "dormqr", LAPACKE_dormqr(kByColumn, 'L', 'T', n, 1, m, a.data(), n, tau.data(), b.data(), n));
  const Index rank = (a.diagonal().array().abs() > cutoff * std::abs(a(0, 0))).count();
  cblas_dtrsv(CblasColMajor, CblasUpper, CblasNoTrans, CblasNonUnit, rank, a.data(), n, b.data(),
              1);
  Vector weights = Vector::Zero(m);
  for (Index j = 0; j < rank; ++j) {
    weights(order[j] - 1) = b(j);
  }
  return weights;
}

/// Ridge as the least-squares problem [A; sqrt(lambda) I] w = [y; 0].
Vector solve_stacked(Solver solver, const MatrixView& a, const VectorView& y, double lambda,
                     double cutoff) {
  const auto m = static_cast<lapack_int>(a.cols());
  const auto n = static_cast<lapack_int>(a.rows() + (lambda > 0 ? m : 0));
  Matrix stacked = Matrix::Zero(n, m);
  stacked.topRows(a.rows()) = a;
  stacked.bottomRows(n - a.rows()).diagonal().setConstant(std::sqrt(lambda));
  Vector b = Vector::Zero(n);
  b.head(y.size()) = y;
  if (solver == Solver::pivoted_qr) {
    return solve_pivoted(std::move(stacked), std::move(b), cutoff);
  }

  lapack_int rank = 0;
  lapack_int info = 0;
  if (solver == Solver::householder_qr) {
    info = LAPACKE_dgels(kByColumn, 'N', n, m, 1, stacked.data(), n, b.data(), n);
  } else if (solver == Solver::cod) {
    std::vector<lapack_int> order(m);
    info = LAPACKE_dgelsy(kByColumn, n, m, 1, stacked.data(), n, b.data(), n, order.data(), cutoff,
                          &rank);
  } else {
    Vector values(m);
    info =
        LAPACKE_dgelss(kByColumn, n, m, 1, stacked.data(), n, b.data(), n, values.data(), 0, &rank);
  }
  return weights_or_nan(info, b.head(m));
}

/// [R, Q'y] of A = QR: the same problem with as many rows as columns.
Matrix reduce_rows(const MatrixView& a, const VectorView& y) {
  Matrix joined(a.rows(), a.cols() + 1);
  joined << a, y;
  Vector tau(joined.cols());
  require_success("dgeqrf", LAPACKE_dgeqrf(kByColumn, joined.rows(), joined.cols(), joined.data(),
                                           joined.rows(), tau.data()));
  return joined.topRows(a.cols()).triangularView<Eigen::Upper>();
}

Vector conjugate_gradients(const MatrixView& a, const VectorView& y, double lambda) {
  // In exact arithmetic one step for each column is enough; rounding may need many more.
  const Index most_steps = std::min<Index>(20 * a.cols(), 500);
  constexpr double kTolerance = 1e-14;
  Vector weights = Vector::Zero(a.cols());
  Vector residual = y;
  Vector descent = times(CblasTrans, a, residual);
  Vector direction = descent;
  const double enough = kTolerance * descent.norm();
  for (Index step = 0; step < most_steps && descent.norm() > enough; ++step) {
    const double before = descent.squaredNorm();
    const Vector image = times(CblasNoTrans, a, direction);
    const double length = before / (image.squaredNorm() + lambda * direction.squaredNorm());
    weights += length * direction;
    residual -= length * image;
    descent = times(CblasTrans, a, residual) - lambda * weights;
    direction = descent + descent.squaredNorm() / before * direction;
  }
  return weights;
}

template <class SolveOne>
Matrix for_each_lambda(Index columns, const VectorView& lambdas, const SolveOne& solve_one) {
  Matrix weights(columns, lambdas.size());
  for (Index k = 0; k < lambdas.size(); ++k) {
    weights.col(k) = solve_one(lambdas(k));
  }
  return weights;
}

Matrix solve_eigen_path(const MatrixView& a, const VectorView& y, const VectorView& lambdas,
                        double cutoff) {
  const auto m = static_cast<lapack_int>(a.cols());
  Matrix vectors = normal_matrix(a);
  Vector values(m);
  require_success("dsyevd",
                  LAPACKE_dsyevd(kByColumn, 'V', 'L', m, vectors.data(), m, values.data()));
  const Vector projections = times(CblasTrans, vectors, times(CblasTrans, a, y));
  return for_each_lambda(m, lambdas, [&](double lambda) {
    const Eigen::ArrayXd shifted = values.array() + lambda;
    const Vector scaled =
        (shifted > cutoff * values(m - 1)).select(projections.array() / shifted, 0);
    return times(CblasNoTrans, vectors, scaled);
  });
}

}  // namespace

Matrix solve(Solver solver, const MatrixView& a, const VectorView& y, const VectorView& lambdas) {
  if (solver == Solver::automatic) {
    return lambdas.size() == 1 ? ridge(a, y, lambdas(0)) : ridge_each(a, y, lambdas);
  }
  if (solver == Solver::svd) {
    return RidgePath(a, y).weights(lambdas);
  }

  std::optional<BlasScope> one_thread;
  if (a.size() < kLeastThreadedSize) {
    one_thread.emplace();
  }
  const Index m = a.cols();
  const double cutoff = kRoundoff * static_cast<double>(a.rows());
  switch (solver) {
    case Solver::inverse:
    case Solver::lu:
    case Solver::llt:
    case Solver::ldlt: {
      const Matrix gram = normal_matrix(a);
      const Vector b = times(CblasTrans, a, y);
      return for_each_lambda(m, lambdas,
                             [&](double lambda) { return solve_normal(solver, gram, b, lambda); });
    }
    case Solver::eigen_path:
      return solve_eigen_path(a, y, lambdas, cutoff);
    case Solver::cg:
      return for_each_lambda(m, lambdas,
                             [&](double lambda) { return conjugate_gradients(a, y, lambda); });
    default:
      if (lambdas.size() == 1) {
        return solve_stacked(solver, a, y, lambdas(0), cutoff);
      }
      const Matrix reduced = reduce_rows(a, y);
      return for_each_lambda(m, lambdas, [&](double lambda) {
        return solve_stacked(solver, reduced.leftCols(m), reduced.col(m), lambda, cutoff);
      });
  }
}

}  // namespace rbfn::reference
