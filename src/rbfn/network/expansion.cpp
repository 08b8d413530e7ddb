#include "rbfn/network/expansion.hpp"

#include <algorithm>

#include "rbfn/core/error.hpp"
#include "rbfn/linalg/products.hpp"

namespace rbfn::internal {

std::vector<KernelOnPoints> kernels_on(std::span<const Term> terms, const MatrixView& u) {
  std::vector<KernelOnPoints> kernels;
  for (const Term& term : terms) {
    kernels.push_back({term.kernel, term.map.apply(u), term.amplitude});
  }
  return kernels;
}

DesignRows::DesignRows(std::span<const Term> terms, PolynomialTail tail) : tail_(std::move(tail)) {
  for (const Term& term : terms) {
    centers_.emplace_back(term.map, KernelOnPoints{term.kernel, term.map.apply(term.centers)});
  }
}

void DesignRows::operator()(const MatrixView& u, MatrixSpan design) const {
  Index first = tail_.terms();
  design.leftCols(first) = tail_.evaluate(u);
  for (const auto& [map, centers] : centers_) {
    fill_kernel(centers.kernel, map.apply(u), centers.points,
                design.middleCols(first, centers.points.rows()));
    first += centers.points.rows();
  }
}

ExpansionEvaluator::ExpansionEvaluator(const Expansion& expansion) : expansion_(expansion) {
  for (const Term& term : expansion.terms) {
    sums_.emplace_back(term);
  }
  if (!expansion.cells.empty()) {
    cells_.emplace(expansion);
  }
  if (expansion.deviation && expansion.deviation->log_scale) {
    log_scale_.emplace(*expansion.deviation->log_scale);
  }
}

Index ExpansionEvaluator::block_rows() const {
  // Several rows should share each cell's centres while those are in the cache.
  constexpr Index kCellBlock = 1024;
  return cells_ ? kCellBlock : sums_.front().block_rows();
}

void ExpansionEvaluator::add_values(const MatrixView& u, MatrixSpan f) const {
  auto own = f.middleCols(expansion_.first_output, expansion_.outputs());
  for (const TermSum& sum : sums_) {
    sum.add_to(u, own);
  }
  if (cells_) {
    cells_->add_to(u, own);
  }
  expansion_.tail.add_to(u, expansion_.coefficients, own);
}

void ExpansionEvaluator::add_gradient(const MatrixView& u, Index output, MatrixSpan d_u) const {
  const Index own = output - expansion_.first_output;
  if (own < 0 || own >= expansion_.outputs()) {
    return;
  }
  for (const TermSum& sum : sums_) {
    sum.add_gradient(u, own, d_u);
  }
  if (cells_) {
    cells_->add_gradient(u, own, d_u);
  }
  if (expansion_.tail.degree > 0) {
    expansion_.tail.add_gradient(u, expansion_.coefficients.col(own), d_u);
  }
}

void ExpansionEvaluator::prepare_variances() const {
  const std::lock_guard lock(mutex_);
  const DeviationParameters& deviation = expansion_.deviation.value();
  const Term& main = expansion_.terms.front();
  const Matrix& centers = main.centers;
  sums_.front().prepare();
  if (deviation.local && !local_process_) {
    local_process_.emplace(PointCovariance{
        main.kernel, spatial_points(main.map, centers),
        deviation.lambda * all_weights(deviation.row_weights, centers.rows()).cwiseInverse()});
  }
  if (deviation.process > 0 && !deviation.local && !process_) {
    KernelSystem system(kernels_on(expansion_.terms, centers), expansion_.tail.evaluate(centers),
                        deviation.row_weights);
    if (!system.factor(deviation.lambda)) {
      throw NumericalError(
          "the kernel matrix is too ill-conditioned for deviations; fit with a larger lambda");
    }
    process_ = std::move(system);
  }
}

void ExpansionEvaluator::add_variances(const MatrixView& u, MatrixSpan variances) const {
  prepare_variances();
  const DeviationParameters& deviation = expansion_.deviation.value();
  Vector spread = Vector::Constant(u.rows(), deviation.noise);
  if (deviation.feature_noise.size() > 0) {
    spread += product(u, deviation.feature_noise);
  }
  if (process_) {
    spread += deviation.process * process_->posterior_variance(kernels_on(expansion_.terms, u),
                                                               expansion_.tail.evaluate(u));
  }
  if (local_process_) {
    spread += deviation.process *
              local_process_->posterior_variance(spatial_points(expansion_.terms.front().map, u));
  }
  if (deviation.factor.size() > 0) {
    Matrix design(u.rows(), deviation.factor.rows());
    DesignRows(expansion_.terms, expansion_.tail)(u, design);
    spread += squared_row_norms(product(design, deviation.factor));
  }
  Matrix log_scales = Matrix::Zero(u.rows(), expansion_.outputs());
  if (log_scale_) {
    log_scale_->add_to(u, log_scales);
  }
  variances.middleCols(expansion_.first_output, expansion_.outputs()) +=
      spread.asDiagonal() * log_scales.array().exp().matrix() * deviation.variance.asDiagonal();
}

}  // namespace rbfn::internal
