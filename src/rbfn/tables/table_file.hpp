#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <vector>

#include "rbfn/data/table.hpp"
#include "rbfn/tables/table_options.hpp"

namespace rbfn {

namespace internal {
class TextInput;
}

struct SurveyPlan {
  /// The cells stay in Table::cells if their values take no more memory than this.
  std::size_t most_bytes_held = 0;
  /// The columns to read; empty means all.
  std::vector<std::size_t> columns{};
  /// Columns of labels, beside those that the options name.
  std::vector<std::size_t> categorical{};
  /// The rows will be read only once. A pipe is then surveyed by its first megabytes alone and
  /// not stored, and read() carries the survey on: it updates the table before each visit.
  bool read_once = false;
  /// Fill Cells::text in read().
  bool keep_text = false;
};

/// A table in a file of any size, or on standard input ("-"). The form of a column (which decimal
/// mark, numbers or labels) follows from all of its cells, so a survey comes before the rows.
class TableFile {
 public:
  /// Finds the separator and the header, so that table() has the columns' names.
  explicit TableFile(const std::filesystem::path& path, const TableOptions& options = {});
  TableFile(std::unique_ptr<internal::TextInput> input, const TableOptions& options);
  ~TableFile();

  /// Completes table(). Throws DataError at a line that is no row of this table.
  void survey(const SurveyPlan& plan = {});

  [[nodiscard]] const Table& table() const;
  [[nodiscard]] Table release() &&;
  [[nodiscard]] Separator separator() const;

  /// After the survey: read() need not parse the other columns.
  void read_only(const std::vector<std::size_t>& columns);

  /// Visits all rows in order, from memory if they are held and else by parsing the file again.
  void read(const std::function<void(const Cells&)>& visit);

 private:
  class Reader;
  std::unique_ptr<Reader> reader_;
};

}  // namespace rbfn
