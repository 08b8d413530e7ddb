#include <fmt/format.h>

#include <filesystem>

#include "rbfn/core/error.hpp"
#include "rbfn/io/json_text.hpp"
#include "rbfn/io/model_file.hpp"
#include "rbfn/io/output_file.hpp"

namespace rbfn {
namespace {

Schema numbered_schema(const Model& model) {
  Schema schema{.has_header = false};
  const auto& classes = model.classes();
  const Index targets =
      classes ? 1 : std::visit([](const auto& f) { return f.outputs(); }, model.function());
  for (Index input = 0; input < model.inputs(); ++input) {
    schema.inputs.push_back(
        {.name = fmt::format("x{}", input + 1), .column = schema.table_columns++});
  }
  for (Index target = 0; target < targets; ++target) {
    schema.targets.push_back({.name = targets == 1 ? "y" : fmt::format("y{}", target + 1),
                              .column = schema.table_columns++});
  }
  return schema;
}

Json to_json(const std::vector<Variable>& variables) {
  Json list = Json::array();
  for (const Variable& variable : variables) {
    Json entry{
        {"name", variable.name}, {"type", name_of(variable.type)}, {"column", variable.column + 1}};
    if (variable.type == ColumnType::text) {
      entry["categories"] = variable.categories;
    } else {
      entry["range"] = {variable.least, variable.greatest};
      entry["decimal_comma"] = variable.decimal_comma;
    }
    list.push_back(std::move(entry));
  }
  return list;
}

void add_function(Json& file, const Network& function) {
  const NetworkParameters& network = function.parameters();
  Json& json = file["network"];
  json["kernel"] = name_of(network.kernel);
  json["scaling"] = {{"origin", json_list(network.map.origin)},
                     {"scale", json_list(network.map.scale)},
                     {"epsilon", json_list(network.map.epsilon)},
                     {"bend", json_list(network.map.bend)}};
  json["tail"] = {{"degree", network.tail.degree},
                  {"origin", json_list(network.tail.origin)},
                  {"scale", json_list(network.tail.scale)},
                  {"coefficients", json_rows(network.coefficients)}};
  json["centers"] = json_rows(network.centers);
  json["weights"] = json_rows(network.weights);
  if (const auto& deviation = network.deviation) {
    json["deviation"] = {{"variance", json_list(deviation->variance)},
                         {"lambda", deviation->lambda},
                         {"row_weights", json_list(deviation->row_weights)},
                         {"factor", json_rows(deviation->factor)}};
  }
}

void add_function(Json& file, const Perceptron& function) {
  const PerceptronParameters& perceptron = function.parameters();
  const auto scaling_json = [](const Scaling& scaling) {
    return Json{{"mean", json_list(scaling.mean)}, {"sd", json_list(scaling.sd)}};
  };
  Json& json = file["perceptron"];
  json["inputs"] = scaling_json(perceptron.inputs);
  for (const Layer& layer : perceptron.layers) {
    json["layers"].push_back({{"activation", name_of(layer.activation)},
                              {"weights", json_rows(layer.weights)},
                              {"bias", json_list(layer.bias)}});
  }
  json["outputs"] = scaling_json(perceptron.outputs);
}

}  // namespace

std::string model_to_json(const SavedModel& saved) {
  const Schema schema = saved.schema.inputs.empty() ? numbered_schema(saved.model) : saved.schema;
  check_schema(schema, saved.model);
  Json file{{"format", "rbfn-model"},
            {"version", kModelFormatVersion},
            {"table",
             {{"has_header", schema.has_header},
              {"columns", schema.table_columns},
              {"exact_labels", schema.exact_labels}}},
            {"inputs", to_json(schema.inputs)},
            {"targets", to_json(schema.targets)}};
  if (!saved.report.empty()) {
    file["report"] = Json::parse(saved.report, nullptr, false);
    if (!file["report"].is_object()) {
      throw DataError("report is no JSON object; give one, or leave it empty");
    }
  }
  if (const auto& classes = saved.model.classes()) {
    file["classes"] = {{"labels", json_list(classes->labels)},
                       {"names", classes->names},
                       {"sharpness", classes->sharpness}};
  }
  std::visit([&](const auto& function) { add_function(file, function); }, saved.model.function());
  return json_text(file);
}

void save_model(const std::filesystem::path& path, const SavedModel& saved) {
  write_file(path, model_to_json(saved));
}

}  // namespace rbfn
