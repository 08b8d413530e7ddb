#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>

#include "cli/fit_report.hpp"
#include "rbfn/tables/text.hpp"

namespace rbfn::cli {
namespace {

constexpr std::size_t kMostNames = 12;

/// Reads a report leniently, since the one in a model file may come from any release or editor.
class ReportWriter {
 public:
  explicit ReportWriter(const Json& report) : report_(report) {}

  std::string write() {
    line("Warning", warning());
    line("Expected", expected());
    line("Target", names("target_names") + classes());
    line("Inputs", names("input_names"));
    line("Constant", names("constant_inputs"));
    line("Rows", rows());
    line("Bad rows", bad_rows());
    line("Model", model());
    line("Solution", solution());
    line("Status", status());
    line("Accuracy", accuracy());
    line("Left out", joined({phrase("log loss ", at("log_loss")), phrase("AUC ", at("auc"))}));
    line("Recall", by_name("classes", "recall", true));
    for (std::size_t target = 0; target < list("training_rmse").size(); ++target) {
      line("RMSE", errors(target));
    }
    line("Importance", importance());
    for (bool first = true; const Json& choice : list("choices")) {
      const auto part = [&](const char* key) {
        return choice.contains(key) && choice[key].is_string()
                   ? without_controls(choice[key].get<std::string>())
                   : "";
      };
      line(std::exchange(first, false) ? "Chosen" : "", part("what") + ": " + part("why"));
    }
    return text_;
  }

 private:
  void line(std::string_view title, std::string_view content) {
    text_ += content.empty() ? "" : fmt::format("{:<11} {}\n", title, content);
  }

  [[nodiscard]] Json at(const char* key) const { return report_.value(key, Json()); }
  [[nodiscard]] Json list(const char* key) const {
    return at(key).is_array() ? at(key) : Json::array();
  }

  static std::string text_of(const Json& value) {
    return value.is_string()           ? printable(value.get<std::string>())
           : value.is_number_integer() ? value.dump()
           : value.is_number()         ? fmt::format("{:.4g}", value.get<double>())
                                       : "";
  }

  /// The value between two texts, or nothing if there is no value.
  static std::string phrase(std::string_view before, const Json& value,
                            std::string_view after = "") {
    const std::string text = text_of(value);
    return text.empty() ? "" : fmt::format("{}{}{}", before, text, after);
  }

  static std::string percent(const Json& share, std::string_view after) {
    return share.is_number() ? fmt::format("{:.1f}%{}", 100 * share.get<double>(), after) : "";
  }

  static std::string joined(std::vector<std::string> parts) {
    std::erase(parts, "");
    if (const std::size_t count = parts.size(); count > kMostNames) {
      parts.resize(kMostNames);
      parts.push_back(fmt::format("and {} more", count - kMostNames));
    }
    return fmt::to_string(fmt::join(parts, ", "));
  }

  [[nodiscard]] std::string names(const char* key) const {
    const Json categories = at("categories");
    std::vector<std::string> parts;
    for (const Json& name : list(key)) {
      const auto found = name.is_string() && key == std::string_view("input_names")
                             ? categories.find(name.get<std::string>())
                             : categories.end();
      parts.push_back(text_of(name) + (found == categories.end()
                                           ? ""
                                           : fmt::format(" ({} categories)", found->size())));
    }
    return joined(parts);
  }

  /// A list's values, each after its name if there are several.
  [[nodiscard]] std::string by_name(const char* names_key, const char* values_key,
                                    bool as_percent) const {
    const Json labels = list(names_key);
    std::vector<std::string> parts;
    for (std::size_t k = 0; const Json& value : list(values_key)) {
      parts.push_back((labels.size() > 1 && k < labels.size() ? phrase("", labels[k], " ") : "") +
                      (as_percent ? percent(value, "") : text_of(value)));
      ++k;
    }
    return joined(parts);
  }

  [[nodiscard]] std::string warning() const {
    // Within this share, the difference is chance.
    constexpr double kNoBetter = 0.98;
    if (const Json accuracy = at("expected_accuracy"), baseline = at("baseline_accuracy"),
        auc = at("auc");
        accuracy.is_number() && baseline.is_number()) {
      // A rare class can be ranked well and still never be the likeliest.
      const bool ranks = auc.is_number() && auc.get<double>() > 0.6;
      return !ranks && 1 - accuracy.get<double>() >= kNoBetter * (1 - baseline.get<double>())
                 ? "this fit is no better than predicting the commonest class"
                 : "";
    }
    std::vector<std::string> targets;
    Json errors = list("expected_rmse");
    Json baselines = list("baseline_rmse");
    for (std::size_t k = 0; k < errors.size(); ++k) {
      if (errors[k].is_number() && baselines[k].is_number() && baselines[k] > 0 &&
          errors[k] >= kNoBetter * baselines[k].get<double>()) {
        targets.push_back(text_of(list("target_names")[k]));
      }
    }
    return targets.empty() ? ""
                           : "this fit is no better than predicting the mean of " + joined(targets);
  }

  [[nodiscard]] std::string expected() const {
    const std::string errors = by_name("target_names", "expected_rmse", false);
    const std::string figure =
        errors.empty() ? percent(at("expected_accuracy"), " accuracy") : "RMSE " + errors;
    const char* const how =
        at("expected_by") == "neighborhoods"
            ? "leaving out whole neighbourhoods, as the rows come in clumps or along lines"
        : at("expected_by") == "nested" ? "tuning the widths anew without each fold"
                                        : "leaving out each row";
    return figure.empty() ? "" : fmt::format("{} on a new row, from {}", figure, how);
  }

  [[nodiscard]] std::string bad_rows() const {
    std::vector<std::string> lines;
    for (const Json& row : list("bad_rows")) {
      if (row.contains("line") && row.contains("column")) {
        lines.push_back(phrase("line ", row["line"]) + phrase(" (", row["column"], ")"));
      }
    }
    return lines.empty() ? "" : "not fitted, for a wild value: " + joined(lines);
  }

  [[nodiscard]] std::string classes() const {
    return list("classes").empty() ? "" : fmt::format(" (classes {})", names("classes"));
  }

  [[nodiscard]] std::string rows() const {
    const auto unless_none = [&](const char* key, std::string_view what) {
      return at(key) == 0 ? "" : phrase("", at(key), what);
    };
    return joined({text_of(at("rows")), unless_none("repeated_rows", " with repeated inputs"),
                   unless_none("dropped_rows", " more dropped for missing cells")});
  }

  [[nodiscard]] std::string model() const {
    if (at("model") == "mlp") {
      return fmt::format("perceptron, hidden layers of {} {} units", names("hidden"),
                         text_of(at("activation")));
    }
    return joined({phrase("", at("kernel"), " kernel"),
                   phrase("", at("centers"), " centres") +
                       (at("center_method") == "all" ? " (all rows)"
                                                     : phrase(" (", at("center_method"), ")")),
                   at("degree") == -1 ? "no tail" : phrase("tail of degree ", at("degree"))});
  }

  [[nodiscard]] std::string solution() const {
    return joined({phrase("lambda ", at("lambda")) + phrase(" on the ", at("penalty")),
                   phrase("rank ", at("rank")), phrase("", at("iterations"), " iterations"),
                   phrase("residual ", at("residual")),
                   phrase("", at("degrees_of_freedom"), " degrees of freedom")});
  }

  [[nodiscard]] std::string status() const {
    if (at("status") == "iteration_limit") {
      return "a search stopped at its iteration limit; the model is usable";
    }
    return at("status") == "goal_not_reached" ? "the centres ran out before the error goal" : "";
  }

  [[nodiscard]] std::string accuracy() const {
    return joined({percent(at("loo_accuracy"), " leave-one-out"),
                   percent(at("baseline_accuracy"), " predicting the commonest class"),
                   percent(at("training_accuracy"), " on the training rows")});
  }

  [[nodiscard]] std::string errors(std::size_t target) const {
    const auto of = [&](const char* key) { return list(key)[target]; };
    return (list("target_names").size() > 1 ? phrase("", of("target_names"), ": ") : "") +
           joined({phrase("", of("loo_rmse"), " leave-one-out"),
                   phrase("", of("baseline_rmse"), " predicting the mean"),
                   phrase("", of("training_rmse"), " on the training rows"),
                   of("baseline_rmse") == 0 ? "R^2 undefined for a constant target" : ""});
  }

  [[nodiscard]] std::string importance() const {
    const Json shares = list("importance");
    const Json inputs = list("input_names");
    std::vector<std::size_t> order(std::min(shares.size(), inputs.size()));
    std::ranges::iota(order, 0);
    std::ranges::stable_sort(order, [&](auto a, auto b) { return shares[b] < shares[a]; });
    std::vector<std::string> parts;
    parts.reserve(order.size());
    for (const std::size_t input : order) {
      parts.push_back(phrase("", inputs[input], " ") + percent(shares[input], ""));
    }
    return parts.size() > 1 ? joined(parts) : "";
  }

  const Json& report_;
  std::string text_;
};

}  // namespace

std::string report_text(const Json& report) { return ReportWriter(report).write(); }

}  // namespace rbfn::cli
