#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "study/formula.hpp"

namespace rbfn::study {

enum class Generator {
  two_classes,
  reference,
  franke,
  friedman,
  mackey_glass,
  runge,
  forrester,
  gramacy_lee,
  branin,
  peaks,
  ishigami,
  otl_circuit,
  piston,
  borehole,
  wing_weight
};
constexpr auto names_of(Generator /*tag*/) {
  return std::to_array<std::string_view>({"two_classes", "reference", "franke", "friedman",
                                          "mackey_glass", "runge", "forrester", "gramacy_lee",
                                          "branin", "peaks", "ishigami", "otl_circuit", "piston",
                                          "borehole", "wing_weight"});
}

/// For a standard test function, on its usual domain.
[[nodiscard]] std::optional<Formula> formula_of(Generator generator);

}  // namespace rbfn::study
