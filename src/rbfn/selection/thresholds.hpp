#pragma once

#include "rbfn/core/internal.hpp"
#include "rbfn/core/matrix.hpp"

namespace rbfn::internal {

// Every constant on which an automatic choice turns, with its reason. None depends on the machine,
// so neither does a model.

// The rows

/// A fit holds this many rows, or this many values, as its sample. k-means gains little from more
/// than some hundreds of rows a centre, and needs at least the third.
inline constexpr Index kSampleRows = 1 << 18;
inline constexpr Index kSampleValues = 1 << 25;
inline constexpr Index kLeastRowsPerCenter = 16;
/// Wide rows get a sample of at least this size, unless the number of centres is given. Then the
/// sample is only for placing them, and the 0/1 columns of a category must not fill the memory.
inline constexpr Index kLeastSampleRows = 1 << 14;
inline constexpr Index kWideRow = 1024;
inline constexpr Index kWideSampleValues = 1 << 21;

/// More labels than this are a measured quantity.
inline constexpr std::size_t kMostClasses = 1000;

/// A kernel with no width takes distances as they are, as other tools do, unless the inputs'
/// variances differ by more than this, and so cannot share a unit.
inline constexpr double kMostVarianceRatio = 100;

/// Points determine a tail if its design's singular values differ by less than this.
inline constexpr double kMostTailCondition = 1e10;

// The centres

/// Up to the first, all rows are centres. A given lambda needs no path of lambdas, which allows the
/// second, where their matrix takes 0.8 GB.
inline constexpr Index kFewRows = 4000;
inline constexpr Index kFewRowsGivenLambda = 10'000;
/// A search that passes this share of the rows changes to all of them, since its next doubling
/// would cost as much. That stops at the last, where their matrix takes 1.2 GB.
inline constexpr double kShareWorthAllRows = 0.2;
inline constexpr Index kMostDenseRows = 12'000;

/// The search doubles the centres from the first count to the second, on this many rows, while the
/// leave-one-out error falls by this share.
inline constexpr Index kFirstTrialCenters = 256;
inline constexpr Index kMostTrialCenters = 2048;
inline constexpr Index kTrialRows = 16'384;
inline constexpr double kWorthDoubling = 0.02;
/// A trial needs good centres, not converged ones.
inline constexpr Index kTrialKMeansSteps = 10;
/// An error under this share of the targets' variance needs no more centres.
inline constexpr double kNegligibleError = 1e-10;
/// One more doubling is taken on trust. A second takes four times as long again, so the last that
/// was measured must have explained this share of the targets' variance.
inline constexpr double kWorthSecondDoubling = 0.01;

/// Forward selection holds rows x candidates values: 130 MB.
inline constexpr Index kForwardRows = 8192;
inline constexpr Index kForwardCandidates = 2048;

// The widths

/// The common size of the widths is tried on up to this many centres, in up to so many halvings or
/// doublings, each of which must lower the error to this share.
inline constexpr Index kMostResizedCenters = 1024;
inline constexpr int kMostResizeSteps = 12;
inline constexpr double kResizeGain = 0.999;

/// What was chosen on a sample can be too ill-conditioned on all the rows. Each retry multiplies
/// lambda by the second or, if lambda is given, epsilon by the third.
inline constexpr int kMostRetries = 16;
inline constexpr double kRetryLambdaFactor = 10;
inline constexpr double kRetryEpsilonFactor = 2;

/// A few Cholesky factors cost less than one decomposition for all lambdas.
inline constexpr Index kFewLambdas = 4;

}  // namespace rbfn::internal
