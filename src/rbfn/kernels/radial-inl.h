// Highway includes this file once for each instruction set, so the guard toggles.
#if defined(RBFN_KERNELS_RADIAL_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef RBFN_KERNELS_RADIAL_INL_H
#undef RBFN_KERNELS_RADIAL_INL_H
#else
#define RBFN_KERNELS_RADIAL_INL_H
#endif

#include "rbfn/kernels/distances-inl.h"
#include "rbfn/kernels/vector_math-inl.h"

// The radial functions of kernel.hpp in terms of the distance q of tile_simd.hpp: value is phi, and
// d_phi_d_q is d phi / dq.

HWY_BEFORE_NAMESPACE();
namespace rbfn::internal::HWY_NAMESPACE {

HWY_INLINE Pack all(double value) { return hn::Set(Doubles(), value); }
HWY_INLINE Pack decay(Pack x) { return exp_of_minus(Doubles(), x); }

/// Where the d_phi_d_q has no limit at q = 0, it only ever multiplies a difference of 0.
HWY_INLINE Pack off_center(Pack q, Pack d_phi_d_q) {
  return hn::IfThenElseZero(hn::Gt(q, all(0)), d_phi_d_q);
}

struct Gaussian {
  static HWY_INLINE Pack value(Pack q) { return decay(q); }
  static HWY_INLINE Pack d_phi_d_q(Pack q) { return hn::Neg(decay(q)); }
};

struct Exponential {
  static HWY_INLINE Pack value(Pack q) { return decay(hn::Sqrt(q)); }
  static HWY_INLINE Pack d_phi_d_q(Pack q) {
    const Pack s = hn::Sqrt(q);
    return off_center(q, decay(s) / (all(-2) * s));
  }
};

struct Matern32 {
  static HWY_INLINE Pack value(Pack q) {
    const Pack t = hn::Sqrt(all(3) * q);
    return (all(1) + t) * decay(t);
  }
  static HWY_INLINE Pack d_phi_d_q(Pack q) { return all(-1.5) * decay(hn::Sqrt(all(3) * q)); }
};

struct Matern52 {
  static HWY_INLINE Pack value(Pack q) {
    const Pack t = hn::Sqrt(all(5) * q);
    return hn::MulAdd(all(5.0 / 3), q, all(1) + t) * decay(t);
  }
  static HWY_INLINE Pack d_phi_d_q(Pack q) {
    const Pack t = hn::Sqrt(all(5) * q);
    return all(-5.0 / 6) * (all(1) + t) * decay(t);
  }
};

struct InverseMultiquadric {
  static HWY_INLINE Pack value(Pack q) { return all(1) / hn::Sqrt(all(1) + q); }
  static HWY_INLINE Pack d_phi_d_q(Pack q) {
    return all(-0.5) / ((all(1) + q) * hn::Sqrt(all(1) + q));
  }
};

struct InverseQuadratic {
  static HWY_INLINE Pack value(Pack q) { return all(1) / (all(1) + q); }
  static HWY_INLINE Pack d_phi_d_q(Pack q) { return all(-1) / ((all(1) + q) * (all(1) + q)); }
};

struct Multiquadric {
  static HWY_INLINE Pack value(Pack q) { return hn::Neg(hn::Sqrt(all(1) + q)); }
  static HWY_INLINE Pack d_phi_d_q(Pack q) { return all(-0.5) / hn::Sqrt(all(1) + q); }
};

struct Linear {
  static HWY_INLINE Pack value(Pack q) { return hn::Neg(hn::Sqrt(q)); }
  static HWY_INLINE Pack d_phi_d_q(Pack q) { return off_center(q, all(-0.5) / hn::Sqrt(q)); }
};

struct ThinPlateSpline {
  static HWY_INLINE Pack value(Pack q) { return all(0.5) * q * finite_log(Doubles(), q); }
  static HWY_INLINE Pack d_phi_d_q(Pack q) {
    return off_center(q, line(Doubles(), finite_log(Doubles(), q), 0.5, 0.5));
  }
};

struct Cubic {
  static HWY_INLINE Pack value(Pack q) { return q * hn::Sqrt(q); }
  static HWY_INLINE Pack d_phi_d_q(Pack q) { return all(1.5) * hn::Sqrt(q); }
};

struct Quintic {
  static HWY_INLINE Pack value(Pack q) { return hn::Neg(q * q * hn::Sqrt(q)); }
  static HWY_INLINE Pack d_phi_d_q(Pack q) { return all(-2.5) * q * hn::Sqrt(q); }
};

/// (1 - s)^n within the support, and 0 beyond.
template <int kPower>
HWY_INLINE Pack truncated_power(Pack s) {
  const Pack base = hn::Max(all(1) - s, all(0));
  Pack power = base;
  for (int factor = 1; factor < kPower; ++factor) {
    power = power * base;
  }
  return power;
}

struct WendlandC2 {
  static HWY_INLINE Pack value(Pack q) {
    const Pack s = hn::Sqrt(q);
    return truncated_power<4>(s) * line(Doubles(), s, 1, 4);
  }
  static HWY_INLINE Pack d_phi_d_q(Pack q) { return all(-10) * truncated_power<3>(hn::Sqrt(q)); }
};

struct WendlandC4 {
  static HWY_INLINE Pack value(Pack q) {
    const Pack s = hn::Sqrt(q);
    return truncated_power<6>(s) * hn::MulAdd(all(35.0 / 3), q, line(Doubles(), s, 1, 6));
  }
  static HWY_INLINE Pack d_phi_d_q(Pack q) {
    const Pack s = hn::Sqrt(q);
    return all(-28.0 / 3) * truncated_power<5>(s) * line(Doubles(), s, 1, 5);
  }
};

struct PoweredExponential {
  static HWY_INLINE Pack value(Pack q) {
    const Pack s = hn::Sqrt(q);
    return decay(s * hn::Sqrt(s));
  }
  static HWY_INLINE Pack d_phi_d_q(Pack q) {
    const Pack s = hn::Sqrt(q);
    const Pack root = hn::Sqrt(s);
    return off_center(q, all(-0.75) * decay(s * root) / root);
  }
};

/// Its q is s itself.
using Laplacian = Gaussian;

/// In the order of the enumeration.
using RadialFunctions = std::tuple<Gaussian, Exponential, Matern32, Matern52, InverseMultiquadric,
                                   InverseQuadratic, Multiquadric, Linear, ThinPlateSpline, Cubic,
                                   Quintic, WendlandC2, WendlandC4, PoweredExponential, Laplacian>;

}  // namespace rbfn::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
