#include "rbfn/selection/columns.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <map>
#include <numbers>

#include "rbfn/core/error.hpp"
#include "rbfn/core/random.hpp"
#include "rbfn/selection/thresholds.hpp"

namespace rbfn::internal {
namespace {

using Kind = ColumnEncoding::Kind;

/// In lower case, with a space around each word.
std::string words_of(std::string_view name) {
  std::string words = " ";
  for (const unsigned char letter : name) {
    words +=
        std::isalnum(letter) != 0 || letter >= 0x80 ? static_cast<char>(std::tolower(letter)) : ' ';
  }
  return words + ' ';
}

/// The only input that has one of these words in its name, and lies within the range.
const Variable* find_coordinate(const Schema& schema, std::initializer_list<std::string_view> names,
                                double least, double most) {
  std::vector<const Variable*> found;
  for (const Variable& input : schema.inputs) {
    const auto is_in_name = [&](std::string_view name) {
      return words_of(input.name).contains(name);
    };
    if (input.type == ColumnType::number && input.least >= least && input.greatest <= most &&
        input.least < input.greatest && std::ranges::any_of(names, is_in_name)) {
      found.push_back(&input);
    }
  }
  return found.size() == 1 ? found.front() : nullptr;
}

/// The period of each column that has one. A column is given by its name, or its position from 1.
std::map<const Variable*, double> given_periods(const Schema& schema, const Request& request) {
  std::map<const Variable*, double> periods;
  for (const Periodic& periodic : request.periodic) {
    // The best match so far, where the exact name beats a loose one, and that a position.
    std::pair<int, const Variable*> best{0, nullptr};
    for (const auto* list : {&schema.inputs, &schema.targets}) {
      for (const Variable& one : *list) {
        const int match = one.name == periodic.column                         ? 3
                          : words_of(one.name) == words_of(periodic.column)   ? 2
                          : std::to_string(one.column + 1) == periodic.column ? 1
                                                                              : 0;
        best = match > best.first ? std::pair(match, &one) : best;
      }
    }
    const bool is_label =
        request.task == Task::classification && best.second == schema.targets.data();
    if (best.second == nullptr || best.second->type == ColumnType::text || is_label) {
      throw DataError(
          OptionName{"periodic"},
          fmt::format(" names '{}', which is no numeric input or target", periodic.column));
    }
    periods[best.second] = periodic.period;
  }
  return periods;
}

/// A row for each level. All levels are equally far apart, or nearly so where random signs stand in
/// for too many 0/1 columns (Achlioptas 2003). The last column numbers the levels.
Matrix level_table(Index levels) {
  if (levels <= 2) {
    return Vector::LinSpaced(levels, -0.5, 0.5);
  }
  const Index size = std::min(levels, kMostLevelFeatures);
  Matrix table = Matrix::Identity(levels, size + 1);
  RandomStream random(1);
  for (double& sign : table.leftCols(levels > size ? size : 0).reshaped()) {
    sign = random.uniform() < 0.5 ? -1 : 1;
  }
  table.col(size) = Vector::LinSpaced(levels, 1, static_cast<double>(levels));
  return table;
}

Link link_for(const Variable& target, double period, const Request& request) {
  if (period > 0) {
    return {
        .kind = Link::Kind::angle, .period = period, .start = target.least < 0 ? -period / 2 : 0};
  }
  return {request.transform == Transform::log ? Link::Kind::log : Link::Kind::identity};
}

}  // namespace

Columns choose_columns(const Schema& schema, const Request& request,
                       const std::map<Index, double>& fills) {
  constexpr double kHours = 24;
  const bool chooses_scaling = !request.scale;
  const bool groups_levels =
      request.width == Request::Width::automatic && request.scale != Scale::none;
  const std::map<const Variable*, double> periods = given_periods(schema, request);
  const Variable* longitude =
      find_coordinate(schema, {" lon ", " long ", " lng ", "longitude "}, -180, 360);
  const Variable* latitude = find_coordinate(schema, {" lat ", "latitude "}, -90, 90);
  if (!request.globe || !chooses_scaling || longitude == nullptr || latitude == nullptr ||
      longitude == latitude || periods.contains(longitude) || periods.contains(latitude)) {
    longitude = latitude = nullptr;
  }

  Columns columns{.encoding = {schema.width()}};
  const auto period_of = [&](const Variable& one) {
    const bool is_clock = chooses_scaling && one.type == ColumnType::time && one.least >= 0 &&
                          one.greatest <= kHours && !periods.contains(&one);
    if (is_clock) {
      columns.decisions.push_back({one.name + " wraps at midnight", "it is a time of day"});
    }
    return is_clock ? kHours : periods.contains(&one) ? periods.at(&one) : 0;
  };
  Index features = 0;
  const auto add = [&](std::string name, ColumnEncoding encoding) {
    InputColumn& input = columns.inputs.emplace_back(InputColumn{std::move(name), encoding.kind});
    for (const Index end = features + encoding.features(); features < end; ++features) {
      input.features.push_back(features);
    }
    if (encoding.kind == Kind::category && input.features.size() > 1) {
      input.level = input.features.back();
      input.features.pop_back();
    }
    columns.encoding.columns.push_back(std::move(encoding));
  };

  std::map<const Variable*, Index> first_columns;
  for (Index first = 0; const Variable& input : schema.inputs) {
    first_columns[&input] = std::exchange(first, first + input.width());
  }
  for (const auto& [input, first] : first_columns) {
    if (input == longitude) {
      const std::string name = input->name + " and " + latitude->name;
      // In degrees of arc.
      add(name, {Kind::globe, first, first_columns.at(latitude), 0,
                 Matrix::Identity(3, 3) * (180 / std::numbers::pi)});
      columns.decisions.push_back(
          {name + " on the sphere", "their names and ranges say so; no-globe leaves them flat"});
    } else if (input->type == ColumnType::text && groups_levels) {
      add(input->name, {Kind::category, first, 0, 0, level_table(input->width())});
    } else if (const double period = period_of(*input); period > 0) {
      add(input->name, {Kind::angle, first, 0, period});
    } else {
      for (Index level = 0; input != latitude && level < input->width(); ++level) {
        add(input->name, {Kind::number, first + level});
      }
    }
  }
  const std::vector<std::string> names =
      fills.empty() ? std::vector<std::string>() : schema.input_names();
  for (const auto& [column, fill] : fills) {
    add("whether " + names.at(column) + " is missing",
        {.kind = Kind::missing, .column = column, .fill = fill});
  }
  if (fills.empty() && std::ranges::count(columns.inputs, Kind::number, &InputColumn::kind) ==
                           columns.encoding.inputs) {
    columns.encoding.columns.clear();
  }
  for (const Variable& target : schema.targets) {
    columns.target_names.push_back(target.name);
    columns.links.push_back(
        request.task == Task::regression ? link_for(target, period_of(target), request) : Link());
  }
  return columns;
}

Schema infer_schema(const Matrix& x, const Matrix& y) {
  Schema schema = numbered_schema(x.cols(), y.cols());
  for (Index target = 0; target < y.cols(); ++target) {
    schema.targets[target].least = y.col(target).minCoeff();
  }
  std::vector<Variable> inputs;
  for (Index first = 0; first < x.cols(); first += inputs.back().width()) {
    Variable& input = inputs.emplace_back(schema.inputs[first]);
    Eigen::ArrayXd ones = Eigen::ArrayXd::Zero(x.rows());
    Index end = first;
    while (end < x.cols() && ones.minCoeff() == 0 &&
           (x.col(end).array() == 0 || x.col(end).array() == 1).all()) {
      ones += x.col(end++).array();
    }
    if (end > first + 1 && (ones == 1).all()) {
      input.type = ColumnType::text;
      input.categories.resize(end - first);
    }
  }
  schema.inputs = std::move(inputs);
  return schema;
}

bool face_region(Columns& columns, const Matrix& u) {
  const auto globe = std::ranges::find(columns.inputs, Kind::globe, &InputColumn::kind);
  if (globe == columns.inputs.end()) {
    return false;
  }
  const Matrix points = u(Eigen::indexing::all, globe->features).rowwise().normalized();
  const Eigen::Vector3d up = points.colwise().mean().normalized();
  if (!(points.lazyProduct(up).minCoeff() > kLeastRegionCosine)) {
    return false;
  }
  const double longitude = std::atan2(up(1), up(0));
  const double from_axis = std::hypot(up(0), up(1));
  Matrix frame(3, 3);
  frame << -std::sin(longitude), -up(2) * std::cos(longitude), up(0), std::cos(longitude),
      -up(2) * std::sin(longitude), up(1), 0, from_axis, up(2);
  Matrix& table = columns.encoding.columns[globe - columns.inputs.begin()].table;
  table = table.lazyProduct(frame).eval();
  globe->is_regional = true;
  return true;
}

Vector input_spreads(std::span<const InputColumn> inputs, const Vector& feature_variances) {
  Vector spreads(std::ssize(inputs));
  std::ranges::transform(inputs, spreads.begin(), [&](const InputColumn& input) {
    return std::sqrt(feature_variances(input.features).sum() /
                     static_cast<double>(input.dimensions()));
  });
  return spreads;
}

double skewness_of(const Eigen::ArrayXd& values) {
  const Eigen::ArrayXd offsets = values - values.mean();
  return offsets.cube().mean() / std::pow(offsets.square().mean(), 1.5);
}

Eigen::ArrayXd soft_logarithms(const Eigen::ArrayXd& values) {
  return (values * (kLogarithmReach / (values > 0).select(values, HUGE_VAL).minCoeff())).asinh();
}

bool spans_decades(const Eigen::ArrayXd& values) {
  const double skewness = skewness_of(values);
  return values.minCoeff() >= 0 && skewness > kLeastSkewness &&
         2 * std::abs(skewness_of(soft_logarithms(values))) < skewness;
}

}  // namespace rbfn::internal
