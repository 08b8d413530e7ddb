#pragma once

#include <boost/test/unit_test.hpp>
#include <cmath>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <initializer_list>
#include <string>
#include <string_view>

#include "rbfn/core/matrix.hpp"
#include "rbfn/models/model.hpp"

namespace rbfn::testing {

using Verdict = boost::test_tools::predicate_result;

[[nodiscard]] Matrix column(std::initializer_list<double> values);

/// Standard normal entries.
[[nodiscard]] Matrix random_matrix(Index rows, Index columns, std::uint32_t seed);

[[nodiscard]] inline double rmse(const Matrix& a, const Matrix& b) {
  return (a - b).norm() / std::sqrt(static_cast<double>(a.size()));
}

/// Holds if the largest difference is at most `tolerance` times the largest expected value.
[[nodiscard]] Verdict near(const MatrixView& actual, const MatrixView& expected, double tolerance);
[[nodiscard]] Verdict near(double actual, double expected, double tolerance);

/// Holds if the action throws an rbfn::Error whose message has all the words.
[[nodiscard]] Verdict refuses(const std::function<void()>& action,
                              std::initializer_list<std::string_view> words);

/// Runs a property on seeds that RapidCheck draws, and names the first seed for which it fails.
[[nodiscard]] bool holds_for_seeds(const std::function<Verdict(std::uint32_t)>& property);

/// Runs the body once for each SIMD target that this CPU has.
void for_each_simd_target(const std::function<void()>& body);

/// The folder of public data sets that RBFN_DATA_DIR names, or an empty path.
[[nodiscard]] std::filesystem::path data_dir();

/// A precondition for the tests that need that folder.
[[nodiscard]] boost::test_tools::assertion_result has_data_dir(boost::unit_test::test_unit_id);

/// A new folder that is removed with the object.
class TempDir {
 public:
  TempDir();
  ~TempDir();
  TempDir(const TempDir&) = delete;
  TempDir& operator=(const TempDir&) = delete;

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  /// Writes a file into the folder and returns its path.
  std::filesystem::path write(const std::string& name, std::string_view bytes) const;

 private:
  std::filesystem::path path_;
};

[[nodiscard]] std::string read_bytes(const std::filesystem::path& file);

/// The first expansion of a network, and its first term.
[[nodiscard]] inline const Expansion& expansion_of(const Model& model) {
  return model.network().parameters().expansions.front();
}
[[nodiscard]] inline const Term& term_of(const Model& model) {
  return expansion_of(model).terms.front();
}

/// The greatest resident size that this process has had.
[[nodiscard]] double peak_megabytes();

}  // namespace rbfn::testing
