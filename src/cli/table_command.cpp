#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <filesystem>
#include <memory>
#include <numeric>
#include <optional>

#include "cli/command.hpp"
#include "cli/latex_table.hpp"
#include "rbfn/core/checks.hpp"
#include "rbfn/io/option_tables.hpp"
#include "rbfn/io/output_file.hpp"
#include "rbfn/tables/cell.hpp"
#include "rbfn/tables/table_file.hpp"
#include "rbfn/tables/text.hpp"

namespace rbfn::cli {
namespace {

std::string cell_text(const Table& table, std::size_t column, Index row) {
  const double label = table.cells.values[column][row];
  return std::isnan(label) ? "" : table.columns[column].labels[static_cast<std::size_t>(label)];
}

/// The place in Cell::readings of the table's decimal mark, if its cells show one and only one.
std::optional<std::size_t> decimal_mark_of(const Table& table) {
  std::array<bool, 2> shown{};
  for (const Column& column : table.columns) {
    for (const std::string& label : column.labels) {
      const internal::Cell cell = internal::read_cell(label);
      for (const std::size_t mark : {0, 1}) {
        shown[mark] = shown[mark] ||
                      (cell.kind == internal::Cell::number && std::isnan(cell.readings[1 - mark]));
      }
    }
  }
  return shown[0] == shown[1] ? std::nullopt : std::optional<std::size_t>(shown[1]);
}

/// Respells a column of numbers such as 1.234,5 in the plain form that is typeset.
void respell_numbers(std::vector<std::string>& cells, std::size_t mark) {
  std::vector<std::string> plain = cells;
  for (std::string& text : plain) {
    if (text.empty() || text == "inf") {
      continue;
    }
    const internal::Cell cell = internal::read_cell(text);
    if (cell.kind != internal::Cell::number || cell.unit != 0 || std::isnan(cell.readings[mark])) {
      return;
    }
    if (text.find_first_not_of(mark == 0 ? "0123456789-.eE" : "0123456789-") != std::string::npos) {
      text = fmt::format("{}", cell.readings[mark]);
    }
  }
  cells = std::move(plain);
}

class TableCommand final : public Command {
 public:
  Usage usage() override {
    Settings reading = settings_of(options_);
    std::erase_if(reading, [](const Setting& one) {
      return one.name != "encoding" && one.name != "separator" && one.name != "header" &&
             one.name != "skip-lines";
    });
    return {
        .name = "table",
        .summary = "Write a table of results as a LaTeX fragment, for booktabs",
        .arguments = {setting("DATA", "FILE", "The table; - is standard input", data_)},
        .options = {{"Options",
                     {setting("output", "FILE", "Write here, not to standard output", output_),
                      setting("column", "COLUMN", "Show only these, in this order", columns_),
                      setting("where", "COLUMN=TEXT", "Show only the rows with this cell",
                              filters_),
                      setting("digits", "N", "Significant digits (default 3)", digits_),
                      setting("width", "INCHES", "A wider table is split (default 3.1)", inches_)}},
                    {"Reading the table; what is not given is found from the file", reading}},
        .examples = R"(  rbfn table sweep-results/sweep_seeds.csv -o seeds.tex
  rbfn table timings.csv --where rows=700 --column solver --column seconds)"};
  }

  void run() override {
    if (digits_ < 1 || digits_ > 17) {
      throw OptionError(fmt::format("digits = {}; use 1 to 17", digits_));
    }
    require_positive("width", inches_);
    require_distinct({data_}, {output_});
    require_format(output_, {"tex"});
    options_.exact_labels = true;
    TableFile file(data_, options_);
    std::vector<std::size_t> shown(file.table().columns.size());
    std::ranges::iota(shown, 0);
    file.survey({.most_bytes_held = SIZE_MAX, .categorical = shown});
    const Table& table = file.table();
    std::ranges::for_each(table.notes, note);
    if (!columns_.empty()) {
      shown.clear();
      std::ranges::transform(columns_, std::back_inserter(shown), [&](const std::string& name) {
        return table.require("column", name);
      });
    }
    const std::vector<Index> rows = chosen_rows(table);
    const std::optional<std::size_t> mark = decimal_mark_of(table);
    std::vector<TextColumn> columns;
    for (const std::size_t column : shown) {
      if (const std::string& problem = table.columns[column].problem;
          !problem.empty() && table.columns[column].type != ColumnType::empty) {
        throw DataError(fmt::format("{}: {}", table.source, problem));
      }
      columns.push_back({table.columns[column].name});
      std::ranges::transform(rows, std::back_inserter(columns.back().cells),
                             [&](Index row) { return cell_text(table, column, row); });
      if (mark) {
        respell_numbers(columns.back().cells, *mark);
      }
    }
    write_file(output_, latex_table(columns, digits_, inches_));
  }

 private:
  [[nodiscard]] std::vector<Index> chosen_rows(const Table& table) const {
    std::vector<Index> rows = indices_below(table.rows);
    for (const std::string& filter : filters_) {
      const std::size_t equals = filter.find('=');
      if (equals == std::string::npos) {
        throw OptionError(fmt::format("where = '{}'; write COLUMN=TEXT", printable(filter)));
      }
      const std::size_t column = table.require("where", filter.substr(0, equals));
      std::erase_if(rows, [&](Index row) {
        return cell_text(table, column, row) != filter.substr(equals + 1);
      });
      if (rows.empty()) {
        throw DataError(fmt::format("{}: no row is left with {}", table.source, printable(filter)));
      }
    }
    return rows;
  }

  std::filesystem::path data_;
  std::filesystem::path output_ = "-";
  std::vector<std::string> columns_;
  std::vector<std::string> filters_;
  int digits_ = 3;
  double inches_ = 3.1;
  TableOptions options_;
};

}  // namespace

std::unique_ptr<Command> table_command() { return std::make_unique<TableCommand>(); }

}  // namespace rbfn::cli
