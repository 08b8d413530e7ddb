#include "rbfn/io/json_text.hpp"

namespace rbfn::internal {
namespace {

std::string one_line(const Json& json) {
  // A file's name need not be UTF-8.
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

void append_json(std::string& text, const Json& json, std::size_t indent) {
  if (!json.is_structured() || json.empty() || (json.is_array() && !json[0].is_structured())) {
    text += one_line(json);
    return;
  }
  text += json.is_object() ? '{' : '[';
  for (auto item = json.begin(); item != json.end(); ++item) {
    text.append(item == json.begin() ? "\n" : ",\n").append(indent + 2, ' ');
    if (json.is_object()) {
      text.append(one_line(item.key())).append(": ");
    }
    append_json(text, *item, indent + 2);
  }
  text.append("\n").append(indent, ' ').append(json.is_object() ? "}" : "]");
}

}  // namespace

std::string json_text(const Json& json) {
  std::string text;
  append_json(text, json, 0);
  return text + '\n';
}

Json json_list(const VectorView& values) {
  return std::vector<double>(values.begin(), values.end());
}

Json json_rows(const MatrixView& values) {
  Json rows = Json::array();
  for (const auto& row : values.rowwise()) {
    rows.push_back(json_list(row.transpose()));
  }
  return rows;
}

}  // namespace rbfn::internal
