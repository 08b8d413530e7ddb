#include "cli/residuals.hpp"

#include <algorithm>
#include <cmath>

#include "rbfn/io/output_file.hpp"
#include "rbfn/tables/csv_text.hpp"

namespace rbfn::cli {

RowVerdicts::RowVerdicts(const FitSummary& summary) : summary_(summary) {
  for (const Index row : summary.left_out.rows) {
    positions_.emplace(row, positions_.size());
  }
}

std::string_view RowVerdicts::wild_column(Index row) const {
  const auto found = std::ranges::lower_bound(summary_.bad_rows, row, {}, &BadRow::row);
  return found != summary_.bad_rows.end() && found->row == row ? std::string_view(found->column)
                                                               : "";
}

Matrix RowVerdicts::left_out(const Dataset& data, const Matrix& fitted) const {
  const Matrix& predicted = summary_.left_out.predicted;
  Matrix values = Matrix::Constant(fitted.rows(), fitted.cols(), NAN);
  for (Index i = 0; i < values.rows(); ++i) {
    if (const auto found = positions_.find(data.rows[i]);
        found != positions_.end() && predicted.cols() == values.cols()) {
      values.row(i) = predicted.row(found->second);
    }
    if (!wild_column(data.rows[i]).empty()) {
      values.row(i) = values.row(i).array().isNaN().select(fitted.row(i), values.row(i));
    }
  }
  return values;
}

void write_residuals(const std::filesystem::path& path, const Table& table, const FileRows& rows,
                     const FitResult& result) {
  const std::vector<Variable>& targets = rows.schema()->targets;
  const Model& model = result.model;
  const auto* const network = std::get_if<Network>(&model.function());
  const bool has_residuals = !model.classes();
  const RowVerdicts verdicts(result.summary);
  OutputFile file(path);

  CsvText header;
  header.cell("line");
  for (const Variable& target : targets) {
    header.cell(target.name).cell(target.name + "_fitted").cell(target.name + "_left_out");
    if (has_residuals) {
      header.cell(target.name + "_residual");
    }
  }
  file.write(header.row("bad").str());

  rows.read_datasets([&](const Dataset& data) {
    const Matrix fitted = model.predict(data.x);
    const Matrix left_out = verdicts.left_out(data, fitted);
    const Matrix residuals = differences(
        network != nullptr && has_residuals ? network->parameters().links : std::vector<Link>(),
        data.y, left_out);
    CsvText csv;
    for (Index i = 0; i < fitted.rows(); ++i) {
      csv.cell(table.line_of(data.rows[i]));
      for (Index k = 0; k < fitted.cols(); ++k) {
        for (const double value : {data.y(i, k), fitted(i, k), left_out(i, k)}) {
          const bool is_label = targets[k].type == ColumnType::text && !std::isnan(value);
          is_label ? csv.cell(targets[k].categories[static_cast<std::size_t>(value)])
                   : csv.cell(value);
        }
        if (has_residuals) {
          csv.cell(residuals(i, k));
        }
      }
      csv.row(verdicts.wild_column(data.rows[i]));
    }
    file.write(csv.str());
  });
  file.commit();
}

}  // namespace rbfn::cli
