#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <vector>

namespace rbfn::study {

/// The contents of files, by name.
using Files = std::map<std::string, std::string>;

/// The folder of a study's results. It lists what rbfn wrote there in `.rbfn-files`, with
/// checksums, and replaces or removes nothing else.
class ResultFolder {
 public:
  explicit ResultFolder(std::filesystem::path path) : path_(std::move(path)) {}

  /// The names of the earlier results that are still as rbfn wrote them.
  [[nodiscard]] std::vector<std::string> own_files() const;

  /// Throws DataError if one of the names is that of another file, or of a read-only one.
  void require_free(const std::vector<std::string>& names) const;

  /// Makes these the folder's results, in place of all earlier ones.
  void replace_results(const Files& files) const;

 private:
  /// Lines of "CHECKSUM NAME".
  [[nodiscard]] std::set<std::string> listed() const;

  std::filesystem::path path_;
};

}  // namespace rbfn::study
