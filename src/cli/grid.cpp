#include "cli/grid.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "rbfn/core/error.hpp"
#include "rbfn/io/setting.hpp"
#include "rbfn/tables/cell.hpp"
#include "rbfn/tables/csv_text.hpp"
#include "rbfn/tables/text.hpp"

namespace rbfn::cli {
namespace {

constexpr Index kMostGridPoints = 1'000'000'000;

double grid_value(ColumnType type, std::string_view text) {
  if (const Cell cell = read_moment(text);
      type == ColumnType::date && cell.kind == Cell::date && cell.readings[0] == cell.readings[1]) {
    return cell.readings[0];
  }
  const double value = parse_number("grid", text);
  if (!std::isfinite(value)) {
    throw OptionError(fmt::format("grid has the value {}; values must be finite", text));
  }
  return value;
}

}  // namespace

Grid::Grid(const Schema& schema, const std::vector<std::string>& axes)
    : table_{.source = "the model", .rows = 1},
      inputs_{.schema = schema},
      axes_(schema.inputs.size()) {
  inputs_.schema.targets.clear();
  for (Variable& input : inputs_.schema.inputs) {
    input.column = table_.columns.size();
    table_.columns.push_back({.name = input.name, .type = input.type, .labels = input.categories});
  }
  Index default_count = 0;
  for (const std::string_view axis : axes) {
    if (const std::size_t equals = axis.rfind('='); equals != std::string_view::npos) {
      set_axis(axis.substr(0, equals), axis.substr(equals + 1));
    } else {
      default_count = parse_whole("grid", axis, 2, kMostGridPoints);
    }
  }
  complete_axes(default_count);
}

void Grid::set_axis(std::string_view name, std::string_view values) {
  const std::size_t index = table_.require("grid", name);
  Column& column = table_.columns[index];
  if (column.type == ColumnType::text) {
    column.labels = {std::string(values)};
    return;
  }
  const std::size_t first = values.find(':');
  const std::size_t second = values.rfind(':');
  const double from = grid_value(column.type, values.substr(0, first));
  if (first == std::string_view::npos) {
    axes_[index] = {from, from, 1};
  } else if (first == second) {
    throw OptionError(fmt::format("grid = '{}={}'; write NAME=FROM:TO:COUNT", name, values));
  } else {
    axes_[index] = {from, grid_value(column.type, values.substr(first + 1, second - first - 1)),
                    parse_whole("grid", values.substr(second + 1), 2, kMostGridPoints)};
  }
}

void Grid::complete_axes(Index default_count) {
  for (const Variable& input : inputs_.schema.inputs) {
    Range& axis = axes_[input.column];
    if (const Index labels = std::ssize(table_.columns[input.column].labels); labels > 0) {
      axis = {0, static_cast<double>(labels - 1), labels};
    } else if (axis.count == 0 && default_count > 0 && input.least < input.greatest) {
      axis = {input.least, input.greatest, default_count};
    } else if (axis.count == 0 && input.typical) {
      axis = {*input.typical, *input.typical, 1};
    } else if (axis.count == 0) {
      throw OptionError(
          fmt::format("the model knows no typical value of '{0}'; add --grid {0}=FROM:TO:COUNT or "
                      "--grid {0}=VALUE",
                      printable(input.name)));
    }
    if (axis.count > kMostGridPoints / table_.rows) {
      throw OptionError(fmt::format(
          "the grid has more points than the limit of {}; hold inputs fixed with --grid NAME=VALUE",
          kMostGridPoints));
    }
    table_.rows *= axis.count;
  }
}

void Grid::append_row(Cells& cells) const {
  CsvText csv;
  Index stride = table_.rows;
  for (std::size_t index = 0; index < axes_.size(); ++index) {
    const Column& column = table_.columns[index];
    stride /= axes_[index].count;
    const double value =
        axes_[index].at((cells.first_row + cells.rows) / stride % axes_[index].count);
    cells.values[index].push_back(value);
    if (column.type == ColumnType::text) {
      csv.cell(column.labels[static_cast<std::size_t>(value)]);
    } else if (column.type == ColumnType::date) {
      csv.cell(date_text(value));
    } else {
      csv.cell(value);
    }
  }
  cells.text.push_back(csv.str());
  ++cells.rows;
}

void Grid::read(const std::function<void(const Cells&)>& visit) const {
  const Index block = std::max<Index>(1, (1 << 16) / std::ssize(axes_));
  for (Index first = 0; first < table_.rows; first += block) {
    Cells cells{.first_row = first, .values = std::vector<std::vector<double>>(axes_.size())};
    while (cells.rows < std::min(block, table_.rows - first)) {
      append_row(cells);
    }
    visit(cells);
  }
}

}  // namespace rbfn::cli
