#include "testing/command.hpp"

#include <fmt/format.h>
#include <sys/wait.h>

#include <cstdlib>

namespace rbfn::testing {

Verdict Outcome::succeeded() const { return failed(0, {}); }

Verdict Outcome::failed(int expected_status, std::initializer_list<std::string_view> words) const {
  Verdict verdict(status == expected_status &&
                  std::all_of(words.begin(), words.end(),
                              [&](std::string_view word) { return err.contains(word); }));
  verdict.message() << "the status is " << status << " and the message: " << err;
  return verdict;
}

Outcome run_shell(const std::filesystem::path& folder, std::string_view line) {
  const TempDir scratch;
  setenv("RBFN_TEST_FOLDER", folder.c_str(), 1);
  setenv("RBFN_TEST_SCRATCH", scratch.path().c_str(), 1);
  setenv("RBFN_TEST_PROGRAMS", RBFN_BINARY_DIR, 1);
  const std::string script = fmt::format(
      R"(exec </dev/null >"$RBFN_TEST_SCRATCH/out" 2>"$RBFN_TEST_SCRATCH/err"
PATH="$RBFN_TEST_PROGRAMS:$PATH"
cd "$RBFN_TEST_FOLDER" || exit 99
{})",
      line);
  // NOLINTNEXTLINE(bugprone-command-processor): the tests type command lines, as a user does.
  const int status = std::system(script.c_str());
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
          read_bytes(scratch.path() / "out"), read_bytes(scratch.path() / "err")};
}

}  // namespace rbfn::testing
