#pragma once

#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "rbfn/core/internal.hpp"
#include "rbfn/core/names.hpp"
#include "rbfn/io/json_text.hpp"
#include "rbfn/tables/text.hpp"

namespace rbfn::internal {

// Structs as JSON or CBOR (RFC 8949) documents.

/// A key, and the member that it holds.
template <class Member>
struct Field {
  const char* key;
  Member member;

  constexpr Field(const char* its_key, Member its_member) : key(its_key), member(its_member) {}
};

/// A struct that has a tuple of Fields here is stored as an object.
template <class Struct>
inline constexpr auto kFields = nullptr;

template <class Value>
concept Optional = requires(Value value) { value.has_value(); };

/// As lists of numbers and of rows, or as byte strings of little-endian doubles. A matrix is then
/// {"rows": count, "bytes": its columns in turn}.
enum class ArrayForm { lists, bytes };

[[nodiscard]] Json to_value(const Vector& values, ArrayForm form);
[[nodiscard]] Json to_value(const Matrix& values, ArrayForm form);

template <class Value>
[[nodiscard]] Json to_value(const Value& value, ArrayForm form) {
  if constexpr (std::is_enum_v<Value>) {
    return name_of(value);
  } else if constexpr (std::is_arithmetic_v<Value>) {
    return value;
  } else if constexpr (Optional<Value>) {
    return value ? to_value(*value, form) : Json();
  } else if constexpr (std::ranges::range<Value>) {
    Json list = Json::array();
    for (const auto& item : value) {
      list.push_back(to_value(item, form));
    }
    return list;
  } else {
    Json object;
    std::apply(
        [&](auto... field) { ((object[field.key] = to_value(value.*field.member, form)), ...); },
        kFields<Value>);
    return object;
  }
}

[[nodiscard]] bool starts_as_cbor(std::string_view bytes);

/// Reads either form. Throws DataError for any other bytes, and for nesting beyond kDeepestJson.
[[nodiscard]] nlohmann::json parse_document(std::string_view bytes);

/// A value of a document, which throws a DataError with its path there if it is not as expected.
class FileValue {
 public:
  explicit FileValue(const nlohmann::json& document) : FileValue(document, document) {}

  [[nodiscard]] bool has(std::string_view key) const { return json_.contains(key); }
  [[nodiscard]] FileValue operator[](std::string_view key) const;
  [[nodiscard]] std::vector<FileValue> items() const;
  void expect(bool holds, std::string_view what) const;

  void read(bool& flag) const;
  void read(double& number) const;
  void read(std::string& text) const;
  void read(Vector& values) const;
  void read(Matrix& values) const;

  template <class Value>
  void read(Value& value) const {
    if constexpr (std::is_enum_v<Value>) {
      value = static_cast<Value>(place_in(names_of(Value{})));
    } else if constexpr (std::is_integral_v<Value>) {
      const auto number = as<double>();
      expect(number == std::trunc(number) && std::abs(number) < 2e9, "a whole number");
      value = static_cast<Value>(number);
    } else if constexpr (Optional<Value>) {
      value = json_.is_null() ? Value() : as<typename Value::value_type>();
    } else if constexpr (std::ranges::range<Value>) {
      for (const FileValue& item : items()) {
        item.read(value.emplace_back());
      }
    } else {
      std::apply([&](auto... field) { ((*this)[field.key].read(value.*field.member), ...); },
                 kFields<Value>);
    }
  }

  template <class Value>
  [[nodiscard]] Value as() const {
    Value value{};
    read(value);
    return value;
  }

 private:
  FileValue(const nlohmann::json& root, const nlohmann::json& json) : root_(root), json_(json) {}

  /// It searches the whole document, and is for errors only.
  [[nodiscard]] std::string path(std::string_view more = "") const;
  [[nodiscard]] std::size_t place_in(std::span<const std::string_view> names) const;
  /// Of a list of numbers in either ArrayForm. The count checks the form, so it comes first.
  [[nodiscard]] Index number_count() const;
  void copy_numbers(double* first) const;

  const nlohmann::json& root_;
  const nlohmann::json& json_;
};

}  // namespace rbfn::internal
