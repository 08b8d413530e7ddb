#pragma once

// Not part of the installed interface: it needs nlohmann-json.

#include <nlohmann/json.hpp>
#include <optional>
#include <string>

#include "rbfn/core/internal.hpp"
#include "rbfn/core/matrix.hpp"

namespace rbfn::internal {

using Json = nlohmann::ordered_json;

/// Indented, with each list of numbers or texts on one line, and a final line end.
[[nodiscard]] std::string json_text(const Json& json);

[[nodiscard]] Json json_list(const VectorView& values);
[[nodiscard]] Json json_rows(const MatrixView& values);

template <class Value>
[[nodiscard]] Json json_or_null(const std::optional<Value>& value) {
  return value ? Json(*value) : Json();
}

}  // namespace rbfn::internal
