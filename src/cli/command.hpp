#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "rbfn/io/setting.hpp"

namespace rbfn::cli {

struct SettingGroup {
  std::string title;
  Settings settings;
};

/// What the parser and --help know of a command.
struct Usage {
  std::string name;
  std::string summary;
  /// Given by position. All but the last `optional_arguments` are required.
  Settings arguments;
  /// A setting named "output" or "out" is also -o.
  std::vector<SettingGroup> options;
  std::string examples;
  std::size_t optional_arguments = 0;
};

/// One word after `rbfn`. The settings of usage() refer to the command's own members.
class Command {
 public:
  virtual ~Command() = default;
  [[nodiscard]] virtual Usage usage() = 0;
  /// Failure is an exception: OptionError gives exit status 2, and any other gives 1.
  virtual void run() = 0;
};

[[nodiscard]] std::unique_ptr<Command> fit_command();
[[nodiscard]] std::unique_ptr<Command> predict_command();
[[nodiscard]] std::unique_ptr<Command> inspect_command();
[[nodiscard]] std::unique_ptr<Command> validate_command();
[[nodiscard]] std::unique_ptr<Command> study_command();
[[nodiscard]] std::unique_ptr<Command> sweep_command();
[[nodiscard]] std::unique_ptr<Command> table_command();

[[nodiscard]] std::vector<std::unique_ptr<Command>> all_commands();

/// Writes a result to standard output, or throws.
void print(std::string_view text);

/// Writes a line to standard error, without control characters.
void note(std::string_view text);

/// Throws OptionError if the name ends as a file of another kind does. `formats` are what the
/// command can write, such as "csv".
void require_format(const std::filesystem::path& output,
                    std::initializer_list<std::string_view> formats);

/// Throws OptionError if an output is also an input or another output. Empty paths are skipped.
void require_distinct(const std::vector<std::filesystem::path>& inputs,
                      const std::vector<std::filesystem::path>& outputs);

/// Before long work: throws unless the outputs are distinct and can be written, and the figures
/// drawn. Empty paths are skipped.
void check_outputs(const std::vector<std::filesystem::path>& inputs,
                   std::vector<std::filesystem::path> outputs,
                   const std::vector<std::filesystem::path>& figures);

}  // namespace rbfn::cli
