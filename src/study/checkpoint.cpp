#include "study/checkpoint.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <fstream>
#include <nlohmann/json.hpp>
#include <utility>

#include "rbfn/core/error.hpp"

namespace rbfn::study {
namespace {

using nlohmann::json;

constexpr const char* kFormat = "rbfn study checkpoint";

/// The rows, then the values column by column. JSON writes an undefined value as null.
json pack(const MatrixView& matrix) {
  json values = json::array({matrix.rows()});
  for (const double value : matrix.reshaped()) {
    values.push_back(value);
  }
  return values;
}

Matrix unpack(const json& values) {
  const auto rows = values.at(0).get<Index>();
  const Index size = std::ssize(values) - 1;
  if (rows < 0 || (size > 0 && (rows == 0 || size % rows != 0)) || (size == 0 && rows > 0)) {
    throw DataError("a matrix is incomplete");
  }
  Matrix matrix(rows, rows == 0 ? 0 : size / rows);
  for (Index at = 0; at < size; ++at) {
    const json& value = values.at(at + 1);
    matrix(at) = value.is_null() ? kUndefined : value.get<double>();
  }
  return matrix;
}

json pack_scores(const Scores& scores) {
  return json::array(
      {pack(scores.values), scores.rows, pack(scores.sse_by_target), pack(scores.confusion)});
}

Scores unpack_scores(const json& parts) {
  Scores scores{unpack(parts.at(0)).reshaped(), parts.at(1).get<double>(),
                unpack(parts.at(2)).reshaped(), unpack(parts.at(3))};
  // Version 1 has no log loss and no area under the ROC curve.
  if (constexpr Index kVersion1Metrics = 8; scores.values.size() == kVersion1Metrics) {
    scores.values.conservativeResizeLike(Scores().values);
  }
  if (scores.values.size() != Scores().values.size()) {
    throw DataError("a run has the wrong number of metrics");
  }
  return scores;
}

void check_header(const std::string& line, const Fingerprint& fingerprint) {
  const json header = json::parse(line, nullptr, false);
  const auto field = [&](const char* name) {
    return header.contains(name) ? header[name] : json();
  };
  if (field("format") != kFormat) {
    throw DataError("it is no study checkpoint");
  }
  if (field("version") != 1 && field("version") != kCheckpointVersion) {
    throw DataError(fmt::format("its format version is not 1 or {}, which this rbfn reads",
                                kCheckpointVersion));
  }
  if (field("settings") != fingerprint.settings) {
    throw DataError("it comes from a study with other settings");
  }
  if (field("data") != fingerprint.data) {
    throw DataError("it comes from a study of other data");
  }
}

}  // namespace

bool has_independent_rows(const std::filesystem::path& checkpoint) {
  std::ifstream file(checkpoint);
  std::string line;
  std::getline(file, line);
  const json header = json::parse(line, nullptr, false);
  // Without a record there is nothing to keep, and the study starts as a new one.
  return header.contains("version") && header["version"] == 1 && file.peek() != EOF;
}

std::string to_line(const Record& record) {
  json runs = json::array();
  for (const Run& run : record.runs) {
    runs.push_back({{"candidate", run.candidate},
                    {"split", run.split},
                    {"init", run.init},
                    {"seed", run.seed},
                    {"failure", run.failure},
                    {"train", pack_scores(run.train)},
                    {"test", pack_scores(run.test)},
                    {"parameters", run.parameters},
                    {"chosen", run.chosen ? json(*run.chosen) : json()},
                    {"curves", pack(run.curves)}});
  }
  const json line{{"search", record.search}, {"runs", std::move(runs)}};
  return line.dump(-1, ' ', false, json::error_handler_t::replace) + '\n';
}

Record from_line(std::string_view line) {
  try {
    const json parsed = json::parse(line);
    Record record{parsed.at("search").get<Index>()};
    for (const json& run : parsed.at("runs")) {
      const json& chosen = run.at("chosen");
      record.runs.push_back({run.at("candidate").get<Index>(), run.at("split").get<Index>(),
                             run.at("init").get<Index>(), run.at("seed").get<std::uint32_t>(),
                             run.at("failure").get<std::string>(), unpack_scores(run.at("train")),
                             unpack_scores(run.at("test")), run.at("parameters").get<Index>(),
                             chosen.is_null() ? std::nullopt : std::optional(chosen.get<Index>()),
                             unpack(run.at("curves"))});
      if (const Matrix& curves = record.runs.back().curves;
          curves.size() > 0 && curves.cols() != 2) {
        throw DataError("a run has no pair of curves");
      }
    }
    return record;
  } catch (const json::exception&) {
    throw DataError("it is damaged");
  }
}

std::string to_line(const SeedRecord& record) {
  return json{{"job", record.job}, {"mse", pack(record.mse)}, {"chosen", record.chosen}}.dump() +
         '\n';
}

SeedRecord seed_from_line(std::string_view line) {
  try {
    const json parsed = json::parse(line);
    return {parsed.at("job").get<Index>(), unpack(parsed.at("mse")).reshaped(),
            parsed.at("chosen").get<std::vector<Index>>()};
  } catch (const json::exception&) {
    throw DataError("it is damaged");
  }
}

Checkpoint::Checkpoint(std::filesystem::path path, const Fingerprint& fingerprint,
                       const std::function<void(std::string_view)>& restore)
    : path_(std::move(path)),
      descriptor_(::open(path_.c_str(), O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0666)) {
  if (descriptor_ < 0) {
    fail();
  }
  try {
    open(fingerprint, restore);
  } catch (...) {
    close(descriptor_);
    throw;
  }
}

Checkpoint::~Checkpoint() { close(descriptor_); }

void Checkpoint::open(const Fingerprint& fingerprint,
                      const std::function<void(std::string_view)>& restore) {
  // Some cluster file systems have no locks, which is no reason to stop.
  if (flock(descriptor_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    throw DataError(fmt::format("{} is in use by a running study; wait, or choose another folder",
                                path_.string()));
  }
  std::ifstream file(path_, std::ios::binary);
  Index number = 0;
  off_t whole = 0;
  // A last line without its end is one that a kill cut short.
  for (std::string line; std::getline(file, line) && (!file.eof() || number == 0);
       whole += std::ssize(line) + 1) {
    try {
      if (++number == 1) {
        check_header(line, fingerprint);
      } else {
        restore(line);
      }
    } catch (const DataError& error) {
      throw DataError(fmt::format(
          "cannot resume from the checkpoint {} (line {}): {}; delete it, or choose another folder",
          path_.string(), number, error.what()));
    }
  }
  lines_ = number <= 1 ? 0 : number;
  whole = number <= 1 ? 0 : whole;
  if (ftruncate(descriptor_, whole) != 0) {
    fail();
  }
  if (whole == 0) {
    const json header{{"format", kFormat},
                      {"version", kCheckpointVersion},
                      {"settings", fingerprint.settings},
                      {"data", fingerprint.data}};
    append(header.dump() + '\n');
  }
}

void Checkpoint::append(std::string_view line) {
  ++lines_;
  while (!line.empty()) {
    const ssize_t written = write(descriptor_, line.data(), line.size());
    if (written < 0) {
      fail();
    }
    line.remove_prefix(written);
  }
}

void Checkpoint::remove() { std::filesystem::remove(path_); }

void Checkpoint::fail() const {
  throw DataError(fmt::format("cannot write {}: {}", path_.string(), std::strerror(errno)));
}

}  // namespace rbfn::study
