#include "plot/gnuplot.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <sstream>
#include <system_error>

#include "plot/scripts.hpp"
#include "rbfn/core/error.hpp"
#include "rbfn/core/held_signals.hpp"
#include "rbfn/io/output_file.hpp"
#include "rbfn/tables/text.hpp"

namespace rbfn::plot {
namespace {

/// The folder in which gnuplot runs. Its files have fixed names, so no path of the user's ever
/// reaches gnuplot.
class Workshop {
 public:
  Workshop() : folder_(std::filesystem::temp_directory_path() / "rbfn-plot-XXXXXX") {
    if (mkdtemp(folder_.data()) == nullptr) {
      throw DataError(
          fmt::format("cannot create {}: {}", folder_, std::generic_category().message(errno)));
    }
  }
  ~Workshop() {
    std::error_code ignored;
    std::filesystem::remove_all(folder_, ignored);
  }
  Workshop(const Workshop&) = delete;
  Workshop& operator=(const Workshop&) = delete;

  void write(std::string_view name, std::string_view text) const {
    std::ofstream file(path(name), std::ios::binary);
    if (!(file << text).flush()) {
      throw DataError(
          fmt::format("cannot write {}: {}", path(name), std::generic_category().message(errno)));
    }
  }

  [[nodiscard]] std::string read(std::string_view name) const {
    std::ostringstream text;
    text << std::ifstream(path(name), std::ios::binary).rdbuf();
    return text.str();
  }

  void run_gnuplot(std::string argument) const {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addchdir_np(&actions, folder_.c_str());
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "log", O_WRONLY | O_CREAT, 0600);
    posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
    std::string program = "gnuplot";
    std::string no_user_settings = "-d";
    const std::array<char*, 4> words{program.data(), no_user_settings.data(), argument.data()};
    // Ctrl-C must reach gnuplot, though it is held back here.
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    pid_t child = 0;
    const int error = posix_spawnp(&child, words[0], &actions, &attributes, words.data(), environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0) {
      throw DataError(fmt::format("cannot run gnuplot ({}); plots need it, so install gnuplot-nox",
                                  std::generic_category().message(error)));
    }
    if (int status = 0; waitpid(child, &status, 0) < 0 || status != 0) {
      throw DataError("gnuplot failed: " + read("log"));
    }
  }

 private:
  [[nodiscard]] std::string path(std::string_view name) const {
    return fmt::format("{}/{}", folder_, name);
  }

  HeldSignals until_removed_;
  std::string folder_;
};

/// Punctuation goes in as octal codes, which gnuplot reads after it has looked for quotes,
/// backticks and macros. Its versions differ on whether a fourth digit belongs to a code, so the
/// string ends after each, and the next is joined on.
std::string as_gnuplot_text(std::string_view text) {
  std::string quoted = "\"";
  for (const unsigned char letter : without_controls(text)) {
    quoted +=
        std::ispunct(letter) != 0 ? fmt::format(R"(\{:03o}".")", letter) : std::string(1, letter);
  }
  return quoted + '"';
}

std::string format_of(const std::filesystem::path& file) {
  std::string ending = file.extension();
  std::ranges::transform(ending, ending.begin(), [](unsigned char c) { return std::tolower(c); });
  if (ending != ".svg" && ending != ".png" && ending != ".pdf") {
    throw OptionError(
        fmt::format("plot = '{}'; the name must end in .svg, .png or .pdf", file.string()));
  }
  return ending;
}

}  // namespace

void check_can_draw(const std::filesystem::path& file) {
  format_of(file);
  Workshop().run_gnuplot("/dev/null");
}

std::string render(const Figure& figure, const std::filesystem::path& file,
                   std::optional<double> width) {
  const std::string picture = "figure" + format_of(file);
  const Workshop workshop;
  for (const Script& script : scripts()) {
    workshop.write(script.file_name, script.text);
  }
  std::string commands =
      fmt::format("set encoding utf8\ntic_format = '%.14g'\nout = '{}'\n", picture);
  for (const auto& [name, csv] : figure.tables) {
    workshop.write(name + ".csv", csv);
    commands += fmt::format("{0} = '{0}.csv'\n", name);
  }
  for (const auto& [name, text] : figure.texts) {
    commands += fmt::format("{} = {}\n", name, as_gnuplot_text(text));
  }
  for (const auto& [name, number] : figure.numbers) {
    commands += fmt::format("{} = {}\n", name, number);
  }
  if (width) {
    commands += fmt::format("width = {:#}\n", *width);
  }
  workshop.write("run", commands + fmt::format("load '{}.gp'\n", figure.script));
  workshop.run_gnuplot("run");

  return workshop.read(picture);
}

void draw(const Figure& figure, const std::filesystem::path& file, std::optional<double> width) {
  write_file(file, render(figure, file, width));
}

}  // namespace rbfn::plot
