#include "rbfn/io/option_tables.hpp"

#include <fmt/format.h>

namespace rbfn::internal {
namespace {

Setting width_setting(const std::string& name, std::string value, std::string help, Width& width) {
  return {name, std::move(value), std::move(help),
          [&width, name](std::string_view text) { width = parse_numbers(name, text); }};
}

void set_centers(Centers& centers, std::string_view text) {
  if (text == "all") {
    centers = Centers::all();
  } else if (text == "auto") {
    centers = {};
  } else {
    parse_into((centers = {}).count, "centers", text);
  }
}

void set_lambda(FitOptions& options, std::string_view text) {
  options.lambda.reset();
  if (text != "auto") {
    options.lambda = parse_number("lambda", text);
  }
}

Periodic parse_periodic(std::string_view text) {
  const std::size_t equals = text.rfind('=');
  if (equals == std::string_view::npos || equals == 0) {
    throw OptionError(
        fmt::format("periodic = '{}'; write COLUMN=PERIOD, as in direction=360", text));
  }
  return {std::string(text.substr(0, equals)), parse_number("periodic", text.substr(equals + 1))};
}

void set_hidden(std::vector<Index>& hidden, std::string_view text) {
  hidden.clear();
  for (const double units : parse_numbers("hidden", text)) {
    parse_into(hidden.emplace_back(), "hidden", fmt::format("{}", units));
  }
}

}  // namespace

Settings settings_of(FitOptions& options) {
  return {
      setting("task", choices<Task>(), "Default: classification if the target is text",
              options.task),
      setting("model", choices<ModelKind>(), "An RBF network (the default) or a perceptron",
              options.model),
      setting("kernel", "NAME", choices<Kernel>(", "), options.kernel),
      width_setting("sigma", "S[,S...]", "Width in the data's units, for all inputs or for each",
                    options.sigma),
      width_setting("gamma", "G[,G...]", "The width as gamma = 1 / (2 sigma^2)", options.gamma),
      width_setting("epsilon", "E[,E...]", "The width as epsilon = sqrt(gamma)", options.epsilon),
      setting("width-rule", choices<WidthRule>(), "Take the width from the centres' spacing",
              options.width_rule),
      {"centers", "N|all", "How many centres; a number means k-means",
       [&options](std::string_view text) { set_centers(options.centers, text); }},
      setting("center-method", choices<CenterMethod>(), "How the centres are chosen",
              options.center_method),
      setting("restarts", "N", "Runs of k-means, of which the best is kept", options.restarts),
      setting("error-goal", "MSE", "Forward selection stops at this training error",
              options.error_goal),
      {"lambda", "L|auto", "Regularization; 0 with all rows as centres interpolates",
       [&options](std::string_view text) { set_lambda(options, text); }},
      {"lambda-grid", "L,L...", "Choose lambda among these by leave-one-out error",
       [&options](std::string_view text) {
         options.lambda_grid = parse_numbers("lambda-grid", text);
       }},
      setting("penalty", choices<Penalty>(), "What lambda multiplies: w'Kw or |w|^2",
              options.penalty),
      setting("solver", choices<SolverChoice>(),
              "For all rows as centres; iterative serves up to 3 inputs", options.solver),
      setting("tolerance", "T", "Of the iterative solver, over the targets' size (default 1e-6)",
              options.tolerance),
      setting("degree", "-1|0|1|2", "Of the polynomial tail; -1 is none", options.degree),
      setting("scale", choices<Scale>(), "Divide each input by its standard deviation, or not",
              options.scale),
      setting("transform", choices<Transform>(), "Fit the logarithm of the targets, or not",
              options.transform),
      {"periodic", "COLUMN=PERIOD", "An input or target that repeats, such as direction=360",
       [&options](std::string_view text) { options.periodic.push_back(parse_periodic(text)); },
       true},
      {"no-globe", "", "Leave longitude and latitude flat",
       [&options](std::string_view text) { options.globe = !parse_switch("no-globe", text); }},
      {"no-loo", "", "Skip the leave-one-out error when lambda is given",
       [&options](std::string_view text) { options.loo = !parse_switch("no-loo", text); }},
      setting("keep-deviation", "",
              "With fewer centres than rows, keep deviations despite --no-loo",
              options.keep_deviation),
      {"hidden", "H[,H...]", "Perceptron: the units of each hidden layer (default 32)",
       [&options](std::string_view text) { set_hidden(options.mlp.hidden, text); }},
      setting("activation", "NAME", "Perceptron: " + choices<Activation>(", "),
              options.mlp.activation),
      setting("epochs", "N", "Perceptron: passes over the rows (default about 200)",
              options.mlp.epochs),
      setting("learning-rate", "R", "Perceptron: a constant rate (default: one that falls)",
              options.mlp.learning_rate),
      setting("momentum", "M", "Perceptron: from 0 to below 1 (default 0.5)", options.mlp.momentum),
      setting("initial-range", "A", "Perceptron: weights start between -A and A",
              options.mlp.initial_range),
      setting("seed", "N", "Of every random choice (default 1)", options.seed),
      setting("threads", "N", "Default: every core", options.threads),
  };
}

Settings settings_of(FitOptions& options, std::optional<Task>& task) {
  Settings settings = settings_of(options);
  for (Setting& option : settings) {
    if (option.name == "task") {
      option = setting(option.name, option.value, option.help, task);
    }
  }
  return settings;
}

Settings settings_of(TableOptions& options) {
  return {
      setting("encoding", "NAME", "Such as latin1, cp1252 or utf-16 (default UTF-8)",
              options.encoding),
      setting("separator", "NAME", choices<Separator>(", "), options.separator),
      setting("header", "yes|no", "Whether a row of names stands above the data", options.header),
      setting("skip-lines", "N", "Lines at the top that are no part of the table",
              options.skip_lines),
      setting("decimal", choices<DecimalMark>(), "The decimal mark, where 1,234 could be either",
              options.decimal),
      setting("date-order", choices<DateOrder>(), "Day or month first, where dates could be either",
              options.date_order),
      setting("categorical", "COLUMN", "Read this column as labels", options.categorical),
      setting("exact-labels", "", "Keep labels apart that differ in letter case alone",
              options.exact_labels),
      setting("missing", "TEXT", "One more way of writing a missing cell, such as -999",
              options.missing),
  };
}

Settings settings_of(ColumnChoice& choice) {
  return {
      setting("target", "COLUMN", "What to predict (default: the last column)", choice.targets),
      setting("input", "COLUMN", "Use only these inputs (default: all but identifiers)",
              choice.inputs),
      setting("ignore", "COLUMN", "Leave this column out", choice.ignore),
      setting("weight", "COLUMN", "Row weights: 2 counts a row twice", choice.weight),
      setting("drop-missing", "", "Drop the rows that have a missing cell", choice.drop_missing),
      setting("strict", "", "Refuse a table that has a missing cell", choice.strict),
  };
}

}  // namespace rbfn::internal
