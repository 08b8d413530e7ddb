#include "plot/figures.hpp"

#include <algorithm>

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
    // A tic's label is a format, in which %% is a percent sign.
    for (const char letter : printable(labels[index])) {
      figure.texts["label" + std::to_string(index)].append(letter == '%' ? 2 : 1, letter);
    }
  }
  return figure;
}

Figure predicted_actual_figure(const VectorView& actual, const VectorView& predicted,
                               const std::string& target) {
  CsvText points;
  points.row("actual", "predicted");
  for (Index row = 0; row < actual.size(); ++row) {
    points.row(actual(row), predicted(row));
  }
  const double least = std::min(actual.minCoeff(), predicted.minCoeff());
  const double greatest = std::max(actual.maxCoeff(), predicted.maxCoeff());
  const double margin = least < greatest ? 0.04 * (greatest - least) : 1 + std::abs(least);
  return {.script = "predicted_actual",
          .tables = {{"data", points.str()}},
          .texts = {{"xlabel", "actual " + printable(target)},
                    {"ylabel", "predicted " + printable(target)}},
          .numbers = {{"low", least - margin}, {"high", greatest + margin}}};
}

}  // namespace rbfn::plot
