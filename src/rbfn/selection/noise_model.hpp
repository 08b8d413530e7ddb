#pragma once

#include <optional>

#include "rbfn/core/internal.hpp"
#include "rbfn/network/parameters.hpp"

namespace rbfn::internal {

/// How the size of the errors varies with the inputs.
struct NoiseModel {
  /// Its value is the logarithm of a factor on the variance.
  Term log_scale;
  /// That value for each row, from a fit that left the row out.
  Matrix left_out;
  double gain;
};

/// A smooth fit to the logarithms of squared standardised residuals (after Kersting et al. 2007).
/// Unset unless it makes left-out residuals likelier. `map` is that of the fit that left them.
[[nodiscard]] std::optional<NoiseModel> fit_noise_model(const Matrix& features,
                                                        const Matrix& squares, const InputMap& map);

}  // namespace rbfn::internal
