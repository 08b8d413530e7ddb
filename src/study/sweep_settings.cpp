#include "study/sweep_settings.hpp"

#include <algorithm>
#include <array>

namespace rbfn::study {

Settings settings_of(SweepSettings& sweep) {
  return {{"seeds", "FIRST-LAST", "Default: 1-20",
           [&sweep](std::string_view text) { sweep.seeds = reference::parse_seeds(text); }},
          {"lambdas", "GRID",
           "A list, FIRST:STEP:LAST or log:FIRST:LAST:COUNT (default: 0, and 60 that suit the "
           "problem)",
           [&sweep](std::string_view text) {
             sweep.lambdas = reference::parse_grid("lambdas", text);
           }}};
}

Settings sweep_settings_of(ProtocolChoice& protocol) {
  Settings settings = settings_of(protocol);
  std::erase_if(settings, [](const Setting& one) {
    return one.name != "test-fraction" && one.name != "time-order" &&
           one.name != "independent-rows";
  });
  return settings;
}

Settings for_sweep(Settings settings) {
  constexpr auto kUnused = std::to_array<std::string_view>(
      {"seed", "lambda", "lambda-grid", "no-loo", "keep-deviation", "model", "hidden", "activation",
       "epochs", "learning-rate", "momentum", "initial-range"});
  std::erase_if(settings,
                [&](const Setting& one) { return std::ranges::count(kUnused, one.name) > 0; });
  return settings;
}

}  // namespace rbfn::study
