#include "rbfn/network/expansion.hpp"

#include <algorithm>

#include "rbfn/core/error.hpp"
#include "rbfn/linalg/products.hpp"

namespace rbfn::internal {
namespace {

KernelSum sum_of_term(const Term& term) {
  return {term.kernel, term.map.apply(term.centers), term.weights};
}

}  // namespace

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
  std::ranges::transform(expansion.terms, std::back_inserter(sums_), sum_of_term);
}

void ExpansionEvaluator::add_values(const MatrixView& u, MatrixSpan f) const {
  auto own = f.middleCols(expansion_.first_output, expansion_.outputs());
  for (std::size_t k = 0; k < sums_.size(); ++k) {
    sums_[k].add_to(expansion_.terms[k].map.apply(u), own);
  }
  expansion_.tail.add_to(u, expansion_.coefficients, own);
}

void ExpansionEvaluator::add_gradient(const MatrixView& u, Index output, MatrixSpan d_u) const {
  const Index own = output - expansion_.first_output;
  if (own < 0 || own >= expansion_.outputs()) {
    return;
  }
  for (std::size_t k = 0; k < sums_.size(); ++k) {
    const InputMap& map = expansion_.terms[k].map;
    Matrix d_z(u.rows(), map.size());
    sums_[k].gradient(map.apply(u), own, d_z);
    map.add_gradient(u, d_z, d_u);
  }
  if (expansion_.tail.degree > 0) {
    expansion_.tail.add_gradient(u, expansion_.coefficients.col(own), d_u);
  }
}

void ExpansionEvaluator::prepare_variances() const {
  const std::lock_guard lock(mutex_);
  const DeviationParameters& deviation = expansion_.deviation.value();
  if (deviation.process > 0 && !process_) {
    const Matrix& centers = expansion_.terms.front().centers;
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
  if (process_) {
    spread += deviation.process * process_->posterior_variance(kernels_on(expansion_.terms, u),
                                                               expansion_.tail.evaluate(u));
  }
  if (deviation.factor.size() > 0) {
    Matrix design(u.rows(), deviation.factor.rows());
    DesignRows(expansion_.terms, expansion_.tail)(u, design);
    spread += squared_row_norms(product(design, deviation.factor));
  }
  Matrix log_scales = Matrix::Zero(u.rows(), expansion_.outputs());
  if (const auto& term = deviation.log_scale) {
    sum_of_term(*term).add_to(term->map.apply(u), log_scales);
  }
  variances.middleCols(expansion_.first_output, expansion_.outputs()) +=
      spread.asDiagonal() * log_scales.array().exp().matrix() * deviation.variance.asDiagonal();
}

}  // namespace rbfn::internal
