#include "rbfn/io/document.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <optional>
#include <span>

#include "rbfn/core/error.hpp"
#include "rbfn/io/model_file.hpp"
#include "rbfn/io/split_cbor.hpp"

namespace rbfn::internal {
namespace {

static_assert(std::endian::native == std::endian::little, "byte strings hold doubles as they are");

Json byte_string(const MatrixView& values) {
  const auto* const first = reinterpret_cast<const std::uint8_t*>(values.data());
  return Json::binary({first, first + values.size() * sizeof(double)});
}

/// Its own iterators ask for its type at each step.
const nlohmann::json::array_t& items_of(const nlohmann::json& list) {
  return list.get_ref<const nlohmann::json::array_t&>();
}

bool holds_numbers(const nlohmann::json& list, std::size_t count) {
  return list.is_array() && list.size() == count &&
         std::ranges::all_of(items_of(list), &nlohmann::json::is_number);
}

/// The keys and indices that lead from a value to one within it.
std::optional<std::string> path_between(const nlohmann::json& from, const nlohmann::json& to) {
  if (&from == &to) {
    return "";
  }
  for (auto item = from.begin(); from.is_structured() && item != from.end(); ++item) {
    if (const auto rest = path_between(*item, to)) {
      return from.is_object() ? fmt::format(".{}{}", item.key(), *rest)
                              : fmt::format("[{}]{}", item - from.begin(), *rest);
    }
  }
  return std::nullopt;
}

/// The library's own builder has no limit on depth, and reading CBOR, copying and printing recurse.
class ShallowBuilder {
 public:
  using Document = nlohmann::json;

  ShallowBuilder(Document& root, std::span<const std::string_view> byte_strings)
      : root_(root), byte_strings_(byte_strings) {}

  bool null() { return add(nullptr); }
  bool boolean(bool flag) { return add(flag); }
  bool number_integer(std::int64_t number) { return add(number); }
  bool number_unsigned(std::uint64_t number) { return add(number); }
  bool number_float(double number, const std::string& /*text*/) { return add(number); }
  bool string(std::string& text) { return add(std::move(text)); }
  bool binary(Document::binary_t& /*empty*/) {
    const std::string_view bytes = byte_strings_[strings_taken_++];
    const auto* const first = reinterpret_cast<const std::uint8_t*>(bytes.data());
    return add(Document::binary(std::vector(first, first + bytes.size())));
  }
  bool key(std::string& text) { return key_ = text, true; }
  bool start_object(std::size_t /*size*/) { return open(Document::object()); }
  bool start_array(std::size_t /*size*/) { return open(Document::array()); }
  bool end_object() { return open_.pop_back(), true; }
  bool end_array() { return end_object(); }

  [[noreturn]] static bool parse_error(std::size_t /*position*/, const std::string& /*token*/,
                                       const std::exception& error) {
    const std::string_view message = error.what();
    throw DataError(fmt::format("it is cut short, or is not JSON or CBOR ({})",
                                printable(message.substr(message.find(' ') + 1))));
  }

 private:
  Document& next() {
    return open_.empty()              ? root_
           : open_.back()->is_array() ? open_.back()->emplace_back()
                                      : (*open_.back())[key_];
  }

  bool add(Document value) { return next() = std::move(value), true; }

  bool open(Document container) {
    if (open_.size() == kDeepestJson) {
      throw DataError(fmt::format("it nests deeper than the limit of {}", kDeepestJson));
    }
    open_.push_back(&(next() = std::move(container)));
    return true;
  }

  Document& root_;
  std::span<const std::string_view> byte_strings_;
  std::size_t strings_taken_ = 0;
  std::vector<Document*> open_;
  std::string key_;
};

}  // namespace

Json to_value(const Vector& values, ArrayForm form) {
  return form == ArrayForm::lists ? json_list(values) : byte_string(values);
}

Json to_value(const Matrix& values, ArrayForm form) {
  return form == ArrayForm::lists ? json_rows(values)
                                  : Json{{"rows", values.rows()}, {"bytes", byte_string(values)}};
}

bool starts_as_cbor(std::string_view bytes) {
  // A map has the major type 5, which starts no UTF-8 text.
  return !bytes.empty() && static_cast<unsigned char>(bytes[0]) >> 5U == 5;
}

nlohmann::json parse_document(std::string_view bytes) {
  using Format = nlohmann::json::input_format_t;
  nlohmann::json document;
  const bool is_cbor = starts_as_cbor(bytes);
  const SplitCbor split = is_cbor ? split_cbor(bytes) : SplitCbor();
  const std::string_view text = is_cbor ? split.frame : bytes;
  ShallowBuilder builder(document, split.byte_strings);
  nlohmann::json::sax_parse(text.begin(), text.end(), &builder,
                            is_cbor ? Format::cbor : Format::json);
  return document;
}

std::string FileValue::path(std::string_view more) const {
  const std::string steps = path_between(root_, json_).value_or("").append(more);
  return steps.substr(steps.starts_with('.') ? 1 : 0);
}

FileValue FileValue::operator[](std::string_view key) const {
  const auto found = json_.find(key);
  if (found == json_.end()) {
    throw DataError(fmt::format("'{}' is missing", path(fmt::format(".{}", key))));
  }
  return {root_, *found};
}

std::vector<FileValue> FileValue::items() const {
  expect(json_.is_array(), "a list");
  std::vector<FileValue> values;
  values.reserve(json_.size());
  for (const auto& item : items_of(json_)) {
    values.push_back({root_, item});
  }
  return values;
}

std::size_t FileValue::place_in(std::span<const std::string_view> names) const {
  const auto name = as<std::string>();
  const auto found = std::ranges::find(names, name);
  return found != names.end() ? found - names.begin() : find_name(path(), printable(name), names);
}

void FileValue::expect(bool holds, std::string_view what) const {
  if (!holds) {
    throw DataError(fmt::format("'{}' must be {}", path(), what));
  }
}

void FileValue::read(bool& flag) const {
  expect(json_.is_boolean(), "true or false");
  json_.get_to(flag);
}

void FileValue::read(double& number) const {
  expect(json_.is_number() && std::isfinite(json_.get<double>()), "a number");
  json_.get_to(number);
}

void FileValue::read(std::string& text) const {
  expect(json_.is_string(), "text");
  json_.get_to(text);
  expect(valid_text_length(text) == text.size(), "UTF-8 text");
}

Index FileValue::number_count() const {
  if (!json_.is_binary()) {
    expect(holds_numbers(json_, json_.size()), "a list of numbers");
    return std::ssize(json_);
  }
  expect(json_.get_binary().size() % sizeof(double) == 0, "a whole number of doubles");
  return std::ssize(json_.get_binary()) / Index{sizeof(double)};
}

void FileValue::copy_numbers(double* first) const {
  if (json_.is_binary()) {
    const auto& bytes = json_.get_binary();
    std::copy_n(bytes.data(), bytes.size(), reinterpret_cast<std::uint8_t*>(first));
  } else {
    std::copy(items_of(json_).begin(), items_of(json_).end(), first);
  }
}

void FileValue::read(Vector& values) const {
  values.resize(number_count());
  copy_numbers(values.data());
}

void FileValue::read(Matrix& values) const {
  if (json_.is_object()) {
    const auto rows = (*this)["rows"].as<Index>();
    const FileValue bytes = (*this)["bytes"];
    const Index count = bytes.number_count();
    expect(count == 0 || (rows > 0 && count % rows == 0), "columns of one length");
    values = count == 0 ? Matrix() : Matrix(rows, count / rows);
    bytes.copy_numbers(values.data());
    return;
  }
  expect(json_.is_array(), "a list of rows");
  const auto& rows = items_of(json_);
  const std::size_t columns = rows.empty() ? 0 : rows[0].size();
  expect(std::ranges::all_of(rows, [&](auto& row) { return holds_numbers(row, columns); }),
         "rows of numbers, all of one length");
  values.resize(std::ssize(rows), static_cast<Index>(columns));
  for (Index row = 0; row < values.rows() && columns > 0; ++row) {
    std::copy_n(items_of(rows[row]).begin(), columns, values.row(row).begin());
  }
}

}  // namespace rbfn::internal
