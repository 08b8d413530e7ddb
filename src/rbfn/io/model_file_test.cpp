#include "rbfn/io/model_file.hpp"

#include <cmath>
#include <filesystem>

#include "rbfn/models/fit.hpp"
#include "testing/support.hpp"

namespace rbfn {
namespace {

std::filesystem::path fixture(const std::string& kind) {
  return RBFN_SOURCE_DIR "/src/rbfn/io/fixtures/version1_" + kind + ".json";
}

auto loading_with(const std::string& kind, std::string_view old_text, std::string_view new_text) {
  std::string text = testing::read_bytes(fixture(kind));
  text.replace(text.find(old_text), old_text.size(), new_text);
  return [text] { static_cast<void>(model_from_json(text)); };
}

BOOST_AUTO_TEST_SUITE(model_file)

// These files must open in every release. The values follow the formulas of docs/model-file.md.
BOOST_AUTO_TEST_CASE(a_version_1_network_predicts_as_documented) {
  const auto squared_distance = [](double depth, double day) {
    const auto bent = [](double x) { return 0.5 * std::asinh(3 * (x - 1) / 2) / 3; };
    return std::pow(bent(3) - bent(depth), 2) + std::pow(1.5 * (15 - day) / 10, 2);
  };
  const double expected = 2 * std::exp(-squared_distance(0, 10)) -
                          3 * std::exp(-squared_distance(4, 30)) + 5 + 0.25 * 0.5 - 1 * -0.5;
  const SavedModel saved = load_model(fixture("network"));
  BOOST_TEST(testing::near(saved.model.predict(Matrix{{3, 15}})(0), expected, 1e-14));
  BOOST_TEST(testing::near(saved.model.deviation(Matrix{{3, 15}})(0), std::sqrt(4 * 3), 1e-14));
  BOOST_TEST(saved.schema.input_names() == (std::vector<std::string>{"depth", "day"}));
}

BOOST_AUTO_TEST_CASE(a_version_1_classifier_predicts_as_documented) {
  const Model model = load_model(fixture("classifier")).model;
  const double margin = 1 - std::exp(-std::sqrt(2.0));
  BOOST_TEST(model.predict_names(Matrix{{0, 1}})[0] == "rye");
  BOOST_TEST(testing::near(model.probabilities(Matrix{{0, 1}})(1), 1 / (1 + std::exp(-2 * margin)),
                           1e-14));
}

BOOST_AUTO_TEST_CASE(a_version_1_perceptron_predicts_as_documented) {
  const double expected = 10 + 3 * (2 * std::tanh(0.75) + std::tanh(-1.0) - 0.5);
  BOOST_TEST(testing::near(load_model(fixture("perceptron")).model.predict(testing::column({3}))(0),
                           expected, 1e-14));
}

// `rbfn fit` wrote these, and `rbfn predict` then gave the values.
BOOST_AUTO_TEST_CASE(a_version_2_network_predicts_as_when_it_was_saved) {
  // Depth, a column each for clay, loam and sand, and bearing.
  const Matrix rows{{2, 0, 0, 1, 350}, {NAN, 0, 1, 0, 90}};
  for (const std::string form : {"json", "cbor"}) {
    BOOST_TEST_INFO_SCOPE(form);
    const SavedModel saved =
        load_model(RBFN_SOURCE_DIR "/src/rbfn/io/fixtures/version2_table." + form);
    BOOST_TEST(testing::near(saved.model.predict(rows),
                             testing::column({15.008457642656378, 13.32079260050366}), 1e-10));
    BOOST_TEST(testing::near(saved.model.deviation(rows),
                             testing::column({3.4724105984102644, 13.451875028757877}), 1e-8));
    BOOST_TEST(saved.schema.inputs.at(1).categories ==
               (std::vector<std::string>{"clay", "loam", "sand"}));
  }
}

BOOST_AUTO_TEST_CASE(a_loaded_model_predicts_bit_for_bit) {
  const Matrix x = testing::random_matrix(40, 3, 1).array().exp();
  const Matrix y = x.leftCols(2).array().log() + 0.1 * testing::random_matrix(40, 2, 2).array();
  const Matrix queries = testing::random_matrix(9, 3, 3);
  const testing::TempDir folder;
  for (const FitOptions& options :
       {FitOptions{}, FitOptions{.kernel = Kernel::quintic},
        FitOptions{.gamma = 0.1234567890123, .centers = 7, .degree = -1, .keep_deviation = true},
        FitOptions{.model = ModelKind::mlp, .mlp = {.hidden = {4, 3}, .epochs = 5}}}) {
    const Model model = fit(x, y, options).model;
    for (const char* name : {"m.json", "m.cbor"}) {
      save_model(folder.path() / name, model);
      const Model loaded = load_model(folder.path() / name).model;
      BOOST_TEST(testing::near(loaded.predict(queries), model.predict(queries), 0));
      if (options.model == ModelKind::rbf && !options.kernel) {
        BOOST_TEST(testing::near(loaded.deviation(queries), model.deviation(queries), 0));
      }
    }
    BOOST_TEST(!starts_as_json(testing::read_bytes(folder.path() / "m.cbor")));
  }
}

BOOST_AUTO_TEST_CASE(a_file_that_is_cut_short_anywhere_is_refused) {
  for (const std::string& text : {testing::read_bytes(fixture("classifier")),
                                  model_to_cbor(load_model(fixture("classifier")))}) {
    for (std::size_t size = 0; size + 1 < text.size(); size += 7) {
      BOOST_TEST(testing::refuses([&] { static_cast<void>(model_from_json(text.substr(0, size))); },
                                  {"cut short"}));
    }
  }
  BOOST_TEST(testing::refuses(
      [] { static_cast<void>(model_from_json("\xA1\x61k" + std::string(1'000'000, '\x81'))); },
      {"nests"}));
  BOOST_TEST(testing::refuses(
      [] { static_cast<void>(model_from_json("\xA1" + std::string(1'000'000, '\x7F'))); },
      {"no stated length"}));
}

BOOST_AUTO_TEST_CASE(an_inconsistent_or_newer_file_is_refused_with_the_cause) {
  using testing::refuses;
  BOOST_TEST(
      refuses(loading_with("network", "\"version\": 1", "\"version\": 3"), {"version 3", "newer"}));
  BOOST_TEST(refuses(loading_with("network", "rbfn-model", "other"), {"format"}));
  BOOST_TEST(refuses(loading_with("network", "[[2.0], [-3.0]]", "[[2.0]]"), {"weights", "2 x 1"}));
  BOOST_TEST(refuses(loading_with("network", "[4.0, 30.0]]", "[4.0]]"), {"network.centers"}));
  BOOST_TEST(refuses(loading_with("network", "[[2.0]", "[[null]"), {"network.weights"}));
  BOOST_TEST(refuses(loading_with("network", "\"bend\"", "\"bent\""), {"scaling.bend", "missing"}));
  BOOST_TEST(refuses(loading_with("network", "gaussian", "cosine"), {"kernel", "cosine"}));
  BOOST_TEST(refuses(loading_with("network", "\"day\"", "\"depth\""), {"'depth'", "twice"}));
  BOOST_TEST(
      refuses(loading_with("network", "\"column\": 2", "\"column\": 9"), {"inputs[1].column"}));
  BOOST_TEST(refuses(loading_with("classifier", "\"clay\", ", ""), {"1 inputs", "2"}));
  BOOST_TEST(refuses(loading_with("network", "2,", std::string(100'000, '[')), {"nests", "64"}));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace rbfn
