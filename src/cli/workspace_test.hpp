#pragma once

#include <iterator>
#include <nlohmann/json.hpp>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

#include "testing/command.hpp"

namespace rbfn::cli {

/// A folder in which a test runs the command, with two small tables in it.
struct Workspace : testing::TempDir {
  Workspace() {
    write("b.csv", "x,y\n0,1\n1,3\n2,2\n");
    write("t.csv", "a,b,y\n0,0,1\n1,0,3\n0,1,2\n1,1,5\n2,3,4\n");
  }

  [[nodiscard]] testing::Outcome run(std::string_view line) const {
    return testing::run_shell(path(), line);
  }

  /// The standard output of a line that must succeed.
  std::string output(const std::string& line) const {
    const testing::Outcome outcome = run(line);
    BOOST_TEST_INFO(line);
    BOOST_TEST_REQUIRE(outcome.succeeded());
    return outcome.out;
  }

  [[nodiscard]] std::string read(const char* name) const {
    return testing::read_bytes(path() / name);
  }

  /// Fits m.json and returns the summary.
  nlohmann::json fit(const std::string& arguments) const {
    return nlohmann::json::parse(output("rbfn fit -o m.json --json " + arguments));
  }

  [[nodiscard]] testing::Outcome try_predict(std::string_view table,
                                             const std::string& options = "") const {
    write("new.csv", table);
    return run("rbfn predict m.json new.csv " + options);
  }

  /// What m.json gives for the table, as one column of all numbers in reading order.
  [[nodiscard]] Vector predict(std::string_view table, const std::string& options = "") const {
    write("new.csv", table);
    std::istringstream text(
        output("rbfn predict m.json new.csv " + options + " >out && tail -n +2 out | tr , ' '"));
    const std::vector<double> numbers{std::istream_iterator<double>(text), {}};
    return Eigen::Map<const Vector>(numbers.data(), std::ssize(numbers));
  }
};

}  // namespace rbfn::cli
