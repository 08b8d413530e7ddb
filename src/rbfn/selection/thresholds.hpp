#pragma once

#include <array>

#include "rbfn/core/internal.hpp"
#include "rbfn/core/matrix.hpp"

namespace rbfn::internal {

// Every constant on which an automatic choice turns, with its reason. None depends on the machine,
// so neither does a model.

// The rows

/// A fit holds this many rows, or this many values, as its sample, and the third for each centre.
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

/// Inputs whose spreads differ by more than this cannot share a unit. Otherwise a kernel with no
/// width takes distances as they are, as other tools do, and a few inputs may be coordinates.
inline constexpr double kMostSpreadRatio = 10;
inline constexpr Index kMostCoordinates = 3;

/// A category has a feature for each level up to this many. Random signs keep more levels equally
/// far apart to within a tenth.
inline constexpr Index kMostLevelFeatures = 32;
/// Each added effect of a category costs a kernel matrix, and each of its levels a centre.
inline constexpr Index kMostLevelEffects = 8;
inline constexpr Index kMostEffectCenters = 1024;

/// Points within 60 degrees of their mean have an east and a north in common.
inline constexpr double kLeastRegionCosine = 0.5;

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

/// Beyond those first two, rows of up to three inputs go to the iterative solver. It holds this
/// many at most. A kernel that is too smooth for it, or a given lambda that it fails at, goes to
/// the dense solver up to the second, where the matrix takes 5 GB.
inline constexpr Index kMostIterativeRows = 50'000'000;
inline constexpr Index kMostDenseFallbackRows = 25'000;
/// Fewer centres serve as well, and are cheaper, if a sample of this many rows leaves the fit under
/// this share of them as degrees of freedom. A Gaussian with a lambda below the last is
/// worth more centres, since no rough kernel comes near its accuracy.
inline constexpr Index kRoughSampleRows = 512;
inline constexpr Index kSmoothSampleRows = 2048;
inline constexpr double kFewFreedomShare = 0.4;
inline constexpr double kMostExactLambda = 1e-6;
/// A smaller lambda gives weights whose fast sums cancel beyond what a double holds.
inline constexpr double kLeastIterativeLambda = 1e-9;
/// With fewer centres in space, building the fast sums takes longer than most predictions.
inline constexpr Index kLeastFastCentersInSpace = 12'000;
/// Points within 12 degrees of their mean lie flat: the sphere changes their distances by under 2%.
inline constexpr double kMostFlatBulge = 0.055;

/// The search doubles the centres from the first count to the second, on this many rows, while the
/// leave-one-out error falls by this share.
inline constexpr Index kFirstTrialCenters = 256;
inline constexpr Index kMostTrialCenters = 2048;
inline constexpr Index kTrialRows = 16'384;
inline constexpr double kWorthDoubling = 0.02;
/// A fit needs good centres, not the best ones. So k-means sees kLeastRowsPerCenter rows for each.
/// For a given count it sees at least this many, and in a trial it ends after so many steps.
inline constexpr Index kLeastKMeansRows = 2048;
inline constexpr Index kTrialKMeansSteps = 10;
/// An error under this share of the targets' variance needs no more centres.
inline constexpr double kNegligibleError = 1e-10;
/// One more doubling is taken on trust. A second takes four times as long again, so the last that
/// was measured must have explained this share of the targets' variance.
inline constexpr double kWorthSecondDoubling = 0.01;

/// Forward selection holds rows x candidates values: 130 MB.
inline constexpr Index kForwardRows = 8192;
inline constexpr Index kForwardCandidates = 2048;

// The likelihood

/// Rivals compete on this many rows, in blocks small enough to factor in a millisecond. The winner
/// is refined on all rows up to the third, and beyond that on a few larger blocks.
inline constexpr Index kCoarseRows = 1024;
inline constexpr Index kCoarseBlock = 320;
inline constexpr Index kExactRows = 1500;
inline constexpr Index kFineBlock = 640;
inline constexpr Index kMostBlocks = 12;
/// Very many rows in space get small blocks at every scale instead: this many of neighbours, for
/// the rivals and then for the winner, and a share as many again from each thinning.
inline constexpr Index kScaleBlock = 128;
inline constexpr Index kCoarseScaleBlocks = 8;
inline constexpr Index kFineScaleBlocks = 32;
inline constexpr Index kThinning = 8;
inline constexpr Index kThinnedBlockShare = 4;
/// Of more outputs, this many stand for all.
inline constexpr Index kMostSearchOutputs = 12;

/// Newton steps, and the gain in log posterior below which they stop. Ranking needs less accuracy
/// than the answer, and one small block is cheap to settle.
inline constexpr int kCoarseSteps = 40;
inline constexpr int kFineSteps = 20;
inline constexpr double kCoarseTolerance = 0.3;
inline constexpr double kFineTolerance = 0.5;
inline constexpr double kExactTolerance = 0.01;
/// A step changes no logarithm by more than the first, and the prior's bounds are at the second.
inline constexpr double kLongestStep = 2;
inline constexpr double kParameterReach = 10;
/// A rival gives up if this many steps like its next would leave it this far behind.
inline constexpr double kHopefulSteps = 10;
inline constexpr double kHopefulGap = 10;

/// Standard deviations of the priors. They are wide, and matter only where the data are silent.
inline constexpr double kMeanWidthSpread = 3;
inline constexpr double kLeastWidthSpread = 0.1;
inline constexpr double kMostWidthSpread = 3;
inline constexpr double kWarpSpread = 2;
inline constexpr double kShearSpread = 1;
inline constexpr double kAmplitudeSpread = 3;
inline constexpr double kUsualAmplitude = 0.1;
/// A few noisy rows cannot tell noise from roughness. This prior leans towards noise, which is the
/// smaller mistake; many rows outweigh it.
inline constexpr double kLambdaSpread = 3;
inline constexpr double kUsualLambda = 0.3;
inline constexpr double kStartingLambda = 0.05;
/// Cholesky is safe with this on a few thousand rows.
inline constexpr double kLeastLikelihoodLambda = 1e-10;

// The rivals

/// The log evidence that each must gain. A gain of 3 is odds of 20 to 1. A change of shape makes
/// the model harder to read, and a trend goes on for ever beyond the data.
inline constexpr double kStartMargin = 1;
inline constexpr double kEffectMargin = 2;
inline constexpr double kTrendMargin = 3;
inline constexpr double kShapeMargin = 5;
/// For each row. It is what errors smaller by two fifths would gain.
inline constexpr double kOverwhelmingEvidence = 0.5;
inline constexpr int kRounds = 2;

/// Starts narrow by this factor, until neighbouring rows are at this distance s.
inline constexpr double kStartRatio = 3;
inline constexpr double kNarrowestSpacing = 0.5;

/// Up to this many inputs get a width each. Of more, each screening gives this many their own, and
/// keeps those whose epsilon has risen to this multiple of the shared one.
inline constexpr Index kMostOwnWidths = 48;
inline constexpr Index kScreenedWidths = 24;
inline constexpr double kProvenWidthRatio = 4;

/// The gradient misses an input whose effect is a pure curve. Its square then has a correlation
/// with the residuals of this many standard errors.
inline constexpr double kCurveScore = 3.5;

/// A logarithm differs from a line only over this ratio of values, and a warp only helps this skew.
inline constexpr double kLeastLogRatio = 2;
inline constexpr double kLeastSkewness = 0.75;
/// The warp that stands for a logarithm turns linear this far below the least positive value.
inline constexpr double kLogarithmReach = 4;

inline constexpr Index kRowsPerTrendTerm = 5;
/// A rotation of d inputs has d (d - 1) / 2 parameters.
inline constexpr std::size_t kMostRotatedInputs = 4;

/// Each of up to this many targets gets a search of its own. They still share one kernel unless
/// that loses this much log evidence.
inline constexpr Index kMostSeparateTargets = 8;
inline constexpr double kSharingMargin = 1;

/// A pattern search takes these steps, and at most this many.
inline constexpr double kPolishLambdaFactor = 8;
inline constexpr double kPolishEpsilonFactor = 1.6;
inline constexpr int kMostPolishSteps = 12;

// Classes

/// The lambda at which labels, whatever their true noise, give useful widths; and one at which a
/// kernel leaves nearly all to a linear tail.
inline constexpr double kLabelNoise = 0.3;
inline constexpr double kLinearLambda = 30;
/// The first plain classifier, which learned terms must beat to end the search, takes the best of
/// these.
inline constexpr std::array kRoughLambdas{0.003, 0.05, 0.5, 5.0};
/// In the sum of the rows' log losses.
inline constexpr double kClassMargin = 2;
/// A trend must gain this much for each of its terms, since many can part a few rows by chance.
inline constexpr double kTrendTermMargin = 0.25;
/// Classes whose rows' mean weights differ by more than this were weighted as classes.
inline constexpr double kLeastClassWeightRatio = 1.5;
/// The calibration of a few numbers needs no more outputs than this.
inline constexpr Index kCalibrationValues = 1 << 17;
/// It starts from these inverse temperatures.
inline constexpr double kStartingSharpness = 4;
inline constexpr double kStartingSoftplusSharpness = 10;
/// Standard deviations of its priors, and the gain in log likelihood at which it stops.
inline constexpr double kTemperatureSpread = 2;
inline constexpr double kPowerSpread = 1;
inline constexpr double kShiftSpread = 0.3;
inline constexpr double kCalibrationTolerance = 0.02;

// Learned terms

/// Fewer rows cannot pay for so many parameters, and one or two inputs are a curve or a surface.
/// The metric of more features than the last would outgrow the centres.
inline constexpr Index kLeastLearningRows = 150;
inline constexpr Index kLeastLearningInputs = 3;
inline constexpr Index kMostLearningFeatures = 1024;

/// A category with more levels than this keeps a plain term, if its effect has this share of the
/// noise's variance.
inline constexpr double kManyLevels = 256;
inline constexpr double kLeastEffectShare = 0.2;

/// Of each monotone map; and the directions across the features.
inline constexpr Index kMapPieces = 12;
inline constexpr Index kDirections = 8;
/// The step of an input with two values, beside others that have a standard deviation of 1.
inline constexpr double kBinaryHeight = 1.5;
/// Standard deviations of the priors. These are narrow, since the parameters are many.
inline constexpr double kPieceSpread = 0.5;
inline constexpr double kInputSpread = 1;
inline constexpr double kDirectionSpread = 0.24;
inline constexpr double kShareSpread = 1;
/// The rough term starts narrow and faint, since a descent widens it more readily than it finds a
/// second scale.
inline constexpr double kRoughNarrowing = 7;
inline constexpr double kStartingShareLogit = 3;
inline constexpr double kStartingDirection = 0.05;
/// Lambda starts at a plain regression's, within these, and for classes at the second.
inline constexpr double kLeastStartingLambda = 0.01;
inline constexpr double kMostStartingLambda = 0.1;
inline constexpr double kLeastLearnedLambda = 1e-4;
/// It lets a block have a mean of its own.
inline constexpr double kBlockMeanVariance = 0.3;

/// Each learner takes so many steps, on blocks of so many of these rows. The step shrinks to 0 over
/// the second half, and that of the directions is a share of it.
inline constexpr Index kLearners = 4;
inline constexpr int kLearningSteps = 50;
inline constexpr Index kLearningBlock = 192;
inline constexpr Index kLearningRows = 24'000;
inline constexpr double kLearningRate = 0.2;
inline constexpr double kDirectionStep = 0.3;
/// After this share of the steps, every other block is the nearest rows of a pool that is so many
/// times as large. The rows are mapped anew for every few such blocks.
inline constexpr double kRandomBlockShare = 0.2;
inline constexpr std::array<Index, 3> kPoolFactors{4, 16, 64};
inline constexpr int kBlocksPerMapping = 5;

/// Classes learn from the left-out log loss, which alone would chase a few rows. Soft labels and
/// a share of the likelihood steady it.
inline constexpr double kLabelSmoothing = 0.02;
inline constexpr double kClassLikelihoodShare = 0.2;

/// Learned terms meet the plain ones on this many rows.
inline constexpr Index kJudgedRows = 1024;
/// With more features than this, they meet a plain term that has not been reshaped.
inline constexpr Index kFewFeatures = 10;
/// The plain term wins if its loss is under this share of theirs. A smooth one keeps a tie. A rough
/// one loses it, since learned terms gain more from the other rows.
inline constexpr double kSmoothRivalShare = 1.03;
inline constexpr double kRoughRivalShare = 0.93;

// Cells

/// A cell has up to so many rows that their count times all rows is the first, within the next two.
/// All share so many centres. Twice as many lower the error by 0 to 4%, in 1.6 times the time.
inline constexpr Index kCellWork = 36'000'000;
inline constexpr Index kLeastCellRows = 900;
inline constexpr Index kMostCellRows = 2048;
/// Targets with less noise than this are a surface, which should have no steps between cells.
inline constexpr double kLeastNoisyLambda = 1e-4;
inline constexpr Index kSharedCenters = 512;
inline constexpr Index kCentersAsDearAsCells = 1024;

// Missing cells

/// What a missing input adds to a row's noise, over that of a complete row: at the start, and at
/// least and most. The search takes up to so many rounds of so many Newton steps, until none
/// changes by the last factor.
inline constexpr double kStartingMissingNoise = 1;
inline constexpr double kLeastMissingNoise = 0.25;
inline constexpr double kMostMissingNoise = 1e9;
inline constexpr int kMissingNoiseRounds = 12;
inline constexpr int kPilotSteps = 4;
inline constexpr double kSettledNoiseRatio = 1.4;

// Neighbourhoods

/// Medians over this many points are good to a tenth.
inline constexpr Index kProbes = 256;
/// An input with so few values has none between them.
inline constexpr std::size_t kMostDiscreteValues = 4;
/// A new point's distance to the rows over their own spacing is about 1 for scattered rows. Beyond
/// the first, coordinates have gaps. Many inputs seldom fill their space, and need the second.
inline constexpr double kLeastGapRatio = 3;
inline constexpr double kLeastClumpRatio = 10;
/// Groups grow until the nearest other group is at this share of a new point's distance. A hole in
/// a line must be wider, since the dense readings at its ends also show the slope. No group's
/// radius passes the last.
inline constexpr double kClumpGapShare = 0.8;
inline constexpr double kLineGapShare = 1.7;
inline constexpr double kMostRadius = 16;
inline constexpr Index kLeastNeighborhoods = 20;
inline constexpr Index kNeighborhoodBlock = 8192;

/// The error across gaps is measured on a few blocks that are each large enough to span several.
inline constexpr Index kGapBlock = 2000;
inline constexpr std::size_t kMostGapBlocks = 2;
/// In the logarithm of the squared error: what a step must gain; what separate widths for
/// coordinates must gain; and what they must gain if one is narrower than the common one by the
/// last.
inline constexpr double kGapMargin = 0.02;
inline constexpr double kSeparateWidthsMargin = 0.1;
inline constexpr double kCollapseMargin = 1.4;
inline constexpr double kCollapseRatio = 1.5;

/// Among very many rows, this many new points show the gaps. One lies in a gap if it is this many
/// times as far from its nearest row as that is from its third neighbour. From this share of them
/// on, the gaps count; a map, whose inputs are coordinates, needs less.
inline constexpr Index kGapProbes = 3000;
inline constexpr double kGapRatio = 3;
inline constexpr double kLeastGapShare = 0.5;
inline constexpr double kLeastMapGapShare = 0.05;
/// A test row lies this share of the hole's radius from its edge.
inline constexpr double kDepthInHole = 0.6;
/// The exponential kernel also competes this many times as wide, again and again.
inline constexpr double kWidening = 4;
inline constexpr int kWidenings = 2;

// Bad rows

/// Fewer rows have no typical value to stand out from.
inline constexpr Index kLeastScreenedRows = 20;
/// A code may fill this share of a column, and lies this many spans beyond the other values. A
/// stray value is rarer and farther.
inline constexpr double kMostCodeShare = 0.3;
inline constexpr double kCodeGap = 1;
inline constexpr double kMostStrayShare = 0.02;
inline constexpr double kStrayGap = 8;

/// A score is a residual in robust standard deviations, which come from this quantile of the
/// absolute residuals and its value for normal ones.
inline constexpr double kScaleQuantile = 0.6;
inline constexpr double kScaleQuantileOfNormal = 0.8416;
/// Wild rows inflate the first fit's noise, so a suspect needs only a low score. Suspects get a
/// second search if they hold this share of the squared scores, or if one is glaring.
inline constexpr double kSuspectScore = 3.5;
inline constexpr double kMostWildShare = 0.1;
inline constexpr double kLeastSuspectShare = 0.25;
inline constexpr double kGlaringScore = 20;
/// A wild row has this score, and misses by this share of the targets' range, and by this multiple
/// of what its nearest rows do.
inline constexpr double kWildScore = 8;
inline constexpr double kLeastWildSize = 0.1;
inline constexpr double kWitnessRatio = 4;
inline constexpr Index kWitnesses = 8;
/// A heavy tail has more rows within this factor below any score than above it.
inline constexpr double kTailBand = 3;
/// The wildest rows can hide milder ones.
inline constexpr int kScreeningRounds = 3;
/// Rows with equal inputs need some noise between them.
inline constexpr double kLeastScreeningLambda = 1e-7;

// Calibration

/// Targets pile up on a bound if this share of them, and this many, lie on it. It holds the
/// predictions if left-out ones cross it by this share of the targets' standard deviation.
inline constexpr double kLeastPileShare = 0.05;
inline constexpr Index kLeastPile = 4;
inline constexpr double kLeastCrossing = 2e-3;

/// The size of the noise is a smooth function, from this many centres and rows. It must raise the
/// left-out log density by this much.
inline constexpr Index kNoiseCenters = 48;
inline constexpr Index kNoiseRows = 4096;
inline constexpr Index kLeastNoiseRows = 50;
inline constexpr double kNoiseMargin = 4;
/// At this many rows, their 95th percentile counts as much as their mean square.
inline constexpr double kRowsForQuantile = 100;
/// With fewer centres, the doubt that grows away from them is at most this share of the variance
/// among the rows.
inline constexpr double kMostProcessShare = 0.5;

/// The expected error comes from this many folds. It repeats the whole search on tables of up to
/// this many independent rows for each tuned number, as long as they stay this small.
inline constexpr Index kFolds = 10;
inline constexpr Index kNestedRowsPerParameter = 25;
inline constexpr Index kMostNestedRows = 400;
/// A search among more than kFewFeatures is too slow to repeat so often, or for each kernel.
inline constexpr Index kWideNestedFolds = 5;
/// Large tables stop at the folds that have tested this many rows.
inline constexpr Index kEnoughTestedRows = 2000;

// Given numbers of centres, and retries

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

/// If the weights leave fewer effective rows than this, and under this share of them, a choice by
/// leave-one-out error would follow a few rows' luck. For the choice, they are cut at this
/// quantile.
inline constexpr double kLeastEffectiveRows = 20;
inline constexpr double kLeastEffectiveShare = 0.25;
inline constexpr double kWeightCutQuantile = 0.9;

/// A few Cholesky factors cost less than one decomposition for all lambdas.
inline constexpr Index kFewLambdas = 4;

}  // namespace rbfn::internal
