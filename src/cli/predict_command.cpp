#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <memory>

#include "cli/command.hpp"
#include "cli/grid.hpp"
#include "cli/map_grid.hpp"
#include "cli/prediction_table.hpp"
#include "rbfn/core/parallel.hpp"
#include "rbfn/io/file_rows.hpp"
#include "rbfn/io/option_tables.hpp"
#include "rbfn/io/terminal_progress.hpp"

namespace rbfn::cli {
namespace {

/// A larger file is parsed twice: to check it, then to predict.
constexpr std::size_t kMostBytesOfQueries = 32 << 20;

/// In a table of one column, an empty line may be meant as a missing cell.
void note_empty_lines(const Table& table) {
  for (const auto& [row, line] : table.line_jumps) {
    if (row > 0 && table.columns.size() == 1) {
      note(fmt::format("line {} is no row and gets no prediction; write NA for a missing cell",
                       line - 1));
      return;
    }
  }
}

class PredictCommand final : public Command {
 public:
  Usage usage() override {
    Settings reading = settings_of(table_options_);
    // The model settles these.
    std::erase_if(reading, [](const Setting& option) {
      return option.name == "categorical" || option.name == "exact-labels";
    });
    return {
        .name = "predict",
        .summary = "Write a saved model's predictions as CSV",
        .arguments = {setting("MODEL", "FILE", "A model from `rbfn fit`", model_),
                      setting("DATA", "FILE",
                              "A table with the model's inputs; - is standard input", data_)},
        .options =
            {{"Output",
              {setting("output", "FILE", "Write here, not to standard output", output_),
               setting("keep-inputs", "", "Put the table's own columns first", columns_.inputs),
               setting("probabilities", "", "Add each class's probability", columns_.probabilities),
               setting("deviation", "", "Add the predictive standard deviation",
                       columns_.deviation),
               setting("interval", "", "Add the ends of the 95% interval", columns_.interval),
               setting("gradient", "", "Add the derivative for each input", columns_.gradient)}},
             {"Rows",
              {setting("grid", "AXIS",
                       "In place of DATA: NAME=FROM:TO:COUNT, NAME=VALUE, or COUNT "
                       "points over the training range of each other input",
                       grid_),
               setting("drop-missing", "", "Write NA for every row that has a missing input",
                       drop_missing_),
               setting("strict", "", "Refuse a missing input or an unseen category", strict_),
               setting("threads", "N", "Default: every core", threads_)}},
             {"A map of two inputs", map_.settings()},
             {"Reading the table; what is not given is found from the file", reading}},
        .examples = R"(  rbfn predict model.json new.csv -o predicted.csv
  rbfn predict model.json new.csv --keep-inputs --deviation
  rbfn predict model.json --grid x=0:10:101 --grid y=2.5
  rbfn predict model.json --cell-size 50 --max-distance 200 -o map.asc
  zcat new.csv.gz | rbfn predict model.json -)",
        .optional_arguments = 1};
  }

  void run() override {
    map_.check();
    if (map_.cell_size ? !data_.empty() && !map_.max_distance : data_.empty() == grid_.empty()) {
      throw OptionError(
          "give either a table of new rows (- for standard input) or --grid or --cell-size");
    }
    if (data_ == "-" && model_ == "-") {
      throw OptionError("the model and the table cannot both come from standard input");
    }
    require_distinct({model_, data_}, {output_});
    require_format(output_, {map_.cell_size ? "asc" : "csv"});
    const ThreadLimit limit(threads_);
    SavedModel saved = load_model(model_);
    saved.schema.prepare_for_new_rows(strict_, drop_missing_);
    columns_.inputs = columns_.inputs || !grid_.empty();
    OutputFile output(output_);
    const Progress progress = is_standard_output(output_) && isatty(STDOUT_FILENO) != 0
                                  ? Progress()
                                  : terminal_progress();
    const ProgressScope scope(progress);
    if (map_.cell_size) {
      write_map(saved, map_, columns_, grid_, mapped_rows(saved.schema), output);
      output.commit();
      return;
    }
    PredictionTable predictions(saved, columns_);
    const auto write = [&](const Table& table, const Selection& inputs, const Cells& cells) {
      predictions.write(table, inputs, cells, output);
      report(progress, "predicting",
             static_cast<double>(cells.first_row + cells.rows) / table.rows);
    };

    if (grid_.empty()) {
      table_options_.progress = progress;
      TableFile file(data_, for_inputs_of(saved.schema, table_options_));
      const Selection inputs = survey_inputs(file, saved.schema,
                                             {.most_bytes_held = kMostBytesOfQueries,
                                              .read_once = true,
                                              .keep_text = columns_.inputs});
      std::ranges::for_each(inputs.notes, note);
      note_empty_lines(file.table());
      file.read([&](const Cells& cells) {
        // From a pipe, more is known of the columns with each block.
        check_columns(file.table(), inputs, !refuses_missing());
        write(file.table(), inputs, cells);
      });
      predictions.note_causes(file.table(), inputs);
    } else {
      const Grid grid(saved.schema, grid_);
      grid.read([&](const Cells& cells) { write(grid.table(), grid.inputs(), cells); });
      predictions.note_causes(grid.table(), grid.inputs());
    }
    output.commit();
    std::ranges::for_each(predictions.notes(), note);
  }

 private:
  [[nodiscard]] bool refuses_missing() const { return strict_ && !drop_missing_; }

  [[nodiscard]] std::optional<Matrix> mapped_rows(const Schema& schema) const {
    if (data_.empty()) {
      return std::nullopt;
    }
    TableFile file(data_, for_inputs_of(schema, table_options_));
    const Selection inputs = survey_inputs(file, schema, {.most_bytes_held = SIZE_MAX});
    check_columns(file.table(), inputs, !refuses_missing());
    return encode(file.table(), inputs).x;
  }

  std::filesystem::path model_;
  std::filesystem::path data_;
  std::filesystem::path output_ = "-";
  std::vector<std::string> grid_;
  PredictionColumns columns_;
  MapOptions map_;
  bool drop_missing_ = false;
  bool strict_ = false;
  int threads_ = 0;
  TableOptions table_options_;
};

}  // namespace

std::unique_ptr<Command> predict_command() { return std::make_unique<PredictCommand>(); }

}  // namespace rbfn::cli
