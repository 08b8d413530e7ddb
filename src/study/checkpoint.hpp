#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "rbfn/validation/validation.hpp"

namespace rbfn::study {

/// The format that this release writes. It reads every earlier one too.
inline constexpr int kCheckpointVersion = 2;

/// Whether the file is a checkpoint of version 1. Its records are those of version 2, but its
/// splits took all rows as independent, and so must the rest of its study.
[[nodiscard]] bool has_independent_rows(const std::filesystem::path& checkpoint);

/// Finished runs of one search. A checkpoint holds these, and processes send them to the leader.
struct Record {
  Index search = 0;
  std::vector<Run> runs{};
};

/// One line of JSON, with its line end. Every number reads back exactly.
[[nodiscard]] std::string to_line(const Record& record);
/// Throws DataError if the line is no record.
[[nodiscard]] Record from_line(std::string_view line);

/// One finished seed of a sweep.
struct SeedRecord {
  Index job = 0;
  /// The test error at each lambda of the grid, and then at 0. NaN where there is no fit.
  Vector mse{};
  /// For each rule that sees the training rows alone, its place in the grid, or -1.
  std::vector<Index> chosen{};
};
[[nodiscard]] std::string to_line(const SeedRecord& record);
[[nodiscard]] SeedRecord seed_from_line(std::string_view line);

/// Tells whether two studies are the same.
struct Fingerprint {
  std::string settings{};
  std::string data{};
};

/// A file that grows by a line for each record, so a killed study loses only the jobs in hand. It
/// is locked while the object lives.
class Checkpoint {
 public:
  /// Starts the file, or passes on the lines that it has. Throws DataError, and leaves the file
  /// as it is, if it is damaged or in use, or is that of another study or format.
  Checkpoint(std::filesystem::path path, const Fingerprint& fingerprint,
             const std::function<void(std::string_view)>& restore);
  ~Checkpoint();
  Checkpoint(const Checkpoint&) = delete;
  Checkpoint& operator=(const Checkpoint&) = delete;

  void append(std::string_view line);
  [[nodiscard]] bool has_records() const { return lines_ > 1; }
  /// For when the study's results are written.
  void remove();

 private:
  void open(const Fingerprint& fingerprint, const std::function<void(std::string_view)>& restore);
  [[noreturn]] void fail() const;

  std::filesystem::path path_;
  int descriptor_ = -1;
  Index lines_ = 0;
};

}  // namespace rbfn::study
