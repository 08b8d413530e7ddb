#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "rbfn/data/generators.hpp"

namespace rbfn::study {

/// A function of x1, x2 ... on a box, as a user types it: `sin(3*x1)*x2` on `0:1,-pi:pi`.
class Formula {
 public:
  /// Throws an OptionError with the position and the cause of a mistake.
  Formula(std::string_view text, std::string_view domain);

  /// At uniform points, with normal noise of this standard deviation. A shorter sample is a prefix
  /// of a longer one. Throws DataError where the formula has no finite value.
  [[nodiscard]] Sample sample(Index rows, double noise, std::uint32_t seed) const;

 private:
  std::string text_;
  std::vector<std::pair<double, double>> ranges_;
};

}  // namespace rbfn::study
