#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace rbfn::plot {

/// A drawing by one of the scripts in plots/, which are built into the program.
struct Figure {
  /// The script's name without ".gp".
  std::string script{};
  /// CSV text, by the variable that names its file: "data", "data2" and so on.
  std::map<std::string, std::string> tables{};
  /// The script's other variables. Text stays text, whatever it holds.
  std::map<std::string, std::string> texts{};
  std::map<std::string, double> numbers{};
};

/// Throws unless the name ends in .svg, .png or .pdf and gnuplot can be run. Call it before long
/// work.
void check_can_draw(const std::filesystem::path& file);

/// The bytes of the figure, in the format of this name, and of this width in inches or its own.
/// Throws a DataError with gnuplot's message.
[[nodiscard]] std::string render(const Figure& figure, const std::filesystem::path& file,
                                 std::optional<double> width = std::nullopt);

/// Writes them whole or not at all.
void draw(const Figure& figure, const std::filesystem::path& file,
          std::optional<double> width = std::nullopt);

}  // namespace rbfn::plot
