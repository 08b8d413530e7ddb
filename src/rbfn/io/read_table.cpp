#include "rbfn/io/read_table.hpp"

#include "rbfn/tables/table_file.hpp"

namespace rbfn {

Table read_table(const std::filesystem::path& path, const TableOptions& options) {
  TableFile file(path, options);
  file.survey({.most_bytes_held = SIZE_MAX});
  return std::move(file).release();
}

}  // namespace rbfn
