#include "driver/driver.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <filesystem>
#include <memory>
#include <utility>

#include "rbfn/core/error.hpp"
#include "rbfn/core/matrix.hpp"
#include "rbfn/core/parallel.hpp"
#include "rbfn/io/output_file.hpp"
#include "rbfn/io/terminal_progress.hpp"
#include "rbfn/tables/text.hpp"

namespace rbfn::reference {

struct Driver::Parser {
  CLI::App app;
};

Driver::Driver(About about) : parser_(std::make_unique<Parser>()), about_(std::move(about)) {
  CLI::App& app = parser_->app;
  app.name(about_.name)->description(about_.purpose)->option_defaults()->always_capture_default();
  app.add_option("--seeds", about_.seeds, "One seed, or a range FIRST-LAST");
  const bool clusters = about_.network == Network::clustered;
  if (about_.network != Network::its_own) {
    app.add_option("--noise", settings_.noise, "Standard deviation of the training noise");
    app.add_option_function<double>(
        "--sigma", [this](double sigma) { settings_.sigma = sigma; },
        clusters ? "Width of the Gaussians; by default d / sqrt(2 M)"
                 : "Width of the Gaussians; by default 0.1");
  }
  if (clusters) {
    app.add_option("--centers", settings_.centers, "Number of k-means centres");
  }
  app.add_option("--threads", threads_, "0 means every core; the results do not depend on it");
  app.add_option("--out", out_, "Folder for the CSV files");
}

Driver::~Driver() = default;

void Driver::option(const std::string& name, double& value, const std::string& help) {
  parser_->app.add_option(name, value, help);
}

void Driver::option(const std::string& name, Index& value, const std::string& help) {
  parser_->app.add_option(name, value, help);
}

void Driver::grid_option(const std::string& name, Vector& values, std::string_view default_grid,
                         const std::string& help) {
  values = parse_grid(name, default_grid);
  parser_->app
      .add_option_function<std::string>(
          name, [name, &values](const std::string& text) { values = parse_grid(name, text); },
          help + ": a list A,B,C, or FIRST:STEP:LAST, or log:FIRST:LAST:COUNT")
      ->default_str(std::string(default_grid));
}

int Driver::run(int argc, char** argv, const std::function<void()>& experiment) {
  const auto fail = [&](const std::exception& error, int status) {
    progress_ = nullptr;
    fmt::print(stderr, "{}: {}\n", about_.name, without_controls(error.what()));

    return status;
  };
  try {
    parser_->app.parse(argc, argv);
    seeds_ = parse_seeds(about_.seeds);
    const ThreadLimit limit(threads_);
    make_folder(out_);

    progress_ = terminal_progress();
    experiment();
    return 0;
  } catch (const CLI::Success& help) {
    return parser_->app.exit(help);
  } catch (const CLI::Error& error) {
    return fail(error, 2);
  } catch (const OptionError& error) {
    return fail(error, 2);
  } catch (const std::exception& error) {
    return fail(error, 1);
  }
}

std::filesystem::path Driver::file(std::string_view part) const {
  return std::filesystem::path(out_) /
         fmt::format("{}{}{}.csv", about_.name, part.empty() ? "" : "_", part);
}

}  // namespace rbfn::reference
