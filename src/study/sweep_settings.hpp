#pragma once

#include "rbfn/io/setting.hpp"
#include "reference/grid.hpp"
#include "study/data_source.hpp"
#include "study/protocol_settings.hpp"

namespace rbfn::study {

struct SweepSettings {
  reference::Seeds seeds{1, 20};
  /// Empty for a grid that follows the problem.
  Vector lambdas{};
};

[[nodiscard]] Settings settings_of(SweepSettings& sweep);

/// Those of a protocol that a sweep of one file takes.
[[nodiscard]] Settings sweep_settings_of(ProtocolChoice& protocol);

/// Removes the settings of data and models that the sweep itself varies, or that it has no use for.
[[nodiscard]] Settings for_sweep(Settings settings);

}  // namespace rbfn::study
