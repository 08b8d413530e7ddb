#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "rbfn/data/schema.hpp"
#include "rbfn/network/encoding.hpp"
#include "rbfn/network/link.hpp"
#include "rbfn/selection/request.hpp"

namespace rbfn::internal {

/// One input as a fit sees it: its features share a scale and a width.
struct InputColumn {
  std::string name{};
  ColumnEncoding::Kind kind = ColumnEncoding::Kind::number;
  std::vector<Index> features{};
  /// For a category of several levels: the feature that numbers them from 1.
  std::optional<Index> level{};
  /// For the globe: the points lie in one region, and the features point east, north and up there.
  bool is_regional = false;

  [[nodiscard]] Index dimensions() const { return kind == ColumnEncoding::Kind::globe ? 2 : 1; }
  [[nodiscard]] bool marks_missing() const { return kind == ColumnEncoding::Kind::missing; }
};

/// What a fit makes of a table's columns before it looks at their values.
struct Columns {
  Encoding encoding{};
  std::vector<InputColumn> inputs{};
  std::vector<std::string> target_names{};
  /// An angle, a logarithm that was asked for, or the identity.
  std::vector<Link> links{};
  std::vector<Decision> decisions{};
  /// As in Preparation, once the values are known.
  Vector missing_noise{};
};

/// Throws DataError if a periodic column is not there, or holds text.
/// `fills` are those of MissingCells.
[[nodiscard]] Columns choose_columns(const Schema& schema, const Request& request,
                                     const std::map<Index, double>& fills = {});

/// For rows that come with no schema. Adjacent 0/1 columns with one 1 in each row are a category.
[[nodiscard]] Schema infer_schema(const Matrix& x, const Matrix& y);

/// If these rows of features lie in one region of the globe, turns the encoding to face it, and
/// returns true.
bool face_region(Columns& columns, const Matrix& u);

/// For each input: the standard deviation of its features together, or 0 if it is constant.
[[nodiscard]] Vector input_spreads(std::span<const InputColumn> inputs,
                                   const Vector& feature_variances);

[[nodiscard]] double skewness_of(const Eigen::ArrayXd& values);

/// For values that are not negative: their logarithms, up to a constant, by an asinh that takes 0.
[[nodiscard]] Eigen::ArrayXd soft_logarithms(const Eigen::ArrayXd& values);

/// Whether the values are not negative, and so skewed that their logarithms lie more evenly.
[[nodiscard]] bool spans_decades(const Eigen::ArrayXd& values);

}  // namespace rbfn::internal
