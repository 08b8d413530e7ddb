#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "rbfn/data/schema.hpp"
#include "rbfn/models/model.hpp"

namespace rbfn {

namespace internal {
class TextInput;
}

/// The format that this release writes. It reads every earlier one too. docs/model-file.md
/// describes it.
inline constexpr int kModelFormatVersion = 2;
inline constexpr int kDeepestJson = 64;

/// What a model file holds.
struct SavedModel {
  Model model;
  /// If left empty, the inputs are saved as x1, x2 ... and the targets as y, or y1, y2 ...
  Schema schema{};
  /// A JSON object that describes the fit, or nothing. Predictions do not depend on it.
  std::string report{};
};

/// Every number is written so that it reads back exactly: a loaded model predicts bit for bit what
/// the saved one did.
[[nodiscard]] std::string model_to_json(const SavedModel& saved);

/// The binary form of the same document, for large models and fast loading.
[[nodiscard]] std::string model_to_cbor(const SavedModel& saved);

/// Reads either form. Throws DataError for text that is cut short, inconsistent, or of a newer
/// format.
[[nodiscard]] SavedModel model_from_json(std::string_view text);

/// A name that ends in .cbor gets the binary form. The file appears whole or not at all.
void save_model(const std::filesystem::path& path, const SavedModel& saved);
inline void save_model(const std::filesystem::path& path, const Model& model) {
  save_model(path, SavedModel{model});
}

[[nodiscard]] SavedModel load_model(const std::filesystem::path& path);
[[nodiscard]] SavedModel load_model(internal::TextInput& input);

/// Whether text that starts like this could be a model file.
[[nodiscard]] bool starts_as_json(std::string_view text);

/// The model, with the text of a text target's classes.
[[nodiscard]] Model with_class_names(const Model& model, const Variable& target);

/// Throws DataError unless the schema describes the model's inputs and targets.
void check_schema(const Schema& schema, const Model& model);

}  // namespace rbfn
