#pragma once

#include <array>
#include <string_view>

#include "rbfn/core/matrix.hpp"
#include "reference/trial.hpp"

namespace rbfn::reference {

/// Ways to choose lambda. Only the two oracles see the test set.
enum class Rule { zero, study_oracle, oracle, loo, gcv, likelihood };
constexpr auto names_of(Rule /*tag*/) {
  return std::to_array<std::string_view>(
      {"zero", "study_oracle", "oracle", "loo", "gcv", "likelihood"});
}
inline constexpr std::array kRules{Rule::zero, Rule::study_oracle, Rule::oracle,
                                   Rule::loo,  Rule::gcv,          Rule::likelihood};

/// What each rule chose for one trial.
struct Choices {
  struct Choice {
    double lambda = 0;
    double test_mse = 0;
  };
  std::array<Choice, kRules.size()> by_rule{};
  double least_loo_mse = 0;

  [[nodiscard]] const Choice& operator[](Rule rule) const {
    return by_rule[static_cast<std::size_t>(rule)];
  }
  [[nodiscard]] bool improves(Rule rule) const {
    return (*this)[rule].test_mse < (*this)[Rule::zero].test_mse;
  }
};

/// `study_oracle` takes the least test error on the study's grid. The others search `lambdas`,
/// which must be positive.
[[nodiscard]] Choices choose_lambda(const Trial& trial, const VectorView& lambdas);
[[nodiscard]] Choices choose_lambda(const MatrixView& design, const VectorView& y,
                                    const MatrixView& test_design, const VectorView& test_y,
                                    const VectorView& lambdas);

}  // namespace rbfn::reference
