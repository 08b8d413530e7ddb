#include "rbfn/io/model_file.hpp"

#include <fmt/format.h>

#include <set>

#include "rbfn/core/error.hpp"
#include "rbfn/io/model_fields.hpp"
#include "rbfn/io/output_file.hpp"
#include "rbfn/tables/text_input.hpp"

namespace rbfn {
namespace {

constexpr std::string_view kFormat = "rbfn-model";

/// Version 1 has one kernel on the inputs as they are.
NetworkParameters migrate_version_1(const FileValue& network) {
  Term term;
  network["kernel"].read(term.kernel);
  network["centers"].read(term.centers);
  network["weights"].read(term.weights);
  const FileValue scaling = network["scaling"];
  term.map.features = indices_below(term.centers.cols());
  scaling["origin"].read(term.map.origin);
  scaling["scale"].read(term.map.scale);
  scaling["epsilon"].read(term.map.epsilon);
  scaling["bend"].read(term.map.warp);

  Expansion expansion{.terms = {term}};
  const FileValue tail = network["tail"];
  expansion.tail.features = term.map.features;
  tail["degree"].read(expansion.tail.degree);
  tail["origin"].read(expansion.tail.origin);
  tail["scale"].read(expansion.tail.scale);
  tail["coefficients"].read(expansion.coefficients);
  if (network.has("deviation")) {
    const FileValue old = network["deviation"];
    DeviationParameters deviation{.variance = old["variance"].as<Vector>(),
                                  .lambda = old["lambda"].as<double>(),
                                  .row_weights = old["row_weights"].as<Vector>(),
                                  .factor = old["factor"].as<Matrix>()};
    const bool has_factor = deviation.factor.size() > 0;
    deviation.noise = has_factor ? 1 : deviation.lambda;
    deviation.process = has_factor ? 0 : 1;
    expansion.deviation = std::move(deviation);
  }
  return {{term.centers.cols()}, {std::move(expansion)}, std::vector<Link>(term.weights.cols())};
}

std::vector<Variable> read_variables(const FileValue& list, Index columns) {
  std::vector<Variable> variables;
  for (const FileValue& item : list.items()) {
    const auto column = item["column"].as<Index>();
    item["column"].expect(column >= 1 && column <= columns, "a column of the table");
    Variable& variable =
        variables.emplace_back(Variable{.name = item["name"].as<std::string>(),
                                        .type = item["type"].as<ColumnType>(),
                                        .column = static_cast<std::size_t>(column - 1)});
    variable.may_be_missing = item.has("may_be_missing") && item["may_be_missing"].as<bool>();
    if (variable.type == ColumnType::text) {
      item["categories"].read(variable.categories);
    } else {
      const auto range = item["range"].as<std::vector<double>>();
      item["range"].expect(range.size() == 2, "two numbers");
      variable.least = range[0];
      variable.greatest = range[1];
      item["decimal_comma"].read(variable.decimal_comma);
      if (item.has("typical")) {
        item["typical"].read(variable.typical);
      }
    }
  }
  return variables;
}

Json variables_json(const std::vector<Variable>& variables) {
  Json list = Json::array();
  for (const Variable& variable : variables) {
    Json entry{
        {"name", variable.name}, {"type", name_of(variable.type)}, {"column", variable.column + 1}};
    if (variable.type == ColumnType::text) {
      entry["categories"] = variable.categories;
    } else {
      entry["range"] = {variable.least, variable.greatest};
      entry["decimal_comma"] = variable.decimal_comma;
      entry["typical"] = json_or_null(variable.typical);
    }
    if (variable.may_be_missing) {
      entry["may_be_missing"] = true;
    }
    list.push_back(std::move(entry));
  }
  return list;
}

Model read_model(const FileValue& file) {
  const auto version = file["version"].as<int>();
  file["version"].expect(version >= 1, "at least 1");
  if (version > kModelFormatVersion) {
    throw DataError(fmt::format(
        "its format version {} is newer than version {}, which this rbfn reads; update rbfn",
        version, kModelFormatVersion));
  }
  std::optional<Classes> classes;
  if (file.has("classes")) {
    const FileValue json = file["classes"];
    classes = {json["labels"].as<Vector>(), json["names"].as<std::vector<std::string>>(),
               json["sharpness"].as<double>()};
    if (version > 1) {
      json["bias"].read(classes->bias);
      json["power"].read(classes->power);
    }
  }
  if (file.has("perceptron")) {
    return Model(Perceptron(file["perceptron"].as<PerceptronParameters>()), std::move(classes));
  }
  const FileValue network = file["network"];
  return Model(Network(version == 1 ? migrate_version_1(network) : network.as<NetworkParameters>()),
               std::move(classes));
}

SavedModel read_file(std::string_view bytes, std::string_view name) try {
  const nlohmann::json document = parse_document(bytes);
  const FileValue file(document);
  if (!file.has("format") || file["format"].as<std::string>() != kFormat) {
    throw DataError("it has no \"format\": \"rbfn-model\"; `rbfn fit` writes model files");
  }
  SavedModel saved{read_model(file)};
  const FileValue table = file["table"];
  const auto columns = table["columns"].as<Index>();
  saved.schema = {read_variables(file["inputs"], columns), read_variables(file["targets"], columns),
                  table["has_header"].as<bool>(), static_cast<std::size_t>(columns),
                  table["exact_labels"].as<bool>()};
  if (file.has("report")) {
    file["report"].expect(document["report"].is_object(), "an object");
    saved.report =
        document["report"].dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  }
  check_schema(saved.schema, saved.model);
  return saved;
} catch (const Error& error) {
  throw DataError(fmt::format("{} is no usable model file: {}", name, error.what()));
}

Json document_of(const SavedModel& saved, ArrayForm form) {
  const Model& model = saved.model;
  const Schema schema = saved.schema.inputs.empty()
                            ? numbered_schema(model.inputs(), model.classes() ? 1 : model.outputs())
                            : saved.schema;
  check_schema(schema, model);
  Json file{{"format", kFormat},
            {"version", kModelFormatVersion},
            {"table",
             {{"has_header", schema.has_header},
              {"columns", schema.table_columns},
              {"exact_labels", schema.exact_labels}}},
            {"inputs", variables_json(schema.inputs)},
            {"targets", variables_json(schema.targets)}};
  if (!saved.report.empty()) {
    file["report"] = Json::parse(saved.report, nullptr, false);
    if (!file["report"].is_object()) {
      throw DataError("report is no JSON object; give one, or leave it empty");
    }
  }
  if (const auto& classes = model.classes()) {
    file["classes"] = {{"labels", to_value(classes->labels, form)},
                       {"names", classes->names},
                       {"sharpness", classes->sharpness},
                       {"bias", to_value(classes->bias, form)},
                       {"power", classes->power}};
  }
  const char* const key =
      std::holds_alternative<Network>(model.function()) ? "network" : "perceptron";
  file[key] =
      std::visit([&](const auto& function) { return to_value(function.parameters(), form); },
                 model.function());
  return file;
}

}  // namespace

Model with_class_names(const Model& model, const Variable& target) {
  std::optional<Classes> classes = model.classes();
  if (classes && target.type == ColumnType::text) {
    for (const double index : classes->labels) {
      classes->names.push_back(target.categories.at(static_cast<std::size_t>(index)));
    }
  }
  return Model(model.function(), std::move(classes));
}

void check_schema(const Schema& schema, const Model& model) {
  const Index targets = model.classes() ? 1 : model.outputs();
  if (schema.width() != model.inputs() || std::ssize(schema.targets) != targets) {
    throw DataError(
        fmt::format("the columns make {} inputs and {} targets, but the model has {} and {}",
                    schema.width(), schema.targets.size(), model.inputs(), targets));
  }
  std::set<std::string_view> names;
  for (const Variable& input : schema.inputs) {
    std::set<std::string> keys;
    for (const std::string& category : input.categories) {
      keys.insert(text_key(category, schema.exact_labels));
    }
    if (!names.insert(input.name).second || input.width() == 0 ||
        keys.size() != input.categories.size()) {
      throw DataError(fmt::format("the input '{}' stands twice, or has no or repeated categories",
                                  printable(input.name)));
    }
  }
}

std::string model_to_json(const SavedModel& saved) {
  return json_text(document_of(saved, ArrayForm::lists));
}

std::string model_to_cbor(const SavedModel& saved) {
  std::string bytes;
  Json::to_cbor(document_of(saved, ArrayForm::bytes), bytes);
  return bytes;
}

SavedModel model_from_json(std::string_view text) { return read_file(text, "the text"); }

void save_model(const std::filesystem::path& path, const SavedModel& saved) {
  write_file(path, text_key(path.extension().string()) == ".cbor" ? model_to_cbor(saved)
                                                                  : model_to_json(saved));
}

SavedModel load_model(const std::filesystem::path& path) {
  TextInput input(path);
  return load_model(input);
}

SavedModel load_model(TextInput& input) {
  input.stop_keeping();
  std::string bytes;
  constexpr std::size_t kPiece = 1 << 20;
  // A large file of another kind shows at once that it is none of ours.
  while (input.append_to(bytes, bytes.size(), kPiece) == kPiece &&
         (starts_as_json(bytes) || starts_as_cbor(bytes))) {
  }
  return read_file(bytes, input.name());
}

bool starts_as_json(std::string_view text) {
  return trimmed(text.substr(text.starts_with("\uFEFF") ? 3 : 0)).starts_with('{');
}

}  // namespace rbfn
