#include "plot/figures.hpp"

#include <algorithm>
#include <cmath>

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

std::string tic_label(std::string_view text) {
  std::string label;
  for (const char letter : printable(text)) {
    label.append(letter == '%' ? 2 : 1, letter);
  }
  return label;
}

}  // namespace rbfn::plot
