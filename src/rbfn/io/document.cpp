#include "rbfn/io/document.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <span>

#include "rbfn/core/error.hpp"
#include "rbfn/io/model_file.hpp"

namespace rbfn::internal {
namespace {

static_assert(std::endian::native == std::endian::little, "byte strings hold doubles as they are");

Json byte_string(const MatrixView& values) {
  const auto* const first = reinterpret_cast<const std::uint8_t*>(values.data());
  return Json::binary({first, first + values.size() * sizeof(double)});
}

bool holds_numbers(const nlohmann::json& list, std::size_t count) {
  return list.is_array() && list.size() == count &&
         std::all_of(list.begin(), list.end(), [](auto& item) { return item.is_number(); });
}

/// CBOR with its byte strings left empty, and those strings. The library would read them a byte at
/// a time, which takes most of a load; and it recurses without limit on strings in pieces.
struct SplitCbor {
  std::string frame;
  std::vector<std::string_view> byte_strings;

  explicit SplitCbor(std::string_view bytes) {
    enum Major { kBytes = 2, kText = 3 };
    while (!bytes.empty()) {
      // An item starts with its type, and a number in the low bits or in the next 1 to 8 bytes.
      const auto first = static_cast<unsigned char>(bytes[0]);
      const unsigned major = first >> 5U;
      const unsigned low = first & 31U;
      const std::string_view head =
          bytes.substr(0, low < 24 || low > 27 ? 1 : 1 + (1U << (low - 24)));
      std::uint64_t number = low < 24 ? low : 0;
      for (const unsigned char byte : head.substr(1)) {
        number = number << 8U | byte;
      }
      bytes.remove_prefix(head.size());
      const bool is_string = major == kBytes || major == kText;
      if (is_string && (low > 27 || number > bytes.size())) {
        throw DataError("it is cut short, or has a string of no stated length");
      }
      const std::string_view content = bytes.substr(0, is_string ? number : 0);
      bytes.remove_prefix(content.size());
      if (major == kBytes) {
        frame += static_cast<char>(kBytes << 5U);
        byte_strings.push_back(content);
      } else {
        frame.append(head).append(content);
      }
    }
  }
};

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
  const SplitCbor split(is_cbor ? bytes : "");
  const std::string_view text = is_cbor ? split.frame : bytes;
  ShallowBuilder builder(document, split.byte_strings);
  nlohmann::json::sax_parse(text.begin(), text.end(), &builder,
                            is_cbor ? Format::cbor : Format::json);
  return document;
}

FileValue FileValue::operator[](const char* key) const {
  std::string path = path_.empty() ? key : path_ + "." + key;
  if (!has(key)) {
    throw DataError(fmt::format("'{}' is missing", path));
  }
  return FileValue(json_[key], std::move(path));
}

std::vector<FileValue> FileValue::items() const {
  expect(json_.is_array(), "a list");
  std::vector<FileValue> values;
  for (const auto& item : json_) {
    values.emplace_back(item, fmt::format("{}[{}]", path_, values.size()));
  }
  return values;
}

void FileValue::expect(bool holds, std::string_view what) const {
  if (!holds) {
    throw DataError(fmt::format("'{}' must be {}", path_, what));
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

void FileValue::read(Vector& values) const {
  if (json_.is_binary()) {
    const auto& bytes = json_.get_binary();
    expect(bytes.size() % sizeof(double) == 0, "a whole number of doubles");
    values.resize(std::ssize(bytes) / Index{sizeof(double)});
    std::copy_n(bytes.data(), bytes.size(), reinterpret_cast<std::uint8_t*>(values.data()));
  } else {
    expect(holds_numbers(json_, json_.size()), "a list of numbers");
    values.resize(std::ssize(json_));
    std::copy(json_.begin(), json_.end(), values.begin());
  }
}

void FileValue::read(Matrix& values) const {
  if (json_.is_object()) {
    const auto rows = (*this)["rows"].as<Index>();
    const auto all = (*this)["bytes"].as<Vector>();
    expect(all.size() == 0 || (rows > 0 && all.size() % rows == 0), "columns of one length");
    values = all.size() == 0 ? Matrix() : Matrix(Matrix::Map(all.data(), rows, all.size() / rows));
    return;
  }
  expect(json_.is_array(), "a list of rows");
  const std::size_t columns = json_.empty() ? 0 : json_[0].size();
  expect(std::ranges::all_of(json_, [&](auto& row) { return holds_numbers(row, columns); }),
         "rows of numbers, all of one length");
  values.resize(std::ssize(json_), static_cast<Index>(columns));
  for (Index row = 0; row < values.rows() && columns > 0; ++row) {
    std::copy(json_[row].begin(), json_[row].end(), values.row(row).begin());
  }
}

}  // namespace rbfn::internal
