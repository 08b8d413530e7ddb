// Runs the manual's examples. An `sh` block and a `toml` study must succeed, and a `text` block is
// the output of the block before it. scripts/check_package.sh builds the C++ example.

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <regex>
#include <sstream>

#include "cli/workspace_test.hpp"

namespace rbfn::cli {
namespace {

struct CodeBlock {
  std::string language;
  std::string code;
};

std::vector<CodeBlock> blocks_of(const std::string& page) {
  std::istringstream lines(testing::read_bytes(RBFN_SOURCE_DIR "/docs/" + page));
  std::vector<CodeBlock> blocks;
  bool inside = false;
  for (std::string line; std::getline(lines, line);) {
    const bool is_fence = line.starts_with("```");
    inside = inside != is_fence;
    if (is_fence && inside) {
      blocks.push_back({line.substr(3), ""});
    } else if (inside) {
      blocks.back().code += line + '\n';
    }
  }
  return blocks;
}

/// The same words, and the same numbers but for the last digits, in which CPUs may differ.
testing::Verdict prints(std::string actual, std::string expected) {
  testing::Verdict verdict(false);
  verdict.message() << "the output is:\n" << actual;
  const auto words_of = [](std::string& text) {
    std::replace(text.begin(), text.end(), ',', ' ');
    std::istringstream stream(text);
    return std::vector<std::string>{std::istream_iterator<std::string>(stream), {}};
  };
  verdict = std::ranges::equal(words_of(actual), words_of(expected), [](auto& a, auto& b) {
    const double number = std::strtod(b.c_str(), nullptr);
    return a == b || (number != 0 && testing::near(std::strtod(a.c_str(), nullptr), number, 1e-7));
  });
  return verdict;
}

void run_page(const std::string& page, bool with_python = false) {
  const Workspace folder;
  std::filesystem::copy(RBFN_SOURCE_DIR "/examples", folder.path() / "examples");
  std::optional<std::string> printed;
  int examples = 0;
  for (const auto& [language, code] : blocks_of(page)) {
    if (language == "text" && printed) {
      BOOST_TEST_INFO(page);
      BOOST_TEST(prints(*printed, code));
    }
    if (language == "sh") {
      printed = folder.output("set -e\n" + code);
      ++examples;
    } else if (language == "toml") {
      folder.write("study.toml", code);
      printed = folder.output("rbfn study study.toml");
    } else if (language == "python" && with_python) {
      folder.write("example.py", code);
      printed = folder.output("python3 example.py");
    } else {
      printed.reset();
    }
  }
  BOOST_TEST(examples > 0);
}

boost::test_tools::assertion_result has_scikit_learn(boost::unit_test::test_unit_id /*test*/) {
  return testing::run_shell("/", "python3 -c 'import scipy, sklearn'").status == 0;
}

BOOST_AUTO_TEST_SUITE(manual)

BOOST_AUTO_TEST_CASE(the_commands_do_what_the_pages_say) {
  for (const char* page :
       {"first-fit.md", "options.md", "input-files.md", "model-file.md", "other-tools.md",
        "validation.md", "studies.md", "benchmarking.md", "large-fits.md"}) {
    run_page(page);
  }
}

BOOST_AUTO_TEST_CASE(the_other_tools_print_the_same,
                     *boost::unit_test::precondition(has_scikit_learn)) {
  run_page("other-tools.md", true);
}

BOOST_AUTO_TEST_CASE(every_option_is_in_the_manual) {
  std::string manual;
  for (const char* page : {"options.md", "input-files.md", "validation.md", "studies.md",
                           "benchmarking.md", "large-fits.md"}) {
    manual += testing::read_bytes(std::string(RBFN_SOURCE_DIR "/docs/") + page);
  }
  std::istringstream options(Workspace().output(
      "for name in fit predict inspect validate study sweep table; do rbfn $name --help; done | "
      "grep -o -e '--[a-z][a-z-]*'"));
  for (std::string option; options >> option;) {
    BOOST_TEST(std::regex_search(manual, std::regex(option + "[^a-z-]")), option);
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace rbfn::cli
