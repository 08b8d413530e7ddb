#include "rbfn/network/encoding.hpp"

#include <algorithm>
#include <numbers>

#include "rbfn/linalg/products.hpp"

namespace rbfn {
namespace {

using Kind = ColumnEncoding::Kind;

constexpr double kDegree = std::numbers::pi / 180;

/// Values a whole period apart give the same bits, so that their rows count as repeats.
Eigen::ArrayXd radians_of(const VectorView& values, double period) {
  return values.unaryExpr([&](double value) {
    return 2 * std::numbers::pi * (value - period * std::floor(value / period + 0.5)) / period;
  });
}

Matrix unit_vectors(const VectorView& longitude, const VectorView& latitude) {
  const Eigen::ArrayXd east = radians_of(longitude, 360);
  const Eigen::ArrayXd from_axis =
      (latitude.array().abs() == 90).select(0, (kDegree * latitude.array()).cos());
  Matrix vectors(longitude.size(), 3);
  vectors << from_axis * east.cos(), from_axis * east.sin(), (kDegree * latitude.array()).sin();
  return vectors;
}

}  // namespace

Index ColumnEncoding::features() const {
  return kind == Kind::number || kind == Kind::missing ? 1 : kind == Kind::angle ? 2 : table.cols();
}

Index Encoding::features() const {
  Index count = is_identity() ? inputs : 0;
  for (const ColumnEncoding& column : columns) {
    count += column.features();
  }
  return count;
}

Index Encoding::input_of(Index feature) const {
  for (const ColumnEncoding& column : columns) {
    feature -= column.features();
    if (feature < 0) {
      return column.column;
    }
  }
  return feature;
}

bool Encoding::admits_missing() const {
  return std::ranges::count(columns, Kind::missing, &ColumnEncoding::kind) > 0;
}

Matrix Encoding::filled(Matrix x) const {
  for (const ColumnEncoding& one : columns) {
    if (auto values = x.col(one.column).array(); one.kind == Kind::missing) {
      values = values.isNaN().select(one.fill, values);
    }
  }
  return x;
}

Matrix Encoding::apply(const MatrixView& given) const {
  if (is_identity()) {
    return given;
  }
  const Matrix copy = admits_missing() ? filled(given) : Matrix();
  const MatrixView x = admits_missing() ? MatrixView(copy) : given;
  Matrix u(x.rows(), features());
  for (Index first = 0; const ColumnEncoding& one : columns) {
    auto part = u.middleCols(first, one.features());
    first += one.features();
    switch (one.kind) {
      case Kind::number:
        part = x.col(one.column);
        break;
      case Kind::category:
        multiply_into(part, 0, 1, x.middleCols(one.column, one.table.rows()), one.table);
        break;
      case Kind::angle:
        part << radians_of(x.col(one.column), one.period).cos(),
            radians_of(x.col(one.column), one.period).sin();
        part *= one.period / (2 * std::numbers::pi);
        break;
      case Kind::globe:
        part = unit_vectors(x.col(one.column), x.col(one.latitude)).lazyProduct(one.table);
        break;
      case Kind::missing:
        part = given.col(one.column).array().isNaN().cast<double>();
        break;
    }
  }
  return u;
}

Matrix Encoding::gradient(const MatrixView& given, const MatrixView& d_u) const {
  if (is_identity()) {
    return d_u;
  }
  const Matrix x = filled(given);
  Matrix d_x = Matrix::Zero(x.rows(), inputs);
  for (Index first = 0; const ColumnEncoding& one : columns) {
    const auto part = d_u.middleCols(first, one.features());
    first += one.features();
    switch (one.kind) {
      case Kind::number:
        d_x.col(one.column) += part;
        break;
      case Kind::category:
        multiply_into(d_x.middleCols(one.column, one.table.rows()), 1, 1, part,
                      transposed(one.table));
        break;
      case Kind::angle: {
        const Eigen::ArrayXd angle = radians_of(x.col(one.column), one.period);
        d_x.col(one.column).array() +=
            part.col(1).array() * angle.cos() - part.col(0).array() * angle.sin();
        break;
      }
      case Kind::globe: {
        // A quarter turn of either angle gives the direction in which it moves the point.
        const Eigen::ArrayXd longitude = x.col(one.column);
        const Eigen::ArrayXd latitude = x.col(one.latitude);
        const Matrix d_vector = kDegree * part.lazyProduct(one.table.transpose());
        const Matrix east = (kDegree * latitude).cos().matrix().asDiagonal() *
                            unit_vectors(longitude + 90, 0 * latitude);
        d_x.col(one.column) += d_vector.cwiseProduct(east).rowwise().sum();
        d_x.col(one.latitude) +=
            d_vector.cwiseProduct(unit_vectors(longitude, latitude + 90)).rowwise().sum();
        break;
      }
      case Kind::missing:
        break;
    }
  }
  return given.array().isNaN().select(0, d_x);
}

}  // namespace rbfn
