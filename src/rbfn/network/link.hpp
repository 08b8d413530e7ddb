#pragma once

#include <array>
#include <optional>
#include <span>
#include <string_view>

#include "rbfn/core/matrix.hpp"

namespace rbfn {

/// From the sum of a network's terms, f, to one target.
struct Link {
  enum class Kind {
    identity,
    log,    ///< factor * exp(f). The factor takes the median to the mean.
    angle,  ///< The direction of two outputs, a cosine and a sine, from `start` to start + period.
  };

  Kind kind = Kind::identity;
  double factor = 1;
  double period = 0;
  double start = 0;
  /// The result is held within these.
  std::optional<double> floor{};
  std::optional<double> ceiling{};

  [[nodiscard]] Index outputs() const { return kind == Kind::angle ? 2 : 1; }
  [[nodiscard]] bool is_identity() const { return kind == Kind::identity && !floor && !ceiling; }

  /// The outputs that a fit aims at for these targets, and the targets for these outputs.
  [[nodiscard]] Matrix outputs_for(const VectorView& targets) const;
  [[nodiscard]] Vector apply(const MatrixView& f) const;
  /// d target / d f, without regard to the floor and the ceiling.
  [[nodiscard]] Matrix derivatives(const MatrixView& f) const;
};

constexpr auto names_of(Link::Kind /*tag*/) {
  return std::to_array<std::string_view>({"identity", "log", "angle"});
}

/// The same for all targets side by side.
[[nodiscard]] Matrix outputs_for(std::span<const Link> links, const MatrixView& targets);
[[nodiscard]] Matrix apply_links(std::span<const Link> links, const MatrixView& f);
[[nodiscard]] Index output_count(std::span<const Link> links);

/// a - b for targets side by side; for an angle, the short way round.
[[nodiscard]] Matrix differences(std::span<const Link> links, const MatrixView& a,
                                 const MatrixView& b);

}  // namespace rbfn
