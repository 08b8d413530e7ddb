#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <csignal>
#include <cstdio>
#include <sstream>

#include "cli/command.hpp"

namespace rbfn::cli {
namespace {

constexpr int kFailure = 1;
constexpr int kBadUsage = 2;

constexpr const char* kExamples = R"(Examples:
  rbfn inspect data.csv                  see how a file is read
  rbfn fit data.csv -o model.json        fit the last column to the others
  rbfn predict model.json new.csv        predict for new rows
  rbfn validate data.csv --folds 10      estimate the error on new rows
  rbfn sweep data.csv                    see which seeds gain from regularization


`rbfn COMMAND --help` lists a command's options. The exit status is 0 for success, 1 for bad data
or a failed fit, and 2 for bad usage.)";

CLI::Option* add_setting(CLI::App& app, const std::string& names, const Setting& setting) {
  if (setting.value.empty()) {
    return app.add_flag_callback(names, [set = setting.set] { set("true"); }, setting.help);
  }
  const auto set_each = [set = setting.set](const CLI::results_t& texts) {
    std::for_each(texts.begin(), texts.end(), set);
    return true;
  };
  CLI::Option* const option = app.add_option(names, set_each, setting.help);
  option->type_name(setting.value);
  if (setting.repeatable) {
    option->take_all()->description(setting.help + "; repeatable");
  }
  return option;
}

CLI::App* add_command(CLI::App& app, const Usage& usage) {
  CLI::App* const command = app.add_subcommand(usage.name, usage.summary);
  command->footer("Examples:\n" + usage.examples);
  std::size_t left = usage.arguments.size();
  for (const Setting& argument : usage.arguments) {
    add_setting(*command, argument.name, argument)->required(left-- > usage.optional_arguments);
  }
  for (const auto& [title, settings] : usage.options) {
    for (const Setting& option : settings) {
      const bool is_output = option.name == "output" || option.name == "out";
      add_setting(*command, (is_output ? "-o,--" : "--") + option.name, option)->group(title);
    }
  }
  return command;
}

/// The library names options as its structs do, and the command line has dashes.
std::string with_dashes(const Error& error) {
  std::string message;
  for (Error::Part part : error.parts()) {
    if (auto* const option = std::get_if<OptionName>(&part)) {
      std::ranges::replace(option->name, '_', '-');
    }
    message += Error::text_of(part);
  }
  return message;
}

void run(int count, char** words) {
  CLI::App app("Radial basis function networks: fit, predict and validate.", "rbfn");
  app.set_version_flag("--version", "rbfn " RBFN_VERSION);
  app.get_formatter()->column_width(32);
  const auto commands = all_commands();
  std::vector<CLI::App*> parsers;
  parsers.reserve(commands.size());
  for (const auto& command : commands) {
    parsers.push_back(add_command(app, command->usage()));
  }
  app.require_subcommand(0, 1)->footer(kExamples);

  try {
    app.parse(count, words);
  } catch (const CLI::Success& request) {
    std::ostringstream text;
    app.exit(request, text);
    print(text.str());
    return;
  } catch (const CLI::ParseError& error) {
    throw OptionError(std::string(error.what()) + "; see --help");
  }
  for (std::size_t index = 0; index < commands.size(); ++index) {
    if (parsers[index]->parsed()) {
      commands[index]->run();
      return;
    }
  }
  std::fputs(app.help().c_str(), stderr);
  throw OptionError("a command is required");
}

}  // namespace
}  // namespace rbfn::cli

int main(int count, char** words) {
  // A file size limit then fails the write, which is reported, and does not end the program.
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    rbfn::cli::run(count, words);
    return 0;
  } catch (const rbfn::OptionError& error) {
    rbfn::cli::note(rbfn::cli::with_dashes(error));
    return rbfn::cli::kBadUsage;
  } catch (const rbfn::Error& error) {
    rbfn::cli::note(rbfn::cli::with_dashes(error));
  } catch (const std::bad_alloc&) {
    rbfn::cli::note("out of memory; use fewer centres or fewer rows");
  } catch (const std::exception& error) {
    rbfn::cli::note(error.what());
  }
  return rbfn::cli::kFailure;
}
