#include "plot/figures.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "rbfn/tables/csv_text.hpp"
#include "rbfn/tables/text.hpp"

namespace rbfn::plot {

Figure confusion_figure(const Confusion& confusion, const std::vector<std::string>& labels) {
  CsvText cells;
  cells.row("actual", "predicted", "count");
  for (Index actual = 0; actual < confusion.rows(); ++actual) {
    for (Index predicted = 0; predicted < confusion.cols(); ++predicted) {
      cells.row(actual, predicted, confusion(actual, predicted));
    }
  }
  Figure figure{.script = "confusion",
                .tables = {{"data", cells.str()}},
                .texts = {{"xlabel", "predicted"}, {"ylabel", "actual"}},
                .numbers = {{"classes", static_cast<double>(labels.size())},
                            {"most", static_cast<double>(confusion.maxCoeff())}}};
  // As variables, since gnuplot's CSV reader does not keep every text as it is.
  for (std::size_t index = 0; index < labels.size(); ++index) {
    figure.texts["label" + std::to_string(index)] = tic_label(labels[index]);
  }
  return figure;
}

Figure predicted_actual_figure(const VectorView& actual, const VectorView& predicted,
                               const std::string& target, const VectorView& bad, bool logarithmic) {
  CsvText points;
  points.row("actual", "predicted", "bad");
  // The axes span the good rows, and a bad one beyond them is drawn at the edge.
  double least = HUGE_VAL;
  double greatest = -HUGE_VAL;
  for (Index row = 0; row < actual.size(); ++row) {
    const double mark = bad.size() > 0 ? bad(row) : 0;
    points.row(actual(row), predicted(row), mark);
    least = mark > 0 ? least : std::min({least, actual(row), predicted(row)});
    greatest = mark > 0 ? greatest : std::max({greatest, actual(row), predicted(row)});
  }
  const double margin = least < greatest ? 0.04 * (greatest - least) : 1 + std::abs(least);
  const double ratio = std::pow(greatest / least, 0.04);
  return {.script = "predicted_actual",
          .tables = {{"data", points.str()}},
          .texts = {{"xlabel", "actual " + printable(target)},
                    {"ylabel", "predicted " + printable(target)}},
          .numbers = {{"low", logarithmic ? least / ratio : least - margin},
                      {"high", logarithmic ? greatest * ratio : greatest + margin},
                      {"logxy", logarithmic},
                      {"bad", bad.sum()}}};
}

Figure lines_figure(const std::vector<Line>& lines, const std::string& xlabel,
                    const std::string& ylabel) {
  Figure figure{.script = "series", .texts = {{"xlabel", xlabel}, {"ylabel", ylabel}}};
  std::set<double> xs;
  std::set<double> ys;
  CsvText csv;
  csv.cell("x");
  for (Index number = 1; const Line& line : lines) {
    csv.cell(fmt::format("y{}", number));
    figure.texts[fmt::format("name{}", number)] = line.name;
    figure.numbers[fmt::format("level{}", number++)] = line.level ? 1 : 0;
    for (const auto& [x, y] : line.points) {
      xs.insert(x);
    }
  }
  csv.row();
  if (xs.empty()) {
    xs = {0, 1};
  }
  for (const double x : xs) {
    csv.cell(x);
    for (const Line& line : lines) {
      const double y = line.level.value_or(line.points.contains(x) ? line.points.at(x) : NAN);
      std::isfinite(y) ? csv.cell(*ys.insert(y).first) : csv.raw("NaN");
    }
    csv.row();
  }
  if (ys.empty()) {
    ys = {0, 1};
  }
  // Values in equal ratios crowd the left of a linear axis.
  const std::vector<double> positive(xs.upper_bound(0), xs.end());
  const bool logx = positive.size() >= 2 && *xs.begin() >= 0 &&
                    positive[(positive.size() - 1) / 2] < 0.2 * positive.back();
  figure.tables["data"] = csv.str();
  figure.numbers.insert({{"count", std::ssize(lines)},
                         {"logx", logx},
                         {"has_zero", logx && xs.contains(0)},
                         {"left", logx ? positive.front() : *xs.begin()},
                         {"right", *xs.rbegin()},
                         {"logy", *ys.begin() > 0 && *ys.rbegin() > 5 * *ys.begin()},
                         {"bottom", *ys.begin()},
                         {"top", *ys.rbegin()}});
  return figure;
}

Setting width_setting(std::optional<double>& width) {
  return {"figure-width", "INCHES", "Of figures in print: 3.5 for a column (default about 6)",
          [&width](std::string_view text) {
            if (const double inches = width.emplace(parse_number("figure-width", text));
                !(inches >= 3 && inches <= 20)) {
              throw OptionError(OptionName{"figure_width"},
                                fmt::format(" = {}; use 3 to 20 inches", inches));
            }
          }};
}

std::string tic_label(std::string_view text) {
  std::string label;
  for (const char letter : printable(text)) {
    label.append(letter == '%' ? 2 : 1, letter);
  }
  return label;
}

}  // namespace rbfn::plot
