// At a few dozen columns, LAPACK's SVD spends most of its time on calls, checks and scaling.

#include "rbfn/linalg/small_svd_simd.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "rbfn/linalg/small_svd_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace rbfn::internal::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using std::ptrdiff_t;
constexpr hn::CappedTag<double, simd::kSvdPadding> kTag;
constexpr ptrdiff_t kStep = hn::MaxLanes(kTag);

/// A sum of squares below this is far under the rounding of A, and about to underflow.
constexpr double kVanishing = 1e-280;

HWY_INLINE double dot(const double* a, const double* b, ptrdiff_t first, ptrdiff_t end) {
  auto sums = hn::Zero(kTag);
  for (ptrdiff_t i = first; i < end; i += kStep) {
    sums = hn::MulAdd(hn::Load(kTag, a + i), hn::Load(kTag, b + i), sums);
  }
  return hn::GetLane(hn::SumOfLanes(kTag, sums));
}

HWY_INLINE void add_multiple(double* to, double factor, const double* from, ptrdiff_t first,
                             ptrdiff_t end) {
  for (ptrdiff_t i = first; i < end; i += kStep) {
    hn::Store(hn::MulAdd(hn::Set(kTag, factor), hn::Load(kTag, from + i), hn::Load(kTag, to + i)),
              kTag, to + i);
  }
}

/// add_multiple(column, scale * dot(v, column), v) for four columns, whose sums overlap in time.
HWY_INLINE void reflect_four(const double* v, double scale, double* columns, ptrdiff_t stride,
                             ptrdiff_t first, ptrdiff_t end) {
  std::array<hn::Vec<decltype(kTag)>, 4> sums{};
  sums.fill(hn::Zero(kTag));
  for (ptrdiff_t i = first; i < end; i += kStep) {
    for (ptrdiff_t j = 0; j < 4; ++j) {
      sums[j] =
          hn::MulAdd(hn::Load(kTag, v + i), hn::Load(kTag, columns + j * stride + i), sums[j]);
    }
  }
  for (auto& sum : sums) {
    sum = hn::Mul(hn::Set(kTag, scale), hn::SumOfLanes(kTag, sum));
  }
  for (ptrdiff_t i = first; i < end; i += kStep) {
    const auto along = hn::Load(kTag, v + i);
    for (ptrdiff_t j = 0; j < 4; ++j) {
      double* const to = columns + j * stride + i;
      hn::Store(hn::MulAdd(sums[j], along, hn::Load(kTag, to)), kTag, to);
    }
  }
}

/// The reflection I + scale v v' that takes x to (length, 0, ...), where v is x with `length` taken
/// from its first entry.
struct Reflection {
  double length = 0;
  double scale = 0;

  Reflection(double first, double squared_norm) {
    if (squared_norm > kVanishing) {
      length = -std::copysign(std::sqrt(squared_norm), first);
      scale = 1 / (length * (first - length));
    }
  }
};

/// The rotation that takes (a, b) to (length, 0).
struct Rotation {
  double cosine = 1;
  double sine = 0;
  double length;

  Rotation(double a, double b) : length(a) {
    if (const double square = a * a + b * b; square > kVanishing) {
      length = std::sqrt(square);
      const double shrink = length * (1 / square);  // The root and the quotient overlap in time.
      cosine = a * shrink;
      sine = b * shrink;
    }
  }

  void apply(double& a, double& b) const {
    const double first = a;
    a = cosine * first + sine * b;
    b = cosine * b - sine * first;
  }
};

class GolubReinsch : simd::SvdWork {
 public:
  explicit GolubReinsch(const simd::SvdWork& work) : SvdWork(work) {}

  /// Afterwards diagonal[k] is B(k, k), and above[k] is B(k, k + 1).
  void bidiagonalize() {
    for (ptrdiff_t k = 0; k < columns; ++k) {
      clear_column(k);
      clear_row(k);
    }
  }

  void triangularize(double* transposed) {
    for (ptrdiff_t k = 0; k < columns; ++k, transposed += columns + outputs) {
      clear_column(k);
      transposed[k] = diagonal[k];
      for (ptrdiff_t j = k + 1; j < columns + outputs; ++j) {
        transposed[j] = std::exchange(column(j)[k], 0);
      }
    }
  }

  bool diagonalize() {
    double norm = 0;
    for (ptrdiff_t k = 0; k < columns; ++k) {
      norm = std::max({norm, std::abs(diagonal[k]), std::abs(above[k])});
    }
    const double negligible = norm * std::numeric_limits<double>::epsilon() / 2;
    ptrdiff_t last = columns - 1;
    for (ptrdiff_t steps = 0; last > 0 && steps < 60 * columns; ++steps) {
      ptrdiff_t first = last;
      while (first > 0 && std::abs(above[first - 1]) > negligible) {
        if (std::abs(diagonal[first - 1]) <= negligible) {
          detach_row(first - 1, last);
          break;
        }
        --first;
      }
      if (first == last) {
        --last;
      } else {
        qr_step(first, last);
      }
    }
    return last == 0;
  }

 private:
  [[nodiscard]] double* column(ptrdiff_t j) const { return data + j * stride; }

  /// Reflects the rows so that column k is 0 below the diagonal. Its entries above are 0 already.
  void clear_column(ptrdiff_t k) {
    const ptrdiff_t first = k / kStep * kStep;
    double* v = column(k);
    const Reflection reflection(v[k], dot(v, v, first, rows));
    diagonal[k] = reflection.length;
    v[k] -= reflection.length;
    ptrdiff_t j = k + 1;
    for (; j + 4 <= columns + outputs; j += 4) {
      reflect_four(v, reflection.scale, column(j), stride, first, rows);
    }
    for (; j < columns + outputs; ++j) {
      add_multiple(column(j), reflection.scale * dot(v, column(j), first, rows), v, first, rows);
    }
  }

  /// Reflects the columns, of A and V at once, so that row k ends just after the diagonal.
  void clear_row(ptrdiff_t k) {
    above[k] = 0;
    if (k + 1 == columns) {
      return;
    }
    // The later entries of `above` are still free, and hold v.
    double* v = above;
    double squared_norm = 0;
    for (ptrdiff_t j = k + 1; j < columns; ++j) {
      v[j] = column(j)[k];
      column(j)[k] = 0;
      squared_norm += v[j] * v[j];
    }
    const Reflection reflection(v[k + 1], squared_norm);
    above[k] = reflection.length;
    v[k + 1] -= reflection.length;

    const ptrdiff_t first = (k + 1) / kStep * kStep;
    std::fill(scratch, scratch + stride, 0.0);
    for (ptrdiff_t j = k + 1; j < columns; ++j) {
      add_multiple(scratch, v[j], column(j), first, stride);
    }
    for (ptrdiff_t j = k + 1; j < columns; ++j) {
      add_multiple(column(j), reflection.scale * v[j], scratch, first, stride);
    }
  }

  HWY_INLINE void rotate_v(const Rotation& rotation, ptrdiff_t p, ptrdiff_t q) const {
    const auto cosine = hn::Set(kTag, rotation.cosine);
    const auto sine = hn::Set(kTag, rotation.sine);
    for (ptrdiff_t i = rows; i < stride; i += kStep) {
      const auto a = hn::Load(kTag, column(p) + i);
      const auto b = hn::Load(kTag, column(q) + i);
      hn::Store(hn::MulAdd(cosine, a, hn::Mul(sine, b)), kTag, column(p) + i);
      hn::Store(hn::MulSub(cosine, b, hn::Mul(sine, a)), kTag, column(q) + i);
    }
  }

  HWY_INLINE void rotate_y(const Rotation& rotation, ptrdiff_t p, ptrdiff_t q) const {
    for (ptrdiff_t j = columns; j < columns + outputs; ++j) {
      rotation.apply(column(j)[p], column(j)[q]);
    }
  }

  /// Row k has 0 on the diagonal. Rotates its other entry away into the rows below.
  void detach_row(ptrdiff_t k, ptrdiff_t last) {
    double stray = above[k];
    above[k] = 0;
    for (ptrdiff_t i = k + 1; i <= last; ++i) {
      const Rotation rotation(diagonal[i], stray);
      diagonal[i] = rotation.length;
      rotate_y(rotation, i, k);
      stray = 0;
      rotation.apply(above[i], stray);
    }
  }

  /// The eigenvalue of the last 2 x 2 block of B'B that is nearer to its last entry.
  [[nodiscard]] double wilkinson_shift(ptrdiff_t first, ptrdiff_t last) const {
    const double d = diagonal[last - 1];
    const double e = above[last - 1];
    const double before = last - 1 > first ? above[last - 2] : 0;
    const double corner = diagonal[last] * diagonal[last] + e * e;
    const double half_gap = (d * d + before * before - corner) / 2;
    const double coupling = d * e * d * e;
    return corner - coupling / (half_gap +
                                std::copysign(std::sqrt(half_gap * half_gap + coupling), half_gap));
  }

  /// One shifted QR step, which chases a bulge down the rows first ... last.
  void qr_step(ptrdiff_t first, ptrdiff_t last) {
    double lead = diagonal[first] * diagonal[first] - wilkinson_shift(first, last);
    double bulge = diagonal[first] * above[first];
    for (ptrdiff_t k = first; k < last; ++k) {
      const Rotation right(lead, bulge);
      if (k > first) {
        above[k - 1] = right.length;
      }
      right.apply(diagonal[k], above[k]);
      bulge = right.sine * diagonal[k + 1];
      diagonal[k + 1] *= right.cosine;
      rotate_v(right, k, k + 1);

      const Rotation left(diagonal[k], bulge);
      diagonal[k] = left.length;
      left.apply(above[k], diagonal[k + 1]);
      lead = above[k];
      bulge = left.sine * above[k + 1];
      above[k + 1] *= left.cosine;
      rotate_y(left, k, k + 1);
    }
  }
};

}  // namespace

bool golub_reinsch(const simd::SvdWork& work) {
  GolubReinsch svd(work);
  svd.bidiagonalize();
  return svd.diagonalize();
}

void householder(const simd::SvdWork& work, double* transposed) {
  GolubReinsch(work).triangularize(transposed);
}

}  // namespace rbfn::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rbfn::internal {

HWY_EXPORT(golub_reinsch);
HWY_EXPORT(householder);

void simd::small_qr(const SvdWork& work, double* transposed) {
  HWY_DYNAMIC_DISPATCH(householder)(work, transposed);
}

bool simd::small_svd(const SvdWork& work) { return HWY_DYNAMIC_DISPATCH(golub_reinsch)(work); }

}  // namespace rbfn::internal
#endif
