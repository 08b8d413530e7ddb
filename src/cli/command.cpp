#include "cli/command.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>

#include "plot/gnuplot.hpp"
#include "rbfn/io/output_file.hpp"
#include "rbfn/tables/text.hpp"

namespace rbfn::cli {
namespace {

/// "-" is the file, if any, that the shell has put on the descriptor.
bool is_regular(const std::filesystem::path& path, int descriptor, struct stat& status) {
  const int error = path == "-" ? fstat(descriptor, &status) : stat(path.c_str(), &status);
  return error == 0 && S_ISREG(status.st_mode);
}

bool overwrites(const std::filesystem::path& output, const std::filesystem::path& input) {
  struct stat written{};
  struct stat read{};
  return is_regular(output, STDOUT_FILENO, written) && is_regular(input, STDIN_FILENO, read) &&
         written.st_dev == read.st_dev && written.st_ino == read.st_ino;
}

std::filesystem::path resolved(const std::filesystem::path& path) {
  std::error_code ignored;
  return std::filesystem::weakly_canonical(std::filesystem::absolute(path), ignored);
}

}  // namespace

std::vector<std::unique_ptr<Command>> all_commands() {
  std::vector<std::unique_ptr<Command>> commands;
  commands.push_back(fit_command());
  commands.push_back(predict_command());
  commands.push_back(inspect_command());
  commands.push_back(validate_command());
  commands.push_back(study_command());
  commands.push_back(sweep_command());
  commands.push_back(table_command());
  return commands;
}

void print(std::string_view text) { write_file("-", text); }

void note(std::string_view text) {
  std::fputs(fmt::format("rbfn: {}\n", without_controls(text)).c_str(), stderr);
}

void require_format(const std::filesystem::path& output,
                    std::initializer_list<std::string_view> formats) {
  constexpr std::string_view kKnownEndings =
      " csv tsv json cbor jsonl xml html yaml toml xls xlsx ods parquet feather arrow sqlite db "
      "npy npz "
      "mat rds rdata sav dta pkl pickle joblib onnx pt h5 hdf5 nc grd asc tif tiff geojson gpkg "
      "shp kml "
      "las vtk vtu stl ply png jpg jpeg gif bmp svg pdf eps docx zip gz bz2 xz zst 7z tar ";
  const std::string ending =
      output.has_extension() ? text_key(output.extension().string().substr(1)) : "";
  if (kKnownEndings.contains(" " + ending + " ") && std::ranges::count(formats, ending) == 0) {
    throw OptionError(fmt::format("{} would not be a .{} file; this command writes .{}",
                                  output.string(), ending,
                                  fmt::join(formats.begin(), formats.end(), " or .")));
  }
}

void require_distinct(const std::vector<std::filesystem::path>& inputs,
                      const std::vector<std::filesystem::path>& outputs) {
  for (auto output = outputs.begin(); output != outputs.end(); ++output) {
    for (const auto& input : inputs) {
      if (overwrites(*output, input)) {
        throw OptionError(fmt::format("the output {} is also the input {}; choose another name",
                                      output->string(), input.string()));
      }
    }
    for (auto earlier = outputs.begin(); earlier != output && !output->empty(); ++earlier) {
      if (!earlier->empty() && resolved(*earlier) == resolved(*output)) {
        throw OptionError(
            fmt::format("two outputs are named {}; choose another name", output->string()));
      }
    }
  }
}

void check_outputs(const std::vector<std::filesystem::path>& inputs,
                   std::vector<std::filesystem::path> outputs,
                   const std::vector<std::filesystem::path>& figures) {
  outputs.append_range(figures);
  require_distinct(inputs, outputs);
  for (const auto& path : outputs) {
    // A pipe can be opened only once.
    if (std::error_code unknown; !path.empty() && !is_fifo(path, unknown)) {
      const OutputFile probe(path);
    }
  }
  for (const auto& figure : figures) {
    if (!figure.empty()) {
      plot::check_can_draw(figure);
    }
  }
}

}  // namespace rbfn::cli
