#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <memory>

#include "cli/command.hpp"
#include "cli/fit_report.hpp"
#include "rbfn/core/parallel.hpp"
#include "rbfn/io/document.hpp"
#include "rbfn/io/model_file.hpp"
#include "rbfn/io/option_tables.hpp"
#include "rbfn/io/terminal_progress.hpp"
#include "rbfn/tables/cell.hpp"
#include "rbfn/tables/identifiers.hpp"
#include "rbfn/tables/text.hpp"
#include "rbfn/tables/text_input.hpp"

namespace rbfn::cli {
namespace {

bool has_statistics(const Column& column) {
  return column.problem.empty() && column.type != ColumnType::text &&
         column.type != ColumnType::empty;
}

Json table_json(const Table& table, Separator separator) {
  constexpr std::size_t kMostLabelsListed = 100;
  Json columns = Json::array();
  Index missing = 0;
  for (std::size_t index = 0; index < table.columns.size(); ++index) {
    const Column& column = table.columns[index];
    if (column.is_gap()) {
      continue;
    }
    const auto statistic = [&](double value) {
      return has_statistics(column) ? Json(value) : Json();
    };
    Json entry{{"name", column.name},
               {"position", index + 1},
               {"type", name_of(column.type)},
               {"missing", column.missing},
               {"mean", statistic(column.mean)},
               {"min", statistic(column.least)},
               {"max", statistic(column.greatest)},
               {"identifier", is_identifier(table, index) == Identifier::yes},
               {"problem", column.problem.empty() ? Json() : Json(column.problem)}};
    if (column.type == ColumnType::text) {
      entry["categories"] = column.labels.size();
      entry["labels"] =
          std::vector(column.labels.begin(),
                      column.labels.begin() +
                          static_cast<Index>(std::min(column.labels.size(), kMostLabelsListed)));
    }
    columns.push_back(std::move(entry));
    missing += column.missing;
  }
  return {{"kind", "table"},
          {"rows", table.rows},
          {"column_count", columns.size()},
          {"missing_cells", missing},
          {"separator", name_of(separator)},
          {"header", table.has_header},
          {"columns", std::move(columns)}};
}

std::string column_content(const Table& table, std::size_t index) {
  const Column& column = table.columns[index];
  const std::string role = is_identifier(table, index) == Identifier::yes ? ", an identifier" : "";
  if (!column.problem.empty()) {
    return "unusable" + role;
  }
  if (column.type == ColumnType::text) {
    return counted(std::ssize(column.labels), "label") + role;
  }
  if (column.type == ColumnType::date) {
    return fmt::format("{} to {}", date_text(column.least), date_text(column.greatest));
  }
  return has_statistics(column)
             ? fmt::format("{:.10g} to {:.10g}{}", column.least, column.greatest, role)
             : "";
}

std::string table_text(const Table& table, Separator separator) {
  std::size_t name_width = 4;
  Index columns = 0;
  Index missing = 0;
  for (const Column& column : table.columns) {
    name_width = std::max(name_width, printable(column.name).size());
    columns += column.is_gap() ? 0 : 1;
    missing += column.is_gap() ? 0 : column.missing;
  }
  std::string text =
      fmt::format("{}, {}, {}; separator {}, {}\n\n", counted(table.rows, "row"),
                  counted(columns, "column"), counted(missing, "missing cell"), name_of(separator),
                  table.has_header ? "with a header" : "no header");
  const auto add_row = [&](auto position, auto name, auto type, auto mean, auto gaps,
                           auto content) {
    text += fmt::format("{:>3}  {:<{}}  {:<6}  {:>17}  {:>7}  {}\n", position, name, name_width,
                        type, mean, gaps, content);
  };
  add_row("", "name", "type", "mean", "missing", "values");
  for (std::size_t index = 0; index < table.columns.size(); ++index) {
    if (const Column& column = table.columns[index]; !column.is_gap()) {
      add_row(index + 1, printable(column.name), name_of(column.type),
              has_statistics(column) ? fmt::format("{:.12g}", column.mean) : "", column.missing,
              column_content(table, index));
    }
  }
  return text;
}

class InspectCommand final : public Command {
 public:
  Usage usage() override {
    return {
        .name = "inspect",
        .summary = "Describe a model, or show how a table is read",
        .arguments = {setting("FILE", "FILE", "A model or a table; - is standard input", file_)},
        .options = {{"Options",
                     {setting("json", "", "Print JSON", json_),
                      setting("threads", "N", "Default: every core", threads_)}},
                    {"Reading a table; what is not given is found from the file",
                     settings_of(table_options_)}},
        .examples = R"(  rbfn inspect data.csv
  rbfn inspect old.csv --encoding latin1 --json
  rbfn inspect model.json)"};
  }

  void run() override {
    constexpr std::size_t kPeek = 256;
    const ThreadLimit limit(threads_);
    auto input = std::make_unique<TextInput>(file_, table_options_.encoding);
    std::string start;
    input->append_to(start, 0, kPeek);
    if (starts_as_json(start) || file_.extension() == ".json" ||
        (starts_as_cbor(start) && start.contains("rbfn-model"))) {
      inspect_model(load_model(*input));
    } else {
      table_options_.progress = terminal_progress();
      TableFile file(std::move(input), table_options_);
      file.survey();
      inspect_table(file.table(), file.separator());
    }
  }

 private:
  void inspect_model(const SavedModel& saved) const {
    Json report{{"kind", "model"}};
    report.update(saved.report.empty() ? Json::object() : Json::parse(saved.report));
    report.update(model_report(saved.schema, saved.model));
    print(json_ ? json_text(report) : report_text(report));
  }

  void inspect_table(const Table& table, Separator separator) const {
    print(json_ ? json_text(table_json(table, separator)) : table_text(table, separator));
    std::ranges::for_each(table.notes, note);
    Index unusable = 0;
    for (std::size_t index = 0; index < table.columns.size(); ++index) {
      const Column& column = table.columns[index];
      if (!column.problem.empty() || !column.note.empty()) {
        note(column.problem.empty() ? column.note : column.problem);
      }
      unusable += !column.problem.empty() && is_identifier(table, index) != Identifier::yes;
    }
    if (unusable > 0) {
      throw DataError(
          fmt::format("{}: {} cannot be used", table.source, counted(unusable, "column")));
    }
  }

  std::filesystem::path file_;
  bool json_ = false;
  int threads_ = 0;
  TableOptions table_options_;
};

}  // namespace

std::unique_ptr<Command> inspect_command() { return std::make_unique<InspectCommand>(); }

}  // namespace rbfn::cli
