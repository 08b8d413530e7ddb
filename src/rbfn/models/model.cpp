#include "rbfn/models/model.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "rbfn/core/error.hpp"
#include "rbfn/selection/calibration.hpp"

namespace rbfn {
namespace {

const Classes& classes_of(const Model& model) {
  if (!model.classes()) {
    throw DataError(
        "this is a regression model, so it has no classes; fit with task = classification");
  }
  return *model.classes();
}

Index best_class(const Matrix& scores, Index row) {
  Index best = 0;
  scores.row(row).maxCoeff(&best);
  return best;
}

}  // namespace

Matrix Classes::logits(const MatrixView& outputs) const {
  return Calibration{sharpness, bias, power}.logits(outputs);
}

Model::Model(Function function, std::optional<Classes> classes)
    : function_(std::move(function)), classes_(std::move(classes)) {
  if (!classes_) {
    return;
  }
  const Index outputs = Model::outputs();
  const Vector& labels = classes_->labels;
  if (outputs < 2 || labels.size() != outputs || !labels.allFinite() ||
      std::adjacent_find(labels.begin(), labels.end(), std::greater_equal()) != labels.end() ||
      (!classes_->names.empty() && std::ssize(classes_->names) != outputs) ||
      (classes_->bias.size() > 0 && classes_->bias.size() != outputs) ||
      !classes_->bias.allFinite() || !(classes_->power >= 0 && std::isfinite(classes_->power)) ||
      !(classes_->sharpness > 0 && std::isfinite(classes_->sharpness))) {
    throw DataError(
        fmt::format("a classifier with {} outputs needs as many ascending labels, at "
                    "least two, a positive sharpness and no negative power",
                    outputs));
  }
}

const Network& Model::network() const {
  if (const auto* network = std::get_if<Network>(&function_)) {
    return *network;
  }
  throw DataError("this needs an RBF network, and the model is not one");
}

Index Model::inputs() const {
  return std::visit([](const auto& f) { return f.inputs(); }, function_);
}

Index Model::outputs() const {
  return std::visit([](const auto& f) { return f.outputs(); }, function_);
}

Matrix Model::scores(const MatrixView& x) const {
  return std::visit([&](const auto& f) { return f.predict(x); }, function_);
}

Matrix Model::predict(const MatrixView& x) const {
  Matrix values = scores(x);
  if (!classes_) {
    return values;
  }
  values = classes_->logits(values);
  Matrix labels(x.rows(), 1);
  for (Index i = 0; i < x.rows(); ++i) {
    labels(i) = classes_->labels(best_class(values, i));
  }
  return labels;
}

Matrix Model::probabilities(const MatrixView& x) const {
  return softmax(classes_of(*this).logits(scores(x)));
}

std::vector<std::string> Model::predict_names(const MatrixView& x) const {
  const Classes& known = classes_of(*this);
  const Matrix values = known.logits(scores(x));
  std::vector<std::string> names(x.rows());
  for (Index i = 0; i < x.rows(); ++i) {
    const Index best = best_class(values, i);
    names[i] = known.names.empty() ? fmt::to_string(known.labels(best)) : known.names[best];
  }
  return names;
}

Matrix Model::gradient(const MatrixView& x, Index output) const {
  return std::visit([&](const auto& f) { return f.gradient(x, output); }, function_);
}

Matrix Model::deviation(const MatrixView& x) const { return network().deviation(x); }

Interval Model::interval(const MatrixView& x) const { return network().interval(x); }

bool Model::has_deviation() const {
  const auto* const network = std::get_if<Network>(&function_);
  return network != nullptr && network->has_deviation();
}

}  // namespace rbfn
