#include "rbfn/network/link.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace rbfn {

constexpr double kTurn = 2 * std::numbers::pi;

Matrix Link::outputs_for(const VectorView& targets) const {
  Matrix f(targets.size(), outputs());
  if (kind == Kind::angle) {
    f << (targets.array() * (kTurn / period)).cos(), (targets.array() * (kTurn / period)).sin();
  } else if (kind == Kind::log) {
    f = targets.array().log();
  } else {
    f = targets;
  }
  return f;
}

Vector Link::apply(const MatrixView& f) const {
  Vector targets = f.col(0);
  if (kind == Kind::angle) {
    targets = f.col(1).binaryExpr(f.col(0), [&](double sine, double cosine) {
      const double turns = std::atan2(sine, cosine) / kTurn - start / period;
      return start + period * (turns - std::floor(turns));
    });
  } else if (kind == Kind::log) {
    targets = factor * targets.array().exp();
  }
  return targets.unaryExpr([&](double value) {
    return std::min(std::max(value, floor.value_or(value)), ceiling.value_or(HUGE_VAL));
  });
}

Matrix Link::derivatives(const MatrixView& f) const {
  Matrix d_f = Matrix::Ones(f.rows(), outputs());
  if (kind == Kind::angle) {
    const Eigen::ArrayXd scales = period / kTurn / f.rowwise().squaredNorm().array().max(1e-300);
    d_f << -scales * f.col(1).array(), scales * f.col(0).array();
  } else if (kind == Kind::log) {
    d_f = factor * f.array().exp();
  }
  return d_f;
}

Matrix differences(std::span<const Link> links, const MatrixView& a, const MatrixView& b) {
  Matrix gaps = a - b;
  for (Index target = 0; const Link& link : links) {
    if (auto own = gaps.col(target++); link.kind == Link::Kind::angle) {
      own = own.unaryExpr([&](double gap) { return std::remainder(gap, link.period); });
    }
  }
  return gaps;
}

Index output_count(std::span<const Link> links) {
  return std::ranges::fold_left(links, Index{0},
                                [](Index sum, const Link& link) { return sum + link.outputs(); });
}

Matrix outputs_for(std::span<const Link> links, const MatrixView& targets) {
  Matrix f(targets.rows(), output_count(links));
  for (Index target = 0, first = 0; const Link& link : links) {
    f.middleCols(first, link.outputs()) = link.outputs_for(targets.col(target++));
    first += link.outputs();
  }
  return f;
}

Matrix apply_links(std::span<const Link> links, const MatrixView& f) {
  Matrix targets(f.rows(), std::ssize(links));
  for (Index target = 0, first = 0; const Link& link : links) {
    targets.col(target++) = link.apply(f.middleCols(first, link.outputs()));
    first += link.outputs();
  }
  return targets;
}

}  // namespace rbfn
