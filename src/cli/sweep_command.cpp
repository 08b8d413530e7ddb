#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <memory>

#include "cli/command.hpp"
#include "cli/study_run.hpp"
#include "plot/figures.hpp"
#include "rbfn/core/parallel.hpp"
#include "rbfn/io/option_tables.hpp"

namespace rbfn::cli {
namespace {

/// The texts that each option was given.
using Given = std::map<std::string, std::string>;

Settings recorded_in(Given& given, Settings settings) {
  for (Setting& option : settings) {
    option.set = [&given, name = option.name, set = option.set](std::string_view text) {
      set(text);
      given[name] += fmt::format("{}\n", text);
    };
  }
  return settings;
}

Settings without(Settings settings, std::initializer_list<std::string_view> names) {
  std::erase_if(settings,
                [&](const Setting& one) { return std::ranges::count(names, one.name) > 0; });
  return settings;
}

/// A study with a [sweep] table, of one model on one data set.
class SweepCommand final : public Command {
 public:
  Usage usage() override {
    const Settings data = without(study::for_sweep(study::all_settings_of(source_)), {"file"});
    const Settings model = without(study::for_sweep(settings_of(options_)), {"task", "threads"});
    return {
        .name = "sweep",
        .summary = "Find which seeds gain from a lambda above 0, on a formula or a table",
        .arguments = {setting(
            "DATA", "FILE", "Training rows; without --test, each seed splits them", source_.file)},
        .options =
            {{"Output",
              {setting("out", "DIR", "For the results (default: sweep-results)", folder_),
               setting("figures", choices<study::FigureFormat>(), "Default: svg", study_.figures),
               plot::width_setting(study_.figure_width),
               setting("threads", "N", "In each process (default: every core)", threads_)}},
             {"Sweep", recorded_in(given_, study::settings_of(study_.sweep.emplace()))},
             {"Data", recorded_in(given_of_data_, data)},
             {"Splits of one file", recorded_in(given_, study::sweep_settings_of(study_.protocol))},
             {"Model; by default Gaussians on k-means centres, as in the reference study",
              recorded_in(given_, model)}},
        .examples = R"(  rbfn sweep --formula 'sin(3*x1)*x2' --domain 0:1,0:2 --rows 120 --noise 0.1
  rbfn sweep --generator borehole --noise 2 --seeds 1-100 --out borehole
  rbfn sweep train.csv --test test.csv --centers 30 --lambdas 0:0.025:1.5)",
        .optional_arguments = 1};
  }

  void run() override {
    study::check_source(source_);
    for (const auto& [name, texts] : given_of_data_) {
      if (find_setting(study::settings_of(source_), name) == nullptr) {
        throw OptionError(fmt::format("--{} does not apply to {}", name, source_.kind()));
      }
    }
    study::check_choice(study_.protocol);
    given_.merge(given_of_data_);
    for (const auto& [name, texts] : given_) {
      study_.canonical += fmt::format("{}={}", name, texts);
    }
    study_.data = {{.source = source_}};
    study_.models = {{"rbf", options_, {{}}}};
    const ThreadLimit limit(threads_);
    run_study(study_, {}, folder_);
  }

 private:
  study::Study study_;
  study::DataSource source_;
  FitOptions options_;
  Given given_;
  Given given_of_data_;
  std::filesystem::path folder_ = "sweep-results";
  int threads_ = 0;
};

}  // namespace

std::unique_ptr<Command> sweep_command() { return std::make_unique<SweepCommand>(); }

}  // namespace rbfn::cli
