#pragma once

#include <filesystem>
#include <string_view>

#include "rbfn/io/output_file.hpp"
#include "rbfn/tables/csv_text.hpp"

namespace rbfn::reference {

/// A CSV file that is written a row at a time, and appears whole at commit() or not at all.
class ResultFile : public OutputFile {
 public:
  ResultFile(const std::filesystem::path& path, std::string_view header) : OutputFile(path) {
    write(CsvText().raw(header).row().str());
  }

  template <class... Cells>
  void row(const Cells&... cells) {
    write(CsvText().row(cells...).str());
  }
};

}  // namespace rbfn::reference
