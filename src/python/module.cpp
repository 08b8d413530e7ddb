// rbfn._core. Its stub, rbfn/_core.pyi, describes it.

#include <nanobind/eigen/dense.h>
#include <nanobind/nanobind.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include "python/fitting.hpp"
#include "python/interruptible.hpp"
#include "rbfn/core/parallel.hpp"
#include "rbfn/models/interpolate.hpp"

namespace rbfn::python {
namespace {

namespace nb = nanobind;

using Texts = std::vector<std::pair<std::string, std::string>>;

void translate(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const MemoryError& error) {
    PyErr_SetString(PyExc_MemoryError, error.what());
  } catch (const Error& error) {
    PyErr_SetString(PyExc_ValueError, error.what());
  }
}

/// What function(model, x) gives. A short job is not worth a thread of its own.
template <class Function>
auto evaluate(const Model& model, Matrix x, int threads, bool may_be_long, Function function) {
  constexpr double kShortWork = 2e8;
  // So many centres first build their fast sums.
  constexpr Index kManyWeights = 100'000;
  const Index weights =
      std::visit([](const auto& f) { return f.weight_count(); }, model.function());
  if (may_be_long || weights > kManyWeights ||
      static_cast<double>(x.size()) * static_cast<double>(weights) > kShortWork) {
    return interruptibly([model, x = std::move(x), threads, function] {
      const ThreadLimit limit(threads);
      return function(model, x);
    });
  }
  const nb::gil_scoped_release released;
  const ThreadLimit limit(threads);
  return function(model, x);
}

template <auto kMethod, bool kMayBeLong>
Matrix call(const SavedModel& saved, Matrix x, int threads) {
  return evaluate(saved.model, std::move(x), threads, kMayBeLong,
                  [](const Model& model, const Matrix& rows) { return (model.*kMethod)(rows); });
}

nb::dict summary_of(const FitSummary& summary) {
  nb::dict dict;
  const auto put = [&](const char* key, const auto& value) {
    dict[key] = nb::cast(value, nb::rv_policy::copy);
  };
  put("rows", summary.rows);
  put("status", name_of(summary.status));
  if (summary.model == ModelKind::rbf) {
    put("kernel", name_of(summary.kernel));
    put("centers", summary.centers);
    put("degree", summary.degree);
    put("lambda", summary.lambda);
    put("epsilon", summary.epsilon);
    put("degrees_of_freedom", summary.degrees_of_freedom);
    put("expected_by", name_of(summary.expected_by));
  }
  if (summary.baseline_accuracy) {
    put("expected_accuracy", summary.expected_accuracy);
    put("loo_accuracy", summary.loo_accuracy);
    put("baseline_accuracy", summary.baseline_accuracy);
    put("log_loss", summary.log_loss);
    put("auc", summary.auc);
  } else {
    put("expected_rmse", Vector(summary.errors.expected.cwiseSqrt()));
    put("loo_rmse", Vector(summary.errors.loo.cwiseSqrt()));
    put("training_rmse", Vector(summary.errors.training.cwiseSqrt()));
    put("baseline_rmse", Vector(summary.errors.baseline.cwiseSqrt()));
  }
  Texts choices;
  for (const auto& [what, why] : summary.decisions) {
    choices.emplace_back(what, why);
  }
  put("choices", choices);
  std::vector<std::pair<Index, std::string>> bad_rows;
  bad_rows.reserve(summary.bad_rows.size());
  for (const auto& [row, column] : summary.bad_rows) {
    bad_rows.emplace_back(row, column);
  }
  put("bad_rows", bad_rows);
  put("brief", summary.brief_report());
  return dict;
}

void bind_columns(nb::module_& module) {
  nb::class_<GivenColumn>(module, "Column")
      .def("__init__", [](GivenColumn* self, std::string name, std::string_view type, Vector values,
                          std::vector<std::string> spellings) {
        new (self) GivenColumn{std::move(name), from_name<ColumnType>("type", type),
                               std::move(values), std::move(spellings)};
      });
  nb::class_<Variable>(module, "Variable")
      .def_ro("name", &Variable::name)
      .def_ro("column", &Variable::column)
      .def_prop_ro("width", &Variable::width)
      .def_prop_ro("type", [](const Variable& self) { return name_of(self.type); });
}

void bind_model(nb::module_& module) {
  using Labels = std::pair<Vector, std::vector<std::string>>;
  nb::class_<SavedModel>(module, "Model")
      .def("predict", call<&Model::predict, false>)
      .def("probabilities", call<&Model::probabilities, false>)
      .def("deviation", call<&Model::deviation, true>)
      .def("interval",
           [](const SavedModel& self, Matrix x, int threads) {
             return evaluate(self.model, std::move(x), threads, true,
                             [](const Model& model, const Matrix& rows) {
                               auto [low, high] = model.interval(rows);
                               return std::pair(std::move(low), std::move(high));
                             });
           })
      .def("gradient",
           [](const SavedModel& self, Matrix x, Index output, int threads) {
             return evaluate(self.model, std::move(x), threads, false,
                             [output](const Model& model, const Matrix& rows) {
                               return model.gradient(rows, output);
                             });
           })
      .def("encode",
           [](const SavedModel& self, const std::vector<GivenColumn>& columns, bool strict) {
             NewRows rows = encode_columns(self.schema, columns, strict);
             return std::tuple(std::move(rows.data.x), rows.data.rows, rows.notes);
           })
      .def("inputs", [](const SavedModel& self) { return self.schema.inputs; })
      .def("targets", [](const SavedModel& self) { return self.schema.targets; })
      .def("has_names", [](const SavedModel& self) { return self.schema.has_header; })
      .def("report", [](const SavedModel& self) { return self.report; })
      .def("classes",
           [](const SavedModel& self) -> std::optional<Labels> {
             const auto& classes = self.model.classes();
             return classes ? std::optional(Labels(classes->labels, classes->names)) : std::nullopt;
           })
      .def(
          "save",
          [](const SavedModel& self, const std::filesystem::path& path) { save_model(path, self); },
          nb::call_guard<nb::gil_scoped_release>())
      .def("__getstate__",
           [](const SavedModel& self) {
             const std::string bytes = model_to_cbor(self);
             return nb::bytes(bytes.data(), bytes.size());
           })
      .def("__setstate__", [](SavedModel* self, const nb::bytes& bytes) {
        new (self) SavedModel(model_from_json({bytes.c_str(), bytes.size()}));
      });
}

void bind_functions(nb::module_& module) {
  module.def("options", [] {
    std::vector<std::tuple<std::string, std::string, std::string>> table;
    EstimatorOptions options;
    for (const Setting& one : options.settings()) {
      table.emplace_back(one.name, one.value, one.help);
    }
    return table;
  });
  module.def("takes_missing",
             [](const Texts& texts) { return read_options(texts, false).takes_missing(); });
  module.def("fit",
             [](std::vector<GivenColumn> columns, Index targets, bool is_frame, bool has_names,
                Vector weights, const Texts& texts, bool classifies, Matrix centers) {
               Training training{std::move(columns), targets,
                                 is_frame,           has_names,
                                 std::move(weights), read_options(texts, classifies)};
               if (centers.size() > 0) {
                 training.options.fit.centers = Centers::at(std::move(centers));
               }
               Fitted fitted = interruptibly([training = std::move(training)]() mutable {
                 return fit_columns(std::move(training));
               });
               return std::tuple(std::move(fitted.saved), summary_of(fitted.summary), fitted.notes);
             });
  module.def("least_degree", [](std::string_view kernel) {
    return least_degree(from_name<Kernel>("kernel", kernel));
  });
  module.def("is_scale_free", [](std::string_view kernel) {
    return is_scale_free(from_name<Kernel>("kernel", kernel));
  });
  module.def("interpolate", [](Matrix x, Matrix y, std::string_view kernel, double epsilon,
                               int degree, Vector smoothing) {
    Interpolation how{from_name<Kernel>("kernel", kernel), epsilon, degree, std::move(smoothing)};
    return interruptibly([x = std::move(x), y = std::move(y), how = std::move(how)] {
      return SavedModel{interpolate(x, y, how)};
    });
  });
  module.def("load", [](std::filesystem::path path) {
    return interruptibly([path = std::move(path)] { return load_model(path); });
  });
}

}  // namespace
}  // namespace rbfn::python

NB_MODULE(_core, module) {  // NOLINT(performance-unnecessary-value-param): the macro's own.
  nanobind::register_exception_translator(rbfn::python::translate);
  rbfn::python::bind_columns(module);
  rbfn::python::bind_model(module);
  rbfn::python::bind_functions(module);
}
