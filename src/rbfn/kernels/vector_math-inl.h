// Highway includes this file once for each instruction set, so the guard toggles.
#if defined(RBFN_KERNELS_VECTOR_MATH_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef RBFN_KERNELS_VECTOR_MATH_INL_H
#undef RBFN_KERNELS_VECTOR_MATH_INL_H
#else
#define RBFN_KERNELS_VECTOR_MATH_INL_H
#endif

#include <hwy/highway.h>

#include <cstdint>
#include <numbers>

// exp and log for doubles. Highway's own cover every argument, which makes them about half as fast.
// The polynomials interpolate at Chebyshev nodes. Long ones are summed in pairs to shorten the
// chain.

HWY_BEFORE_NAMESPACE();
namespace rbfn::internal::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <class D, class V>
HWY_INLINE V line(D d, V x, double constant, double slope) {
  return hn::MulAdd(x, hn::Set(d, slope), hn::Set(d, constant));
}

/// Adding this rounds to an integer, and leaves it in the low bits.
constexpr double kRounder = 0x1.8p52;

/// 2^power as 2^k 2^r, with k whole and 2^r = 1 + r p(r) for |r| <= 1/2.
template <class D, class V>
HWY_INLINE V two_to(D d, V power) {
  const hn::RebindToUnsigned<D> bits;
  const V rounded = hn::Add(power, hn::Set(d, kRounder));
  const V r = hn::Sub(power, hn::Sub(rounded, hn::Set(d, kRounder)));
  const V r2 = hn::Mul(r, r);
  V p = hn::MulAdd(r2, hn::Set(d, 4.4549605981865186e-10),
                   line(d, r, 1.0178062445845774e-07, 7.072585949269223e-09));
  p = hn::MulAdd(p, r2, line(d, r, 1.525273382983612e-05, 1.321544258792169e-06));
  p = hn::MulAdd(p, r2, line(d, r, 0.0013333558146416936, 0.0001540353044173605));
  p = hn::MulAdd(p, r2, line(d, r, 0.0555041086648216, 0.009618129107606888));
  p = hn::MulAdd(p, r2, line(d, r, 0.6931471805599453, 0.24022650695910097));
  p = hn::MulAdd(p, r, hn::Set(d, 1.0));
  return hn::BitCast(d,
                     hn::Add(hn::BitCast(bits, p), hn::ShiftLeft<52>(hn::BitCast(bits, rounded))));
}

/// 2^(eighths / 8) in the same way. A vector of eight lanes holds the table of 2^(k / 8), which
/// spares a third of the multiplications (Tang 1989).
template <class D, class V>
HWY_INLINE V two_to_eighths(D d, V eighths) {
  alignas(64) static constexpr double kTable[]{1.0,
                                               1.0905077326652577,
                                               1.189207115002721,
                                               1.2968395546510096,
                                               1.4142135623730951,
                                               1.5422108254079407,
                                               1.681792830507429,
                                               1.8340080864093424};
  const hn::RebindToUnsigned<D> bits;
  const V rounded = hn::Add(eighths, hn::Set(d, kRounder));
  const V r = hn::Sub(eighths, hn::Sub(rounded, hn::Set(d, kRounder)));
  V p = line(d, r, 5.87632515691665e-10, 7.273402016876655e-12);
  p = hn::MulAdd(p, r, hn::Set(d, 4.069079020031389e-08));
  p = hn::MulAdd(p, r, hn::Set(d, 2.3481760473592045e-06));
  p = hn::MulAdd(p, r, hn::Set(d, 0.00010840646223598094));
  p = hn::MulAdd(p, r, hn::Set(d, 0.0037535391712360832));
  p = hn::MulAdd(p, r, hn::Set(d, 0.08664339756999316));
  // One shift adds k / 8 to the exponent. The table is lowered by the low bits that come along.
  const auto k = hn::BitCast(bits, rounded);
  const auto table =
      hn::Sub(hn::BitCast(bits, hn::Load(d, kTable)), hn::ShiftLeft<49>(hn::Iota(bits, 0)));
  const auto entry =
      hn::TableLookupLanes(table, hn::IndicesFromVec(bits, hn::And(k, hn::Set(bits, 7))));
  const V step = hn::BitCast(d, hn::Add(entry, hn::ShiftLeft<49>(k)));
  return hn::MulAdd(hn::Mul(p, r), step, step);
}

/// exp(-x) for x >= 0, with an absolute error below 2e-16. Results under 1e-150 are 0, so that
/// their products are never subnormal.
template <class D, class V>
HWY_INLINE V exp_of_minus(D d, V x) {
  const auto is_in_range = hn::Lt(x, hn::Set(d, 345.0));
  if constexpr (hn::MaxLanes(D()) == 8) {
    return hn::IfThenElseZero(is_in_range,
                              two_to_eighths(d, hn::Mul(x, hn::Set(d, -8 * std::numbers::log2e))));
  } else {
    return hn::IfThenElseZero(is_in_range, two_to(d, hn::Mul(x, hn::Set(d, -std::numbers::log2e))));
  }
}

/// ln(x) for x > 0. It is about -709 at 0, so that x ln(x) is 0 there.
template <class D, class V>
HWY_INLINE V finite_log(D d, V x) {
  const hn::RebindToUnsigned<D> bits;
  constexpr std::uint64_t kOne = 0x3ff0000000000000;
  constexpr std::uint64_t kRootHalf = 0x3fe6a09e667f3bcd;
  constexpr std::uint64_t kMantissa = 0x000fffffffffffff;
  // x = 2^e m, with m within a factor sqrt(2) of 1.
  const auto shifted = hn::Add(hn::BitCast(bits, x), hn::Set(bits, kOne - kRootHalf));
  const V m =
      hn::BitCast(d, hn::Add(hn::And(shifted, hn::Set(bits, kMantissa)), hn::Set(bits, kRootHalf)));
  const V e = hn::Sub(hn::Or(hn::BitCast(d, hn::ShiftRight<52>(shifted)), hn::Set(d, 0x1p52)),
                      hn::Set(d, 0x1p52 + 1023));
  // ln(m) = z (2 + w p(w)), with z = (m - 1) / (m + 1) and w = z^2.
  const V z = hn::Div(hn::Sub(m, hn::Set(d, 1.0)), hn::Add(m, hn::Set(d, 1.0)));
  const V w = hn::Mul(z, z);
  const V w2 = hn::Mul(w, w);
  V p = line(d, w, 0.15331711346672997, 0.14616576421644387);
  p = hn::MulAdd(p, w2, line(d, w, 0.22222211130560726, 0.18182889433757515));
  p = hn::MulAdd(p, w2, line(d, w, 0.3999999999989945, 0.28571428626001427));
  p = hn::MulAdd(p, w2, line(d, w, 2.0, 0.666666666666667));
  return hn::MulAdd(p, z, hn::Mul(e, hn::Set(d, std::numbers::ln2)));
}

}  // namespace rbfn::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
