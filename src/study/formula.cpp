#include "study/formula.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <muParser.h>

#include <algorithm>
#include <boost/algorithm/string.hpp>
#include <cmath>
#include <numbers>

#include "rbfn/core/error.hpp"
#include "rbfn/tables/text.hpp"

namespace rbfn::study {
namespace {

/// One expression, compiled. It reads its inputs from `point`.
class Expression {
 public:
  Expression(std::string_view option, const std::string& text, std::span<double> point)
      : option_(option), text_(text), inputs_(std::ssize(point)) {
    // muparser's own pi has 13 digits.
    parser_.ClearConst();
    parser_.DefineConst("pi", std::numbers::pi);
    parser_.DefineConst("e", std::numbers::e);
    for (std::size_t k = 0; k < point.size(); ++k) {
      parser_.DefineVar(fmt::format("x{}", k + 1), &point[k]);
      if (point.size() <= 3) {
        parser_.DefineVar(std::string(1, "xyz"[k]), &point[k]);
      }
    }
    refuse_assignment();
    try {
      parser_.SetExpr(boost::replace_all_copy(text, "**", " ^"));
      parser_.Eval();
    } catch (const mu::ParserError& error) {
      refuse(error.GetPos(), cause_of(error));
    }
    if (parser_.GetNumResults() != 1) {
      refuse(-1, "it has several values with commas between them; write a decimal point as in 0.5");
    }
  }

  [[nodiscard]] double value() const { return parser_.Eval(); }

 private:
  /// muparser would set the variable.
  void refuse_assignment() const {
    const std::string padded = ' ' + text_ + ' ';
    for (std::size_t at = 1; at <= text_.size(); ++at) {
      if (padded[at] == '=' && padded[at + 1] != '=' &&
          !std::string_view("<>!=").contains(padded[at - 1])) {
        refuse(static_cast<Index>(at) - 1, "give the right side alone, and compare with ==");
      }
    }
  }

  [[nodiscard]] std::string cause_of(const mu::ParserError& error) const {
    const std::string token = printable(trimmed(error.GetToken()));
    switch (error.GetCode()) {
      case mu::ecUNASSIGNABLE_TOKEN:
        if (parser_.GetFunDef().contains(token)) {
          return fmt::format("{0} needs parentheses, as in {0}(x1)", token);
        }
        return fmt::format("'{}' is no number, function or input; the domain has {}", token,
                           counted(inputs_, "range"));
      case mu::ecUNEXPECTED_VAR:
      case mu::ecUNEXPECTED_VAL:
      case mu::ecUNEXPECTED_FUN:
        return fmt::format("an operator such as * is missing before '{}'", token);
      default:
        return error.GetMsg().substr(0, error.GetMsg().find(" at "));
    }
  }

  /// The position counts from 0, and is negative if there is none.
  [[noreturn]] void refuse(Index position, std::string_view cause) const {
    throw OptionError(fmt::format(
        "{} = '{}'{}: {}", option_, without_controls(text_),
        position < 0 ? ""
                     : fmt::format(", at position {}", std::min(position, std::ssize(text_)) + 1),
        cause));
  }

  std::string_view option_;
  std::string text_;
  Index inputs_;
  mu::Parser parser_;
};

}  // namespace

Formula::Formula(std::string_view text, std::string_view domain) : text_(text) {
  std::vector<std::string> ranges;
  for (const std::string& range : boost::split(ranges, domain, boost::is_any_of(","))) {
    const std::size_t colon = range.find(':');
    const auto end = [](const std::string& one) { return Expression("domain", one, {}).value(); };
    const double low = colon == std::string::npos ? NAN : end(range.substr(0, colon));
    const double high = colon == std::string::npos ? NAN : end(range.substr(colon + 1));
    if (!(low < high && std::isfinite(high - low))) {
      throw OptionError(fmt::format(
          "domain = '{}'; give a rising range LOW:HIGH for each input, as in 0:1,-pi:pi",
          printable(domain)));
    }
    ranges_.emplace_back(low, high);
  }
  std::vector<double> point(ranges_.size());
  const Expression checked("formula", text_, point);
}

Sample Formula::sample(Index rows, double noise, std::uint32_t seed) const {
  std::vector<double> point(ranges_.size());
  const Expression expression("formula", text_, point);
  return sample_box(rows, ranges_, noise, seed, [&](std::span<const double> x) {
    std::ranges::copy(x, point.begin());
    const double value = expression.value();
    if (!std::isfinite(value)) {
      throw DataError(fmt::format("the formula is {} at ({:.6g}); narrow the domain",
                                  std::isnan(value) ? "undefined" : "infinite",
                                  fmt::join(x, ", ")));
    }
    return value;
  });
}

}  // namespace rbfn::study
