#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <string_view>

#include "rbfn/core/internal.hpp"

namespace rbfn::internal {

/// A file that appears whole or not at all. Text goes to a file that has no name until commit(), so
/// a run that fails or is killed leaves nothing, and an earlier file as it was.
///
/// An earlier file keeps its links, owner and permissions, and a read-only one is refused. A
/// device, a pipe, an open descriptor such as /dev/stdout, and "-" for standard output are written
/// in place. Every failure, a full disk included, throws a DataError that names the path and the
/// cause.
class OutputFile {
 public:
  explicit OutputFile(std::filesystem::path path);

  void write(std::string_view text);
  void commit();

 private:
  struct Close {
    void operator()(std::FILE* stream) const { std::fclose(stream); }
  };

  [[nodiscard]] int open_unnamed() const;
  void replace_target() const;
  [[noreturn]] void fail() const;

  std::filesystem::path path_;
  /// Where the path's links lead. Empty for an output that is written in place.
  std::filesystem::path target_;
  std::unique_ptr<std::FILE, Close> stream_;
  bool is_terminal_ = false;
};

/// Writes a whole OutputFile.
void write_file(const std::filesystem::path& path, std::string_view text);

/// Whether this is "-" or another name of standard output.
[[nodiscard]] bool is_standard_output(const std::filesystem::path& path);

/// Creates the folder and its parents, or throws a DataError that says why not.
void make_folder(const std::filesystem::path& folder);

}  // namespace rbfn::internal
