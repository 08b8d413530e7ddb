#include <filesystem>
#include <memory>

#include "cli/command.hpp"
#include "cli/study_run.hpp"
#include "rbfn/core/parallel.hpp"

namespace rbfn::cli {
namespace {

class StudyCommand final : public Command {
 public:
  Usage usage() override {
    return {
        .name = "study",
        .summary = "Run the data, models, grid and protocol of a study file",
        .arguments = {setting("STUDY", "FILE", "The study, in TOML", file_)},
        .options = {{"Options",
                     {setting("out", "DIR", "For the results (default: NAME-results)", folder_),
                      setting("threads", "N", "In each process (default: every core)", threads_)}}},
        .examples =
            R"(  rbfn study search.toml --out search    run it, or resume it if it was stopped
  mpirun -n 4 rbfn study search.toml     share the runs among four processes)"};
  }

  void run() override {
    const ThreadLimit limit(threads_);
    run_study(study::read_study(file_), file_,
              folder_.empty() ? file_.stem() += "-results" : folder_);
  }

 private:
  std::filesystem::path file_;
  std::filesystem::path folder_;
  int threads_ = 0;
};

}  // namespace

std::unique_ptr<Command> study_command() { return std::make_unique<StudyCommand>(); }

}  // namespace rbfn::cli
