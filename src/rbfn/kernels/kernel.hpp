#pragma once

#include <algorithm>
#include <array>
#include <limits>
#include <string_view>
#include <utility>

#include "rbfn/core/names.hpp"

namespace rbfn {

/// Radial functions of s = epsilon * r, with SciPy's signs.
enum class Kernel {
  gaussian,              ///< exp(-s^2)
  exponential,           ///< exp(-s)
  matern32,              ///< (1 + sqrt(3) s) exp(-sqrt(3) s)
  matern52,              ///< (1 + sqrt(5) s + 5 s^2 / 3) exp(-sqrt(5) s)
  inverse_multiquadric,  ///< 1 / sqrt(1 + s^2)
  inverse_quadratic,     ///< 1 / (1 + s^2)
  multiquadric,          ///< -sqrt(1 + s^2)
  linear,                ///< -s
  thin_plate_spline,     ///< s^2 ln s
  cubic,                 ///< s^3
  quintic,               ///< -s^5
  wendland_c2,           ///< (1 - s)^4 (4 s + 1) up to s = 1 (Wendland 1995)
  wendland_c4,           ///< (1 - s)^6 (35 s^2 + 18 s + 3) / 3 up to s = 1
  powered_exponential,   ///< exp(-s^1.5), about as rough as terrain
  laplacian,             ///< exp(-s) with the L1 distance: a product of one kernel for each input
};

/// How a kernel measures r.
enum class Norm { euclidean, manhattan };

constexpr Norm norm_of(Kernel kernel) {
  return kernel == Kernel::laplacian ? Norm::manhattan : Norm::euclidean;
}

/// What a fit must know of a kernel. No field has a default, so a new kernel must state them all.
struct KernelTraits {
  static constexpr int kAny = std::numeric_limits<int>::max();
  enum class Support { global, compact };
  /// The interpolants of pure powers and logarithms do not depend on a common width.
  enum class Width { matters, cancels };

  std::string_view name;
  /// Of the polynomial tail that makes interpolation unique; -1 is no tail.
  int least_degree;
  /// The number of continuous derivatives at the centre.
  int smoothness;
  Support support;
  /// With that tail, it is positive definite in up to this many dimensions.
  int most_dimensions;
  Width width;

  constexpr KernelTraits(std::string_view its_name, int degree, int derivatives,
                         Support its_support, int dimensions, Width its_width)
      : name(its_name),
        least_degree(degree),
        smoothness(derivatives),
        support(its_support),
        most_dimensions(dimensions),
        width(its_width) {}
};

/// In the order of the enumeration.
inline constexpr auto kKernelTraits = [] {
  using enum KernelTraits::Support;
  using enum KernelTraits::Width;
  constexpr int kAny = KernelTraits::kAny;
  return std::to_array<KernelTraits>({{"gaussian", -1, kAny, global, kAny, matters},
                                      {"exponential", -1, 0, global, kAny, matters},
                                      {"matern32", -1, 2, global, kAny, matters},
                                      {"matern52", -1, 4, global, kAny, matters},
                                      {"inverse_multiquadric", -1, kAny, global, kAny, matters},
                                      {"inverse_quadratic", -1, kAny, global, kAny, matters},
                                      {"multiquadric", 0, kAny, global, kAny, matters},
                                      {"linear", 0, 0, global, kAny, cancels},
                                      {"thin_plate_spline", 1, 1, global, kAny, cancels},
                                      {"cubic", 1, 2, global, kAny, cancels},
                                      {"quintic", 2, 4, global, kAny, cancels},
                                      {"wendland_c2", -1, 2, compact, 3, matters},
                                      {"wendland_c4", -1, 4, compact, 3, matters},
                                      {"powered_exponential", -1, 1, global, kAny, matters},
                                      {"laplacian", -1, 0, global, kAny, matters}});
}();

constexpr const KernelTraits& traits_of(Kernel kernel) {
  return kKernelTraits.at(std::to_underlying(kernel));
}

constexpr auto names_of(Kernel /*tag*/) {
  std::array<std::string_view, kKernelTraits.size()> names;
  std::ranges::transform(kKernelTraits, names.begin(), &KernelTraits::name);
  return names;
}

constexpr int least_degree(Kernel kernel) { return traits_of(kernel).least_degree; }

/// These kernels are covariance functions, with the value 1 at s = 0.
constexpr bool is_positive_definite(Kernel kernel) { return least_degree(kernel) < 0; }

constexpr bool is_scale_free(Kernel kernel) {
  return traits_of(kernel).width == KernelTraits::Width::cancels;
}

}  // namespace rbfn
