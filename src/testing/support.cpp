#include "testing/support.hpp"

#include <hwy/targets.h>
#include <rapidcheck.h>
#include <sys/resource.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <iterator>

#include "rbfn/core/error.hpp"
#include "rbfn/core/random.hpp"

namespace rbfn::testing {

Matrix column(std::initializer_list<double> values) {
  return Eigen::Map<const Vector>(values.begin(), std::ssize(values));
}

Matrix random_matrix(Index rows, Index columns, std::uint32_t seed) {
  RandomStream random(seed);
  Matrix values(rows, columns);
  for (double& value : values.reshaped()) {
    value = random.normal();
  }
  return values;
}

Verdict near(const MatrixView& actual, const MatrixView& expected, double tolerance) {
  if (actual.rows() != expected.rows() || actual.cols() != expected.cols()) {
    Verdict verdict(false);
    verdict.message() << "the shape is " << actual.rows() << " x " << actual.cols();
    return verdict;
  }
  const double difference = (actual - expected).cwiseAbs().maxCoeff<Eigen::PropagateNaN>();
  const double size = expected.cwiseAbs().maxCoeff();
  Verdict verdict(difference <= tolerance * size);
  verdict.message() << "the values differ by " << difference << " in " << size;
  return verdict;
}

Verdict near(double actual, double expected, double tolerance) {
  return near(column({actual}), column({expected}), tolerance);
}

Verdict refuses(const std::function<void()>& action,
                std::initializer_list<std::string_view> words) {
  Verdict verdict(false);
  try {
    action();
    verdict.message() << "nothing was thrown";
  } catch (const Error& error) {
    const std::string_view message = error.what();
    verdict = std::all_of(words.begin(), words.end(),
                          [&](std::string_view word) { return message.contains(word); });
    verdict.message() << "the message is: " << message;
  }
  return verdict;
}

bool holds_for_seeds(const std::function<Verdict(std::uint32_t)>& property) {
  return rc::check([&] {
    const auto seed = *rc::gen::noShrink(
        rc::gen::resize(rc::kNominalSize, rc::gen::inRange<std::uint32_t>(1, 1'000'000)));
    if (Verdict verdict = property(seed); !verdict) {
      RC_FAIL(verdict.message().str());
    }
  });
}

void for_each_simd_target(const std::function<void()>& body) {
  for (const auto target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    BOOST_TEST_CONTEXT(hwy::TargetName(target)) { body(); }
  }
  hwy::SetSupportedTargetsForTest(0);
}

std::filesystem::path data_dir() {
  const char* const folder = std::getenv("RBFN_DATA_DIR");
  return folder == nullptr ? "" : folder;
}

boost::test_tools::assertion_result has_data_dir(boost::unit_test::test_unit_id /*test*/) {
  return !data_dir().empty();
}

TempDir::TempDir() {
  std::string pattern = std::filesystem::temp_directory_path() / "rbfn test XXXXXX";
  BOOST_REQUIRE(mkdtemp(pattern.data()) != nullptr);
  path_ = pattern;
}

TempDir::~TempDir() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::filesystem::path TempDir::write(const std::string& name, std::string_view bytes) const {
  std::ofstream(path_ / name, std::ios::binary) << bytes;
  return path_ / name;
}

std::string read_bytes(const std::filesystem::path& file) {
  std::ifstream stream(file, std::ios::binary);
  return {std::istreambuf_iterator<char>(stream), std::istreambuf_iterator<char>()};
}

double peak_megabytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return static_cast<double>(usage.ru_maxrss) / 1000;
}

}  // namespace rbfn::testing
